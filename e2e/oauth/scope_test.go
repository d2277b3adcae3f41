package oauth

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var refund = kit.ToolCall(1, "refund_order", smallRefund)

func (p pair) wantReadScope(t *testing.T) {
	t.Helper()
	p.wantAlive(t)
	kit.Equal(t, "a refund is offered", offers(t, p, "refund_order"), false)
	response := p.Post(t, refund)
	response.Want(t, http.StatusForbidden)
	kit.Contains(t, response.Header.Get("WWW-Authenticate"), `error="insufficient_scope"`, `scope="read write"`, "resource_metadata=")
}

func TestARefreshNarrowsOnlyItsAccessToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	first := a.connect(t, s.owner, "manager")
	response := a.refresh(t, first.refresh, "scope=read offline_access")
	response.Want(t, http.StatusOK, `"scope":"read"`, `"expires_in":3600`)
	narrow := s.pairOf(t, response)
	narrow.wantReadScope(t)
	s.As(s.owner).Trail(t, "tool=refund_order").Want(t, `[{"reason":"read_only"}]`)

	// A parallel refresh gets the scope that it asks for, and does not fork the grant.
	wide := s.pairOf(t, a.refresh(t, first.refresh))
	kit.Equal(t, "the refresh token", wide.refresh, narrow.refresh)
	kit.Equal(t, "a refund is offered", offers(t, wide, "refund_order"), true)
	narrow.wantReadScope(t)
	s.store.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":0}}`)

	s.pairOf(t, a.refresh(t, narrow.refresh)).Call(t, "refund_order", smallRefund).OK(t)
	a.revoke(t, narrow.Token).Want(t, http.StatusOK)
	a.wantEnded(t, narrow)
}

func TestAWriteAsksForScopeOnlyWhereThatCouldHelp(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	reader := s.pairOf(t, a.exchange(t, a.code(t, "scope=read")))
	reader.wantReadScope(t)
	withProgress := kit.Request(1, "tools/call", `{"name":"refund_order","arguments":`+smallRefund+`,"_meta":{"progressToken":1}}`)
	reader.Post(t, withProgress, "Accept: application/json, text/event-stream").Want(t, http.StatusForbidden, "read-only")

	key := strings.TrimSpace(s.mcpctl(t, "keys", "create", "--name=bot", "--profile=manager", "--read-only").Stdout)
	s.As(key).Post(t, refund).Want(t, http.StatusOK, "-32602")
	s.home.Serve(t, "--public-url", s.URL, "--read-only").As(reader.Token).Post(t, refund).Want(t, http.StatusOK, "-32602")
}
