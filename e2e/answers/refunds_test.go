package answers

import (
	"fmt"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func dollars(cents int) string {
	if cents >= 100_000 {
		return fmt.Sprintf("$%d,%03d.%02d", cents/100_000, cents/100%1000, cents%100)
	}
	return fmt.Sprintf("$%d.%02d", cents/100, cents%100)
}

func (s shop) refunded(t *testing.T, order int) int {
	t.Helper()
	return decode[int](t, s.read(t, "/orders/%d", order).Get("refunded.amount_minor"))
}

func TestARefundedReturnIsNotUndoneAlone(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	row := a.call(t, "refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":1}]}`).Get("row")
	kit.Contains(t, kit.TextOf(a.try(t, "undo_change", jsonf(`{"row":%s}`, row))), "has been refunded")
	s.undo(t, a).Want(t, 1, "has been refunded")
	id := s.read(t, "/orders/6").Get("returns.0.id")
	s.agent(t, "default").held(t, "withdraw_return", jsonf(`{"order_id":6,"return_id":%s}`, id), "refunded again")
	s.read(t, "/orders/6").Want(t, `{"refunded":{"amount_minor":4000},"returns":[{"status":"received"}]}`)
}

func TestAnApprovedRefundIsPaidOnce(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "support")
	const refund = `{"order_id":10,"amount_minor":15000}`
	s.run(t, "approvals approve", approvalOf(t, a.held(t, "refund_order", refund)), "--run", "--tools", s.home.Tools).Want(t, 0)
	for range 3 {
		a.call(t, "refund_order", refund).Want(t, `{"refunded":{"amount_minor":15000}}`)
	}
	kit.Equal(t, "refunded", s.refunded(t, 10), 15000)

	again := a.held(t, "refund_order", with(refund, `"idempotency_key":"second"`))
	s.run(t, "approvals show", approvalOf(t, again)).Want(t, 0, "the same change was made")
}

func TestTheLastUnitReturnedGetsTheRemainder(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	ids := []int{329}
	for _, order := range s.read(t, "/orders?status=delivered&payment_status=paid&limit=200").Items() {
		isAwkward := order.Get("discount.amount_minor") != "0" && order.Get("line_items.0.quantity") != "1"
		isUntouched := order.Get("refunded.amount_minor") == "0" && len(order.Get("returns").Items()) == 0
		if id := decode[int](t, order.Get("id")); isAwkward && isUntouched && order.Get("payment_provider").Text() == "card" && id != 329 {
			ids = append(ids, id)
		}
	}
	for _, id := range ids[:3] {
		order := s.read(t, "/orders/%d", id)
		for _, line := range order.Get("line_items").Items() {
			for unit := range decode[int](t, line.Get("quantity")) {
				a.call(t, "refund_return", jsonf(`{"number":%s,"lines":[{"sku":%s,"quantity":1}],"idempotency_key":"%s-%d"}`,
					order.Get("number"), line.Get("sku"), line.Get("id"), unit))
			}
		}
		goods := decode[int](t, order.Get("total.amount_minor")) - decode[int](t, order.Get("shipping.amount_minor"))
		kit.Equal(t, fmt.Sprint("refunded of order ", id), s.refunded(t, id), goods)
	}
	kit.Equal(t, "refunded of GC-000329", s.refunded(t, 329), 28495)
}
