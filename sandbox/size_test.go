package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestALargerShopKeepsItsSizeUntilAReset(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shop.db")
	store, a := serve(t, sandbox.Config{Path: path, Products: 230, Orders: 700})
	must(t, store.Reset())
	a.get("products").is(obj{"meta.total": 230})
	a.get("orders/3").want(200).is(obj{"total.amount_minor": 12000})
	a.get("orders?sort=id&order=asc&offset=698").is(obj{"meta.total": 700, "data.0.id": 699, "data.1.id": 700, "data.2": absent{}})
	a.get("orders?sort=id&order=asc&offset=1&status=confirmed").is(obj{"data.0.id": 3})

	_, err := sandbox.Open(sandbox.Config{Path: path, Orders: 600})
	equal(t, "another size asks for a reset", err != nil && strings.Contains(err.Error(), "--reset"), true)
	_, a = serve(t, sandbox.Config{Path: path, Orders: 600, Reset: true})
	a.get("orders").is(obj{"meta.total": 600})
	a.get("products").is(obj{"meta.total": 230})
}

func TestASizePastTheLimitsIsRefused(t *testing.T) {
	t.Parallel()
	for _, cfg := range []sandbox.Config{{Products: 99}, {Products: sandbox.MaxProducts + 1}, {Orders: -1}, {Orders: sandbox.MaxOrders + 1}} {
		if _, err := sandbox.Open(cfg); err == nil || !strings.Contains(err.Error(), "takes from") {
			t.Errorf("%+v: %v", cfg, err)
		}
	}
}
