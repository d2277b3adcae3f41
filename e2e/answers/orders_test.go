package answers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnOrderThatTheGatewayWasPaidForIsNotCancelled(t *testing.T) {
	t.Parallel()
	for tool, arguments := range map[string]kit.JSON{"cancel_unpaid_orders": `{}`, "cancel_order": `{"order_id":1}`} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			s := plainShop(t)
			reply := s.agent(t, "manager").try(t, tool, arguments)
			kit.Contains(t, kit.TextOf(reply), "GC-000001", "the gateway has its payment")
			s.read(t, "/orders/1").Want(t, `{"status":"confirmed","payment_status":"paid"}`)
			if tool == "cancel_unpaid_orders" {
				numbers := reply.OK(t).Get("numbers")
				lacks(t, string(numbers), "GC-000001")
				kit.Contains(t, string(numbers), "GC-000454")
				s.read(t, "/orders/454").Want(t, `{"status":"cancelled"}`)
			}
		})
	}
}

func TestOnlyAPersonCancelsWhenTheGatewayCannotBeAsked(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: rewriting(`"checks_payments":true`, `"checks_payments":false`)})
	a := s.agent(t, "manager")
	a.held(t, "cancel_unpaid_orders", `{}`)
	held := a.held(t, "cancel_order", `{"order_id":1}`, "GC-000001", "cannot be asked")
	kit.Equal(t, "writes", s.Writes(), 0)
	s.approve(t, held)
	a.call(t, "cancel_order", `{"order_id":1}`)
	s.read(t, "/orders/1").Want(t, `{"status":"cancelled"}`)
}

func TestAGatewayThatIsDownLeavesTheOrderFree(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	s.patch(t, "/orders/454", `{"email":"decline@example.com"}`)
	for range 2 {
		reply := a.try(t, "check_payment", `{"number":"GC-000454"}`)
		reply.Refused(t)
		lacks(t, kit.TextOf(reply), "unknown", "busy")
	}
	a.try(t, "cancel_order", `{"order_id":454}`).Refused(t)
	a.call(t, "update_order", `{"number":"GC-000454","note":"Ask again later."}`)
	s.read(t, "/orders/454").Want(t, `{"status":"pending"}`)
	s.owner.Trail(t, "outcome=unknown").Want(t, `[]`)
}

func TestShipping(t *testing.T) {
	t.Parallel()
	s := plainShop(t)

	t.Run("a refunded order is neither listed nor shipped", func(t *testing.T) {
		a := s.agent(t, "default")
		awaiting := func() []string {
			return a.call(t, "list_orders", `{"awaiting":"shipment","limit":200}`).Get("orders").Column("number")
		}
		before := awaiting()
		a.call(t, "refund_order", `{"order_id":3}`)
		a.call(t, "refund_order", `{"order_id":4}`)
		kit.Equal(t, "orders to ship", len(awaiting()), len(before)-2)
		lacks(t, strings.Join(awaiting(), " "), "GC-000003", "GC-000004")
		a.call(t, "daily_briefing", `{}`).Want(t, jsonf(`{"to_ship":{"count":%d}}`, len(before)-2))
		a.try(t, "ship_orders", `{"orders":[{"number":"GC-000003"}]}`).Refused(t, "refunded in full")
		a.try(t, "create_fulfillment", `{"order_id":4}`).Refused(t, "refunded in full")
		s.read(t, "/orders/3").Want(t, `{"status":"confirmed","fulfillments":[]}`)
		s.read(t, "/orders/4").Want(t, `{"status":"partial"}`)
	})

	t.Run("a partly refunded order gets a notice", func(t *testing.T) {
		s.post(t, "/orders/431/refund", `{"amount_minor":500}`)
		s.agent(t, "default").notice(t, "ship_orders", `{"orders":[{"number":"GC-000431"}]}`, "GC-000431", "refund of $5.00")
		s.read(t, "/orders/431").Want(t, `{"status":"shipped"}`)
	})

	t.Run("an archived product gets a notice", func(t *testing.T) {
		order := s.buy(t, purchase{variant: 3})
		s.patch(t, "/products/3", `{"status":"archived"}`)
		s.agent(t, "manager").notice(t, "create_fulfillment", jsonf(`{"order_id":%s}`, order.Get("id")), "archived", "Brass Bookmark")
	})

	t.Run("a tracking number that a spreadsheet has ruined", func(t *testing.T) {
		a := s.agent(t, "default")
		parcel := s.read(t, "/orders/5").Get("fulfillments")
		a.try(t, "ship_orders", `{"orders":[{"number":"GC-000002","tracking":"9.40011E+21"}]}`).Refused(t, "spreadsheet")
		a.try(t, "create_fulfillment", `{"order_id":2,"tracking":"9,40011e+21"}`).Refused(t, "spreadsheet")
		a.try(t, "update_order", `{"number":"GC-000005","tracking":"1E+15"}`).Refused(t, "spreadsheet")
		a.try(t, "update_variant", `{"sku":"MUG-001","barcode":"5.01235E+12"}`).Refused(t, "spreadsheet")
		s.read(t, "/orders/2").Want(t, `{"fulfillments":[]}`)
		s.read(t, "/orders/5").Get("fulfillments").Want(t, parcel)
	})
}

