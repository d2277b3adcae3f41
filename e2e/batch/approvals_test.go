package batch

import (
	"net/http"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAHeldSelectRunsOnlyOnce(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		manager := s.agent(t, "manager")
		arguments := ofSelect("update_variant", "select sku, price_minor / 2 as price_minor from variants v join products p on p.id = v.product_id where p.vendor = 'Sale'")
		s.edit(t, "/products/1", `{"vendor":"Sale"}`)
		id := kit.ApprovalOf(t, manager.batch(t, arguments))

		// The select would now give the mug, and not the tote.
		manager.batch(t, ofRows("update_product", `{"product_id":1,"vendor":"Other"}`, `{"product_id":2,"vendor":"Sale"}`)).OK(t)
		manager.ask(t, "select id from products where vendor = 'Sale'").Want(t, `[[2]]`)
		kit.Equal(t, "the approval of a repeat", kit.ApprovalOf(t, manager.batch(t, arguments)), id)

		after := s.variants(t)
		after[0].Price.Minor /= 2
		s.run(t, "approvals", "approve", id).Want(t, 0)
		connect(t, s.serve(t), manager.token).batch(t, arguments).OK(t).Want(t, `{"changes":1}`)
		s.wantVariants(t, after)

		// The approval is used up, so the same words are a new call.
		manager.batch(t, arguments).Refused(t, "held for approval")
		s.wantVariants(t, after)
	})
}

func TestApprovingABatchNeedsTheRightsOfItsTool(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	arguments := ofRows("refund_order", aRefund, `{"order_id":10,"amount_minor":100000}`)
	id := kit.ApprovalOf(t, manager.batch(t, arguments))
	s.approve(t, s.Session(t, "store.operate", "orders.read"), id).Want(t, http.StatusForbidden, "orders.refund")
	manager.batch(t, arguments).Refused(t, "approval")
	kit.Equal(t, "writes", s.Writes(), 0)

	s.approve(t, s.Session(t, "store.operate", "orders.read", "orders.refund"), id).Want(t, http.StatusOK)
	manager.batch(t, arguments).OK(t).Want(t, `{"changes":2}`)
	s.wantWrittenOnce(t, 2)
}
