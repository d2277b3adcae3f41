//go:build unix

package e2e

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestReplicasShareOnePostgreSQL(t *testing.T) {
	t.Parallel()
	db := pgtest.Start(t).NewDatabase(t)
	gate := kit.NewGate(t)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: gate.Wrap})
	first := store.Home(t).Unrestricted().Serve(t, "--db", db)

	running := post(t, first, smallRefund)
	kit.Await(t, "the write", gate.Arrived)
	home := store.Home(t).Unrestricted()
	home.Env = append(home.Env, "MCPCTL_DB="+db)
	second := home.Serve(t)
	second.Trail(t, "").Want(t, `[{"tool":"refund_order","outcome":"pending"}]`)
	gate.Open()
	answer(t, running).OK(t)

	var turn atomic.Int64
	replicas := []*kit.Server{first, second}
	balancer := httptest.NewServer(kit.Proxy(func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(replicas[turn.Add(1)%2].URL)
		r.SetURL(target)
	}))
	t.Cleanup(balancer.Close)
	// One revision has a handshake, which the other replica never sees; one has none.
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		a := connect(t, httpTransport(balancer.URL+"/mcp", "Bearer "+first.Token), revision)
		for price := range 2 {
			a.call(t, "set_variant_price", jsonf(`{"variant_id":1,"price_minor":%d}`, price+1))
		}
	}
	const pair = `{"outcome":"ok","arguments":{"price_minor":2}},{"outcome":"ok","arguments":{"price_minor":1}},`
	const whole = `[` + pair + pair + `{"tool":"refund_order","outcome":"ok"}]`
	for _, replica := range replicas {
		replica.Trail(t, "").Want(t, whole)
	}
	home.Trail(t).Want(t, whole)
}