func TestEditingLines(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")

	t.Run("a paid order's money is not stranded", func(t *testing.T) {
		for _, lines := range []string{`{"sku":"TOTE-001","quantity":1}`, `{"sku":"TOTE-001","quantity":2},{"sku":"MUG-001","quantity":1}`} {
			a.try(t, "edit_order_lines", jsonf(`{"number":"GC-000003","lines":[%s]}`, lines)).Refused(t, "cannot give the difference back")
		}
		s.read(t, "/orders/3").Want(t, `{"total":{"amount_minor":12000},"line_items":[{"quantity":3}]}`)
	})

	t.Run("an added item is said to be untaxed", func(t *testing.T) {
		a.notice(t, "edit_order_lines", `{"number":"GC-000002","lines":[{"sku":"MARK-001","quantity":1}]}`, "no tax")
	})

	t.Run("a gift card has paid", func(t *testing.T) {
		order := s.buy(t, purchase{variant: 1, giftCard: s.giftCard(t, 1000)})
		a.try(t, "edit_order_lines", jsonf(`{"number":%s,"lines":[{"sku":"TOTE-001","quantity":2}]}`, order.Get("number"))).Refused(t, "gift card")
		s.read(t, "/orders/%s", order.Get("id")).Want(t, `{"line_items":[{"quantity":1}]}`)
	})

	t.Run("the stock is at another location", func(t *testing.T) {
		_, variant := s.product(t, "Split Stock", "SPLIT-1", 1000)
		order := s.buy(t, purchase{variant: variant})
		s.post(t, fmt.Sprintf("/variants/%d/stock/transfer", variant), `{"from_location_id":1,"to_location_id":2,"quantity":25}`)
		for _, number := range []kit.JSON{order.Get("number"), `"GC-000002"`} {
			a.try(t, "edit_order_lines", jsonf(`{"number":%s,"lines":[{"sku":"SPLIT-1","quantity":30}]}`, number)).Refused(t, "not enough stock")
		}
		s.owner.Trail(t, "outcome=unknown").Want(t, `[]`)
	})
}

func TestEditingLinesSaysThatIncludedTaxStays(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: rewriting(`"tax_inclusive":false`, `"tax_inclusive":true`)})
	s.agent(t, "manager").notice(t, "edit_order_lines", `{"number":"GC-000431","lines":[{"sku":"MARK-001","quantity":1}]}`, "keeps the tax of the old lines")
}

func TestAStateIsWrittenAsTheTaxRatesWriteIt(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	to := func(state string) kit.JSON {
		return jsonf(`{"email":"tex@example.com","lines":[{"sku":"TOTE-001","quantity":1}],
			"address":{"line1":"1 Main St","city":"Austin","state":%q,"postal_code":"73301","country":"US"}}`, state)
	}
	for _, state := range []string{"Texas", "Colorado", "Tex.", "Tex", ""} {
		a.try(t, "take_order", to(state)).Refused(t, "as the shop's tax rates write it")
	}
	kit.Equal(t, "writes", s.Writes(), 0)

	for _, state := range []string{"TX", "tx"} {
		got := a.call(t, "take_order", to(state))
		tax := decode[int](t, s.read(t, "/orders?q=%s", got.Get("number").Text()).Get("0.tax.amount_minor"))
		kit.Equal(t, "it is taxed", tax > 0, true)
		kit.Equal(t, "the tax shown", got.Get("tax").Text(), dollars(tax))
	}
	a.call(t, "take_order", to("OR")).Want(t, `{"tax":"$0.00"}`)
}

func TestGoodsPaidByGiftCardCountAtTheirWorth(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "support")
	card := s.giftCard(t, 200000)
	for _, change := range []string{`"address":` + inYork, `"email":"other@example.com"`} {
		order := s.buy(t, purchase{variant: 1, quantity: 10, method: "card", giftCard: card})
		order.Want(t, `{"total":{"amount_minor":0}}`)
		a.held(t, "update_order", jsonf(`{"number":%s,%s}`, order.Get("number"), change), "$406.00", "$300.00")
		a.held(t, "cancel_order", jsonf(`{"order_id":%s}`, order.Get("id")))
	}
	kit.Equal(t, "writes", s.Writes(), 0)
}

func TestAnOrderWithNoEmailIsItsOwnCustomer(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: rewriting(`"nora.quinn@example.com"`, `""`)})
	s.patch(t, "/orders/6", `{"email":"nora.quinn@example.com"}`)
	held := s.agent(t, "support").held(t, "refund_order", `{"order_id":6,"amount_minor":15000}`)
	s.run(t, "approvals show", approvalOf(t, held)).Want(t, 0, "Customer   GC-000006")
}

func TestAResentMessageIsNoLongerFailed(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	failed := func() []string { return a.call(t, "daily_briefing", `{}`).Get("failed_messages").Column("number") }
	kit.Equal(t, "it is failed at first", slices.Contains(failed(), "GC-000008"), true)
	id := s.read(t, "/notifications?q=GC-000008&status=failed").Get("0.id")
	a.call(t, "resend_message", jsonf(`{"number":"GC-000008","message_id":%s}`, id))
	other := s.read(t, "/notifications?q=GC-000005").Get("0.id").Text()
	for range 210 {
		s.post(t, "/notifications/"+other+"/resend", `{}`)
	}
	kit.Equal(t, "it is failed after 210 newer ones", slices.Contains(failed(), "GC-000008"), false)
}
