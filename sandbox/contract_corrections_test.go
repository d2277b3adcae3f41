package sandbox_test

import (
	"fmt"
	"testing"
)

func TestContractPatchOrder(t *testing.T) {
	a := target(t)
	o := a.orderIn("confirmed")
	path := route("orders/%d", o)
	for _, bad := range []obj{{}, {"email": " "}, {"address": obj{"line1": "1 Road"}}, {"payment_provider": unique()}, {"metadata": obj{"notes": 1}}} {
		a.patch(path, bad).refused(400)
	}
	address := obj{"line1": "1 Road", "line2": "Flat 2", "city": "Leeds", "postal_code": "LS1 1AA", "country": "GB"}
	a.patch(path, obj{"address": address, "metadata": obj{"kept": false}}).want(200).is(obj{"address": address, "email": o.str("email")})
	note := obj{"notes": "Call first"}
	a.patch(path, obj{"metadata": note}).want(200).is(obj{"metadata": note})

	dead := route("orders/%d", a.orderIn("cancelled"))
	a.patch(dead, obj{"name": "Ava"}).refused(409)
	a.patch(dead, obj{"metadata": note}).want(200).is(obj{"metadata": note})
}

func TestContractMarkUnpaid(t *testing.T) {
	a := target(t)
	o := a.orderIn("pending")
	a.post(route("orders/%d/mark-paid", o), obj{"reference": "slip"}).want(200)
	stock := a.variantOf(o.at("line_items.0"))
	for range 2 {
		a.act("mark-unpaid", o).want(200).is(obj{"status": "confirmed", "payment_status": "pending", "payment_reference": absent{}})
	}
	a.variantOf(o.at("line_items.0")).same(stock)
	a.act("mark-paid", o).want(200)
	a.act("cancel", o).want(200)
	a.act("mark-unpaid", o).want(200).is(obj{"status": "cancelled", "payment_status": "pending"})

	o = a.findOrder("status=pending&payment_status=failed", untouched)
	a.act("mark-unpaid", o).want(200).is(obj{"status": "pending", "payment_status": "pending"})
	a.lastEntry(o).is(obj{"name": absent{}})

	o = a.refundableOrder()
	a.post(route("orders/%d/refund", o), obj{"amount_minor": 1}).want(200)
	a.act("mark-unpaid", o).refused(409)
	a.patch(route("orders/%d", o), obj{"payment_provider": "cod"}).refused(409)
}

func TestContractPatchFulfillment(t *testing.T) {
	a := target(t)
	o := a.orderIn("shipped")
	path := route("fulfillments/%d", o.at("fulfillments.0"))
	a.patch(path, obj{}).refused(400)
	a.patch(path, obj{"carrier": unique()}).refused(400)
	a.patch(fmt.Sprint("fulfillments/", missingID), obj{"tracking": "A1"}).refused(404)
	a.patch(path, obj{"tracking": " A1 ", "carrier": "dhl"}).want(200).is(obj{"tracking": "A1", "carrier": "dhl"})
	a.patch(path, obj{"tracking": "1Z999AA10123456784"}).want(200).is(obj{"carrier": "ups", "lines": nil})
	a.reload(o).is(obj{"status": "shipped", "fulfillments.0.tracking": "1Z999AA10123456784"})
	a.reload(o).has("fulfillments.0.lines.0")
}

func (a api) lastEntry(o node) node {
	return a.get(route("orders/%d/timeline?order=newest", o)).want(200).at("0")
}

func TestContractOnlyANoteIsQuiet(t *testing.T) {
	a := target(t)
	o := a.orderIn("confirmed")
	path := route("orders/%d", o)
	a.patch(path, obj{"metadata": obj{"notes": "First", "gift": obj{"a": 1, "b": 2}}}).want(200)
	a.lastEntry(o).is(obj{"action": "order.update", "name": "order.edited"})
	a.patch(path, `{"metadata":{"notes":"Second","gift":{"b":2,"a":1}}}`).want(200)
	a.lastEntry(o).is(obj{"action": "order.note", "name": absent{}, "before.notes": "First", "after.notes": "Second"})
	a.patch(path, obj{"metadata": obj{"notes": "Third"}}).want(200)
	a.lastEntry(o).is(obj{"action": "order.update"})
}

func TestContractDeleteFulfillment(t *testing.T) {
	a := target(t)
	v := a.onSale(1000, 5)
	o := a.place(buying(v, 2))
	remove := func(parcel node) response { return a.do("DELETE", route("fulfillments/%d", parcel), nil) }
	a.post("create-fulfillment", obj{"order_id": o.num("id"), "lines": []obj{{"order_line_id": o.num("line_items.0.id"), "quantity": 1}}}).want(201)
	parcels := a.act("ship", o).want(201).at("fulfillments").items()
	remove(parcels[0]).want(200).is(obj{"status": "partial", "line_items.0.shipped_quantity": 1})
	remove(parcels[1]).want(200).is(obj{"status": "confirmed", "line_items.0.shipped_quantity": 0, "fulfillments": []obj{}})
	remove(parcels[1]).refused(404)
	a.variantOf(o.at("line_items.0")).is(obj{"stock_on_hand": 3})
	a.act("ship", o).want(201)
	remove(a.act("deliver", o).want(200).at("fulfillments.0")).refused(409)
}

// provider returns the code of the first provider in a list of the settings that fits.
func (a api) provider(list, what string, fits func(node) bool) string {
	for _, p := range a.get("settings").want(200).at(list).items() {
		if fits(p) {
			return p.str("code")
		}
	}
	a.lacks(what)
	return ""
}

func notSetUp(p node) bool { return p.at("configured").value == false }

func TestContractProviderNotSetUp(t *testing.T) {
	a := target(t)
	code := a.provider("fulfillment_providers", "carrier that is not set up", notSetUp)
	a.post("create-fulfillment", obj{"order_id": a.orderIn("confirmed").num("id"), "provider": code}).refused(409)
	code = a.provider("payment_methods", "payment method that is not set up", notSetUp)
	a.post("orders", merged(buying(a.onSale(1000, 1), 1), obj{"payment_method": code})).refused(404)
}
