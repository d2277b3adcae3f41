package answers

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestARefundWhoseReplyWasLostIsPaidOnce(t *testing.T) {
	t.Parallel()
	var once sync.Once
	s := newShop(t, kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		once.Do(func() {
			store.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		})
		store.ServeHTTP(w, r)
	})})
	a := s.agent(t, "support")
	const refund = `{"order_id":10,"amount_minor":700}`
	a.try(t, "refund_order", refund).Refused(t, "unknown")
	for range 3 {
		a.call(t, "refund_order", refund)
	}
	kit.Equal(t, "refunded", s.refunded(t, 10), 700)
	a.call(t, "refund_order", with(refund, `"idempotency_key":"meant"`))
	kit.Equal(t, "refunded with a new key", s.refunded(t, 10), 1400)
}

func TestLoweringACostOpensNoWayBelowIt(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	s.patch(t, "/variants/1", `{"cost_minor":3900}`)
	a := s.agent(t, "merchandiser")
	a.held(t, "update_variant", `{"sku":"TOTE-001","cost_minor":1}`, "more than half")
	a.held(t, "update_variant", `{"sku":"TOTE-001","cost_minor":3000,"price_minor":3500}`, "below its cost of $39.00")
	a.call(t, "update_variant", `{"sku":"TOTE-001","cost_minor":3000}`)
}

func TestAProductThatSomebodyHasStockedIsNotUndone(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	a.call(t, "launch_product", `{"title":"Wax Jacket","price_minor":3000,"stock":7,"status":"active"}`)
	variant := s.read(t, "/products?q=Wax+Jacket").Get("0.variants.0.id")
	send(t, s.Admin, http.MethodPost, "/api/admin/variants/"+string(variant)+"/inventory", `{"adjust":40}`)
	s.undo(t, a).Want(t, 1, "stocked it since")
}

func TestWhatCannotBeMeantIsRefused(t *testing.T) {
	t.Parallel()
	a := plainShop(t).agent(t, "default")
	a.try(t, "ship_orders", `{"orders":[{"number":"GC-000003","tracking":"#N/A"}]}`).Refused(t, "spreadsheet")
	a.try(t, "ship_orders", `{"orders":[{"number":"GC-000003","tracking":"9400110000000000000000.0"}]}`).Refused(t, "spreadsheet")
	a.try(t, "list_orders", jsonf(`{"from":%q,"to":%q}`, day(-1), day(-3))).Refused(t, "later than")
}
