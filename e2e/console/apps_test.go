package console

import (
	"net/http"
	"net/url"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// connect gives an app a grant from the owner. The PKCE pair is that of RFC 7636.
func (s *shop) connect(name string) kit.Client {
	s.t.Helper()
	const routes, back = "/x/mcp/oauth/", "http://127.0.0.1/back"
	nobody := s.server.As("")
	app := nobody.Do(s.t, http.MethodPost, routes+"register", jsonf(`{"client_name":%q,"redirect_uris":[%q]}`, name, back), asJSON)
	app.Want(s.t, http.StatusCreated)
	form := url.Values{
		"client_id": {app.Body.Get("client_id").Text()}, "redirect_uri": {back}, "response_type": {"code"},
		"code_challenge": {"E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"}, "code_challenge_method": {"S256"},
	}
	consent := s.owner.Do(s.t, http.MethodPost, routes+"consent?"+form.Encode(), `{"allow":true,"profile":"support"}`)
	answer, err := url.Parse(consent.Body.Get("data.redirect").Text())
	kit.Check(s.t, err)
	form = url.Values{
		"client_id": form["client_id"], "grant_type": {"authorization_code"}, "code": answer.Query()["code"],
		"code_verifier": {"dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"},
	}
	tokens := nobody.Do(s.t, http.MethodPost, routes+"token", kit.JSON(form.Encode()), "Content-Type: application/x-www-form-urlencoded")
	tokens.Want(s.t, http.StatusOK)
	return s.server.As(tokens.Body.Get("access_token").Text())
}

func TestAnAppIsKnownByWhoConnectedIt(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{flags: []string{"--public-url", "http://127.0.0.1"}})
	const first, second = "(app 1 connected by owner@example.com)", "(app 2 connected by owner@example.com)"
	s.connect("Claude")
	approval := "approvals/" + hold(t, s.connect("Claude"), "refund_order", refund(6, 15000))
	b := s.visit("agents")
	b.see("main", first, second)
	b.look("agents-apps")
	b.open("activity")
	b.see(".filters", "“Claude” "+first, "“Claude” "+second)
	b.open("agents/"+s.get(approval).Get("agent.id").Text(), "not used for 14 days")
	b.press("End its access")
	b.confirm("End its access")
	b.open(approval, second, "The agent's access has ended, so this request is closed")
	b.lacks("main", "Your answer", "It runs when")
	b.look("approval-ended")
}
