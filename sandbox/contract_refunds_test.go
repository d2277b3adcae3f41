package sandbox_test

import (
	"strings"
	"testing"
)

func (a api) refundableOrder() node {
	return a.findOrder("payment_status=paid", func(o node) bool {
		return o.str("payment_provider") != "cod" && o.minor("total") > 300 && untouched(o)
	})
}

func TestContractRefundInParts(t *testing.T) {
	a := target(t)
	o := a.refundableOrder()
	path, total := route("orders/%d/refund", o), o.minor("total")
	stock := a.variantOf(o.at("line_items.0"))

	a.post(path, obj{"reason": strings.Repeat("é", 501)}).refused(400)
	a.post(path, obj{"amount_minor": total + 1}).refused(400)
	a.post(path, obj{"amount_minor": 1.5}).refused(400)
	a.post(path, obj{"amount_minor": 100, "reason": strings.Repeat("é", 500)}).want(200).is(obj{
		"payment_status": "paid", "refunded.amount_minor": 100,
		"refunds.0.status": "succeeded", "refunds.0.provider": o.str("payment_provider"), "refunds.0.by": absent{},
	})
	a.post(path, obj{"amount_minor": 100}).want(200).is(obj{"refunded.amount_minor": 200})
	a.post(path, obj{"amount_minor": total - 199}).refused(400)
	a.post(path, nil).want(200).is(obj{
		"payment_status": "refunded", "status": o.str("status"), "refunded.amount_minor": total,
		"refunds.2.amount.amount_minor": total - 200,
	})
	a.post(path, nil).refused(409)
	a.variantOf(o.at("line_items.0")).same(stock)
}

func TestContractRefundOfEverything(t *testing.T) {
	for name, body := range map[string]any{
		"no amount":    obj{"reason": "sorry"},
		"zero":         obj{"amount_minor": 0},
		"negative":     obj{"amount_minor": -5},
		"chunked body": strings.NewReader(`{"amount_minor":100}`),
	} {
		t.Run(name, func(t *testing.T) {
			a := target(t)
			o := a.refundableOrder()
			a.post(route("orders/%d/refund", o), body).want(200).
				is(obj{"payment_status": "refunded", "refunded.amount_minor": o.minor("total")})
		})
	}
}

func TestContractRefundRefusals(t *testing.T) {
	a := target(t)
	unpaid := route("orders/%d/refund", a.findOrder("payment_status=pending", untouched))
	a.post(unpaid, obj{"amount_minor": missingID}).refused(409)
	a.post(unpaid, obj{"reason": strings.Repeat("x", 501)}).refused(400)

	cash := a.findOrder("payment_status=paid", func(o node) bool { return o.str("payment_provider") == "cod" })
	a.act("refund", cash).refused(409).mentions("refund")
	a.post(route("orders/%d/refund", cash), obj{"amount_minor": cash.minor("total") + 1}).refused(400)
	a.reload(cash).same(cash)
}

func TestContractRefundNamesTheOperator(t *testing.T) {
	a := target(t).signIn("manager")
	a.post(route("orders/%d/refund", a.refundableOrder()), obj{"amount_minor": 1}).want(200).
		is(obj{"refunds.0.by": "manager@example.com"})
}
