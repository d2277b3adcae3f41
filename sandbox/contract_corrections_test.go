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
	a.act("mark-unpaid", o).refused(409)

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
	a.patch(path, obj{"tracking": "1Z999AA10123456784"}).want(200).is(obj{"carrier": "ups"})
	a.reload(o).is(obj{"status": "shipped", "fulfillments.0.tracking": "1Z999AA10123456784"})
}
