package mcp_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	// publicURL is only a name here.
	publicURL  = "https://shop.example"
	oauthRoute = publicRoute + "/oauth/"
)

// grant returns a client with the access token that this person gives.
func (in install) grant(t *testing.T, person testkit.Client, profile string) testkit.Client {
	t.Helper()
	id := in.As("").Do(t, http.MethodPost, oauthRoute+"register", `{"redirect_uris":["http://localhost/back"]}`).Body.Get("client_id").Text()
	// The challenge and the verifier are those of RFC 7636.
	query := "?response_type=code&code_challenge_method=S256&code_challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM&client_id=" + id
	in.As("").Do(t, http.MethodGet, oauthRoute+"authorize"+query, "").Want(t, http.StatusOK, "Connect an app")
	person.Do(t, http.MethodGet, oauthRoute+"consent"+query, "").Want(t, http.StatusOK, `"name":"`+profile+`"`)
	answer := person.Do(t, http.MethodPost, oauthRoute+"consent"+query, testkit.JSON(`{"allow":true,"profile":"`+profile+`"}`))
	back, err := url.Parse(answer.Body.Get("data.redirect").Text())
	testkit.Check(t, err)
	form := "grant_type=authorization_code&code_verifier=dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk&client_id=" + id + "&code=" + back.Query().Get("code")
	tokens := in.As("").Do(t, http.MethodPost, oauthRoute+"token", testkit.JSON(form), formType)
	tokens.Want(t, http.StatusOK)
	return in.As(tokens.Body.Get("access_token").Text())
}

const formType = "Content-Type: application/x-www-form-urlencoded"

func TestDiscoveryInsideAnApp(t *testing.T) {
	const documents = publicRoute + "/.well-known/"
	m := mcp.New(mcp.Config{PublicURL: publicURL + "/"})
	in := start(t, gocommerce.Config{}, m)
	stranger := in.As("")
	response := send(t, stranger, publicRoute, listTools, "Origin: https://claude.ai")
	response.Want(t, http.StatusUnauthorized)
	testkit.Contains(t, response.Header.Get("WWW-Authenticate"), publicURL+"/.well-known/oauth-protected-resource/x/mcp")
	for path, part := range map[string]string{
		"oauth-protected-resource/x/mcp": `"resource":"` + publicURL + `/x/mcp"`,
		"oauth-protected-resource":       `"resource":"` + publicURL + `/x/mcp"`,
		"oauth-authorization-server":     `"issuer":"` + publicURL + `"`,
	} {
		stranger.Do(t, http.MethodGet, documents+path, "").Want(t, http.StatusOK, part)
		stranger.Do(t, http.MethodOptions, documents+path, "", "Origin: https://other.example").Want(t, http.StatusNoContent)
	}
	testkit.JSON(m.OpenAPI()).Get("paths."+oauthRoute+"token").Want(t, `{"post":{"security":[]},"options":{}}`)

	off := startWith(t, mcp.Config{})
	off.Do(t, http.MethodGet, documents+"oauth-authorization-server", "").Want(t, http.StatusNotFound)
	off.Do(t, http.MethodPost, oauthRoute+"token", "").Want(t, http.StatusNotFound)
}

func TestAGrantIsNoOperator(t *testing.T) {
	cfg := gocommerce.Config{DBURL: twoStores(t), DefaultStore: firstStore}
	in := start(t, cfg, mcp.New(mcp.Config{PublicURL: publicURL, PanelURL: publicURL + "/admin", MaxResult: 4000}))
	signedIn := in.As("").Do(t, http.MethodPost, oauthRoute+"sign-in", `{"identity":"owner@example.com","password":"sandbox"}`)
	owner := in.As(signedIn.Body.Get("data.token").Text())
	agent := in.grant(t, owner, "manager")

	testkit.Contains(t, string(call(t, agent, publicRoute, "find_order", `{"number":"GC-000006"}`).OK(t)), publicURL+"/admin")
	call(t, agent, publicRoute, "list_orders", `{"limit":100}`).Refused(t, "4 KB")
	call(t, agent, publicRoute, "refund_order", `{"order_id":10,"amount_minor":150000}`).Refused(t, "held for approval", publicURL+"/x/mcp/console?store="+firstStore)
	approval := adminRoute + "/approvals/" + owner.Data(t, adminRoute+"/approvals").Get("0.id").Text()
	for _, r := range in.app.Routes() {
		if r.Admin {
			agent.Do(t, r.Method, strings.ReplaceAll(r.Path, "{id}", "1"), "").Want(t, http.StatusUnauthorized)
		}
	}
	agent.Do(t, http.MethodGet, "/api/admin/orders/6", "").Want(t, http.StatusUnauthorized)
	agent.Do(t, http.MethodPost, oauthRoute+"consent", `{}`).Want(t, http.StatusForbidden)
	send(t, agent, publicRoute, listTools, "X-Store: "+secondStore).Want(t, http.StatusUnauthorized)

	owner.Do(t, http.MethodGet, approval, "").Want(t, http.StatusOK, "grant:app-")
	owner.Do(t, http.MethodPost, approval+"/approve", `{"run":true}`).Want(t, http.StatusOK, `"result"`)
	in.Data(t, "/api/admin/orders/10").Want(t, `{"refunded":{"amount_minor":150000}}`)
	call(t, agent, publicRoute, "update_product", `{"product_id":1,"title":"Renamed"}`).OK(t)
	owner.Do(t, http.MethodPost, adminRoute+"/undo", `{"row":`+owner.Trail(t, "tool=update_product").Get("0.id")+`}`).Want(t, http.StatusOK, `"undone":[{`)

	in.As("").Do(t, http.MethodPost, oauthRoute+"revoke", testkit.JSON("token="+agent.Token), formType).Want(t, http.StatusOK)
	send(t, agent, publicRoute, listTools).Want(t, http.StatusUnauthorized)
}

func TestGoCodeSeesAGrantsPersonAndNotTheStaticToken(t *testing.T) {
	tool, dir := whoAmI, t.TempDir()
	tool.Rights = []gocommerce.Right{"orders.read"}
	testkit.WriteFile(t, dir+"/curious.yaml", "kind: profile\nname: curious\ndescription: Looks at itself.\ntools: [who_am_i]\n")
	in := startWith(t, mcp.Config{PublicURL: publicURL, ToolsDir: dir, Tools: []mcp.Tool{tool}})
	person := in.operator(t, firstStore, "agent.dispatch", "orders.read")
	agent := in.grant(t, person, "curious")
	call(t, agent, publicRoute, "who_am_i", `{}`).OK(t).Want(t, `{"user":{"Rights":["agent.dispatch","orders.read"]}}`)

	testkit.Check(t, standin.For(in.app).Shop(firstStore).Revoke(person.Token))
	// A read may still get past the door for a moment, but then the engine is asked who this is.
	answer := send(t, agent, publicRoute, testkit.ToolCall(1, "who_am_i", `{}`))
	testkit.Equal(t, "the tool still runs", strings.Contains(string(answer.Body), "Rights"), false)
}
