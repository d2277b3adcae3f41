package mcp_test

import (
	"net/http"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAdminAuthSeesTheOuterRequest(t *testing.T) {
	seen := make(chan *http.Request, 8)
	in := start(t, gocommerce.Config{AdminAuth: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Pass") != "open" {
				http.Error(w, `{"error":{"code":"unauthorized","message":"no pass"}}`, http.StatusUnauthorized)
				return
			}
			seen <- r.Clone(r.Context())
			next.ServeHTTP(w, r)
		})
	}}, mcp.New(mcp.Config{}))

	send(t, in.Client, adminRoute, listTools).Want(t, http.StatusUnauthorized)
	call(t, in.As(""), adminRoute, "refund_order", `{"order_id":3,"amount_minor":100}`,
		"X-Pass: open", "Cookie: session=1", "Authorization: Basic YTpi", "X-Store: "+firstStore,
		"Idempotency-Key: k", "If-Match: e", "Accept-Language: de", "Connection: X-Hop", "X-Hop: 1",
	).OK(t).Want(t, `{"refunded":{"amount_minor":100}}`)

	outer, inner := <-seen, <-seen
	testkit.Equal(t, "Host", inner.Host, outer.Host)
	testkit.Equal(t, "RemoteAddr", inner.RemoteAddr, outer.RemoteAddr)
	for name, want := range map[string]string{
		"Cookie": "session=1", "Authorization": "Basic YTpi", "X-Litekart-Store": firstStore, "X-Store": "", "Idempotency-Key": "",
		"If-Match": "", "Accept-Language": "", "Accept-Encoding": "", "Content-Length": "", "Connection": "", "X-Hop": "",
	} {
		testkit.Equal(t, name, inner.Header.Get(name), want)
	}
	// The engine has not checked a request on the public route, so its headers stay behind.
	send(t, in.Client, publicRoute, listTools, "X-Pass: open").Want(t, http.StatusUnauthorized)
}

func TestPublicRouteDoesNotGoRoundAProxy(t *testing.T) {
	trustTheProxy := func(next http.Handler) http.Handler { return next }
	in := start(t, gocommerce.Config{AdminAuth: trustTheProxy}, mcp.New(mcp.Config{AdminToken: "module-token"}))
	send(t, in.As("anything"), publicRoute, listTools).Want(t, http.StatusUnauthorized, adminRoute)
	call(t, in.As("module-token"), publicRoute, "get_order", `{"id":2}`).OK(t)
}
