package sandbox_test

import (
	"fmt"
	"testing"
)

func TestContractReturnAndWithdrawal(t *testing.T) {
	a := target(t)
	o := a.orderIn("delivered")
	line, path := o.at("line_items.0"), route("orders/%d/returns", o)
	sold, stock := line.num("quantity"), a.variantOf(line).num("stock_on_hand")
	back := func(units int64) obj { return obj{"line_id": line.num("id"), "quantity": units, "restock": true} }

	for _, lines := range [][]obj{{}, {back(0)}, {back(sold + 1)}, {back(1), back(1)}, {{"line_id": missingID, "quantity": 1}}} {
		a.post(path, obj{"lines": lines}).refused(400)
	}
	a.post(route("orders/%d/returns", a.orderIn("confirmed")), obj{"lines": []obj{back(1)}}).refused(409)

	made := a.post(path, obj{"lines": []obj{back(sold)}}).want(201)
	made.is(obj{
		"return.status": "received", "return.restocked_units": sold,
		"order.status": "delivered", "order.refunded.amount_minor": 0, "order.line_items.0.returned_quantity": sold,
	})
	a.variantOf(line).is(obj{"stock_on_hand": stock + sold})
	a.post(path, obj{"lines": []obj{back(1)}}).refused(400)

	a.do("DELETE", fmt.Sprint(path, "/", missingID), nil).refused(404)
	for range 2 {
		a.do("DELETE", fmt.Sprint(path, "/", made.num("return.id")), nil).want(200).
			is(obj{"returns.0.status": "withdrawn", "line_items.0.returned_quantity": absent{}})
		a.variantOf(line).is(obj{"stock_on_hand": stock})
	}
}

func TestContractWithdrawalNeedsTheUnits(t *testing.T) {
	a := target(t)
	o := a.orderIn("delivered")
	line, path, spare := o.at("line_items.0"), route("orders/%d/returns", o), a.otherLocation(true)
	back := obj{"line_id": line.num("id"), "quantity": 1, "restock": true, "location_id": a.otherLocation(false)}
	a.post(path, obj{"lines": []obj{back}}).refused(409)
	back["location_id"] = spare
	made := a.post(path, obj{"lines": []obj{back}}).want(201)
	a.post(route("variants/%d/inventory", a.variantOf(line)), obj{"set": 0, "location_id": spare}).want(200)
	a.do("DELETE", fmt.Sprint(path, "/", made.num("return.id")), nil).refused(409)
}

func TestContractTimeline(t *testing.T) {
	a := target(t).signIn("manager")
	o := a.orderIn("pending")
	path := route("orders/%d/timeline", o)
	a.act("mark-paid", o).want(200)
	a.get(path).want(200).is(obj{"0.name": "order.created"})
	a.get(path + "?order=newest").want(200).is(obj{"0.kind": "action", "0.action": "order.mark_paid", "0.actor_email": "manager@example.com"})
	a.get(fmt.Sprint("orders/", missingID, "/timeline")).refused(404)
}
