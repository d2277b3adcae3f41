package console

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestStaffCannotEndTheOwnersPause(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { checkOwnersPause(t, "") })
	t.Run("PostgreSQL", func(t *testing.T) { checkOwnersPause(t, pgtest.NewDatabase(t)) })
}

func checkOwnersPause(t *testing.T, postgres string) {
	t.Helper()
	s := newShop(t, shopConfig{flags: dbFlags(postgres)})
	rights := []string{"agent.dispatch", "orders.read", "orders.refund"}
	maker, peer := s.person(rights...), s.person(rights...)
	post(t, maker, "keys", `{"name":"desk","profile":"support"}`).Want(t, http.StatusOK)
	const desk = "agents/key:desk"
	post(t, maker, desk+"/pause", "").Want(t, http.StatusOK)
	post(t, peer, desk+"/resume", "").Want(t, http.StatusOK)

	post(t, maker, desk+"/pause", "").Want(t, http.StatusOK, `"may_resume":true`)
	s.act(desk+"/pause", "")
	for _, staff := range []kit.Client{maker, peer} {
		post(t, staff, desk+"/resume", "").Want(t, http.StatusForbidden, "somebody else's pause")
	}
	s.act(desk+"/resume", "").Want(t, `{"status":"active"}`)

	s.home.Run(t, append(append([]string{"keys", "pause", "desk"}, s.home.Flags...), s.flags...)...).Want(t, 0)
	post(t, maker, desk+"/resume", "").Want(t, http.StatusForbidden, "somebody else's pause")
	s.act(desk+"/resume", "").Want(t, `{"status":"active"}`)
}

func TestAgentsOffersOnlyWhatWillWork(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{flags: []string{"--public-url", "http://127.0.0.1"}})
	b := s.visit("agents/new")
	b.typeInto("Name", "reader\r")
	b.see("main", "The key for reader")
	settings := b.text("pre")
	b.press("Agents")
	b.see("main", "Address for chat apps", "http://127.0.0.1/mcp", "still waiting to be copied")
	b.look("agents-uncopied")
	b.do(chromedp.Reload())
	b.press("Show the key")
	b.see("main", "The key for reader")
	kit.Equal(t, "the settings", b.text("pre"), settings)
	b.press("I have copied it")
	b.see("main", "Added by")
	kit.Equal(t, "the key is kept", evaluate[bool](b, `Object.values(sessionStorage).join().includes("secret")`), false)

	s.agent("helpdesk", "support")
	s.act("agents/key:helpdesk/pause", "")
	s.act("pause", "")
	b.press("Sign out")
	b.press("No password?")
	b.typeInto("Token", s.person().Token+"\r")
	b.see("header", "All agents are paused")
	b.open("agents", "helpdesk")
	b.lacks("body", "Add an agent", "Resume")
	b.press("helpdesk")
	b.see("main", "your account cannot resume it")
	b.lacks("main", "Resume it", "End its access", "Undo its changes")
	b.look("agent-for-staff")
}

func TestSigningOutEndsEveryTab(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	first, open, away := s.visit("approvals"), s.visit("agents"), s.visit("limits")
	session := s.server.As(evaluate[string](open, `Object.entries(sessionStorage).find(([name]) => name.endsWith(" token"))[1]`))
	away.do(chromedp.Navigate(s.server.URL + "/health/ready"))
	first.press("Sign out")
	open.see("main", "You signed out in another tab")
	open.look("signed-out")
	open.until("the request to sign out", `performance.getEntriesByType("resource").some(({name}) => name.includes("auth-logout"))`)
	post(t, session, "pause", "").Want(t, http.StatusUnauthorized)
	away.do(chromedp.Navigate(s.server.URL + pagePath))
	away.see("main", "You signed out in another tab")
	away.signIn("owner")
	away.see("footer", "owner@example.com")
}

func TestConsentSpeaksAsTheConsoleDoes(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{flags: []string{"--public-url", "http://127.0.0.1"}})
	const routes, back = "/x/mcp/oauth/", "http://127.0.0.1/back"
	app := s.server.As("").Do(t, http.MethodPost, routes+"register", jsonf(`{"client_name":"Claude","redirect_uris":[%q]}`, back), asJSON)
	query := url.Values{
		"client_id": {app.Body.Get("client_id").Text()}, "redirect_uri": {back}, "response_type": {"code"},
		"code_challenge": {"E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"}, "code_challenge_method": {"S256"},
	}
	b := newTab(t)
	b.do(chromedp.Navigate(s.server.URL + routes + "authorize?" + query.Encode()))
	b.press("No password?")
	session := s.server.As(s.store.SignIn(t, "owner"))
	b.typeInto("Token", session.Token+"\r")
	b.see("main", "Connect an app to "+s.get("me").Get("shop.name").Text(), "Signed in as owner@example.com")
	b.press("What Support can")
	b.see("details[open]", "Refund an order")
	b.look("consent")

	session.Do(t, http.MethodPost, "/api/admin/auth-logout", "").Want(t, http.StatusNoContent)
	b.press("Connect")
	b.see("main", "Your session has ended")
	b.look("consent-ended")
	b.signIn("owner")
	b.see("main", "What may it do?")
}
