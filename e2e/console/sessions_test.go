package console

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	id := hold(t, agent, "refund_order", refund(6, 15000))
	b := newTab(t)
	b.do(chromedp.Navigate(s.server.URL + pagePath + "#approvals/" + id))
	const refusal = "may not see what agents do here"
	b.signIn("staff")
	b.see("[role=alert]", refusal)
	b.lacks("[role=alert]", "agent.read", "user:")

	b.do(chromedp.Reload())
	b.press("No password?")
	b.typeInto("Token", agent.Token+"\r")
	b.see("[role=alert]", refusal)

	b.do(chromedp.Reload())
	b.press("No password?")
	b.typeInto("Token", s.server.Token+"\r")
	b.see("main", "Refund $150.00", "you can look but not answer")
	b.lacks("body", "Pause all")
	b.press("Sign out")

	b.signIn("owner")
	b.press("Refund $150.00")
	b.typeInto("Note", "Half a thought")
	session := func() kit.Client {
		return s.server.As(evaluate[string](b, `Object.entries(sessionStorage).find(([name]) => name.endsWith(" token"))[1]`))
	}
	session().Do(t, http.MethodPost, "/api/admin/auth-logout", "").Want(t, http.StatusNoContent)
	b.see("main", "Your session has ended")
	b.signIn("owner")
	b.until("the same approval, with its note", `document.querySelector("textarea")?.value === "Half a thought"`)

	last := session()
	b.press("Sign out")
	b.see("h1", "Sign in")
	b.lacks("body", "owner@", "Refund")
	kit.Equal(t, "what is kept or filled in", evaluate[int](b, `sessionStorage.length + [...document.querySelectorAll("input")].filter((e) => e.value).length`), 0)
	b.until("the request to sign out", `performance.getEntriesByType("resource").some(({name}) => name.includes("auth-logout"))`)
	post(t, last, "resume", "").Want(t, http.StatusUnauthorized)
}

// The proxy also gives the restarted server its old address.
func TestBehindAPrefixAndThroughARestart(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{flags: []string{"--db", pgtest.NewDatabase(t)}})
	var backend atomic.Pointer[string]
	backend.Store(&s.server.URL)
	handler := kit.Proxy(func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(*backend.Load()) // the server printed it
		r.SetURL(target)
	})
	handler.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.StripPrefix("/agents", handler))
	t.Cleanup(proxy.Close)
	agent := s.agent("helpdesk", "support")
	hold(t, agent, "refund_order", refund(6, 15000))

	b := newTab(t)
	b.do(chromedp.Navigate(proxy.URL + "/agents" + pagePath))
	b.signIn("owner")
	b.see("main", "Refund $150.00")
	s.server.Stop(t).Want(t, 0)
	b.see("[role=alert]", "The server is not answering")
	b.press("Agents")
	b.see("main", "The server did not answer")
	b.look("offline")

	s.server = s.home.Serve(t, s.flags...)
	backend.Store(&s.server.URL)
	b.see("main", "helpdesk")
	b.until("the notice to go", `!document.querySelector(".toast")`)
	b.press("Approvals")
	b.press("Refund $150.00")
	b.press("Approve")
	b.confirm("Approve and run")
	b.see("main", "It has been carried out")

	b.open("agents/new")
	b.typeInto("Name", "reader\r")
	b.see("pre", proxy.URL+"/agents/x/mcp")
	b.open("activity?period=never&show=odd&offset=x&caller=nobody", "Nothing matches", "Show all activity")
	b.open("approvals/999999", "There is nothing at this address")
	b.open("no/such", "Go to the approvals")
}
