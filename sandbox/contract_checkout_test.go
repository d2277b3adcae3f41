package sandbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// onSale returns the variant of a new, active product.
func (a api) onSale(price, stock int) node {
	return a.post("products", obj{"title": unique(), "status": "active", "price_minor": price, "stock": stock}).want(201).at("variants.0")
}

func units(v node, quantity int) obj { return obj{"variant_id": v.num("id"), "quantity": quantity} }

// buying is a new customer's order, paid on delivery.
func buying(v node, quantity int) obj {
	return obj{
		"email": unique() + "@example.com", "lines": []obj{units(v, quantity)},
		"address": obj{"line1": "1 Road", "city": "Austin", "state": "TX", "postal_code": "78701", "country": "US"},
	}
}

func (a api) place(body obj) node {
	a.t.Helper()
	return a.post("orders", body).want(201).at("order")
}

func (a api) newDiscount(terms obj) node {
	return a.post("discounts", merged(obj{"title": "Offer", "code": unique()}, terms)).want(201)
}

func (a api) gateway() string {
	return a.provider("payment_methods", "gateway that checks payments", func(p node) bool {
		return p.at("checks_payments").value == true && !notSetUp(p)
	})
}

func TestContractPlaceOrder(t *testing.T) {
	a := target(t)
	v, email := a.onSale(1000, 5), unique()+"@example.com"
	made := a.post("orders", merged(buying(v, 1), obj{"email": strings.ToUpper(email), "lines": []obj{units(v, 1), units(v, 2)}})).want(201)
	made.is(obj{"payment.kind": "none", "payment.provider": "cod"})
	o := made.at("order")
	o.is(obj{"status": "confirmed", "payment_status": "pending", "email": email, "subtotal.amount_minor": 3000, "line_items.1": absent{}})
	o.has("access_token")
	total := 3000 + o.minor("shipping") + o.minor("payment_fee")
	if o.at("tax_inclusive").value == false {
		total += o.minor("tax")
	}
	a.reload(o).is(obj{"total.amount_minor": total, "access_token": absent{}})
	a.variantOf(o.at("line_items.0")).is(obj{"stock_on_hand": 2, "stock_reserved": 0})

	free := merged(buying(v, 1), obj{"lines": []obj{merged(units(v, 1), obj{"unit_price_minor": 0})}})
	a.place(free).is(obj{"subtotal.amount_minor": 0})
	a.signIn("staff").post("orders", free).refused(403).mentions("pricing.write")
}

func TestContractPlaceOrderRefusals(t *testing.T) {
	a := target(t)
	v, draft := a.onSale(1000, 2), a.newProduct(5).at("variants.0")
	a.post(route("variants/%d/inventory", v), obj{"set": 2, "location_id": a.otherLocation(true)}).want(200)
	for status, changes := range map[int][]obj{
		400: {
			{"email": "nobody"}, {"address": obj{}}, {"lines": []obj{}}, {"lines": []obj{units(v, 0)}}, {"metadata": obj{"notes": "x"}},
			{"lines": []obj{units(v, 1), merged(units(v, 1), obj{"unit_price_minor": 5})}},
		},
		404: {{"payment_method": unique()}, {"discount_code": unique()}, {"lines": []obj{{"variant_id": missingID, "quantity": 1}}}},
		409: {{"shipping_rate_id": missingID}, {"lines": []obj{units(v, 1), units(draft, 1)}}, {"lines": []obj{units(v, 3)}}}, // never split
	} {
		for _, change := range changes {
			a.post("orders", merged(buying(v, 1), change)).refused(status)
		}
	}
	first, second := a.place(buying(v, 2)), a.place(buying(v, 2))
	equal(t, "taken from two locations", first.num("line_items.0.location_id") != second.num("line_items.0.location_id"), true)
}

func TestContractGatewayOrder(t *testing.T) {
	a := target(t)
	v := a.onSale(1000, 5)
	o := a.place(merged(buying(v, 2), obj{"payment_method": a.gateway()}))
	o.is(obj{"status": "pending"})
	a.variantOf(o.at("line_items.0")).is(obj{"stock_on_hand": 5, "stock_reserved": 2})
	a.act("check-payment", o).want(200).is(obj{"provider": a.gateway(), "gateway.paid": false, "recorded": false, "order.status": "pending"})
	a.act("check-payment", a.place(buying(v, 1))).refused(409)
}

func TestContractDiscountCodes(t *testing.T) {
	a := target(t)
	covered, other := a.onSale(1000, 50), a.onSale(3000, 50)
	with := func(d node, lines ...obj) obj {
		return merged(buying(covered, 1), obj{"discount_code": strings.ToUpper(d.str("code")), "lines": lines})
	}
	half := obj{"kind": "percentage", "value_bp": 5000}
	for _, terms := range []obj{
		{"active": false}, {"starts_at": "2099-01-01T00:00:00Z"}, {"ends_at": "2020-01-01T00:00:00Z"}, {"min_subtotal_minor": 1001},
		{"scope": "products", "target_ids": []int64{other.num("product_id")}},
	} {
		a.post("orders", with(a.newDiscount(merged(half, terms)), units(covered, 1))).refused(400)
	}
	once := with(a.newDiscount(merged(half, obj{"once_per_email": true})), units(covered, 1))
	a.place(once)
	a.post("orders", once).refused(400)
	a.place(with(a.newDiscount(obj{"kind": "free_shipping"}), units(covered, 1))).is(obj{"shipping.amount_minor": 0})

	shelf := a.post("collections", obj{"title": unique()}).want(201)
	a.put(route("collections/%d/products", shelf), obj{"product_ids": []int64{covered.num("product_id")}}).want(204)
	d := a.newDiscount(merged(half, obj{"scope": "collections", "target_ids": []int64{shelf.num("id")}, "min_subtotal_minor": 4000, "usage_limit": 2}))
	both := with(d, units(covered, 1), units(other, 1))
	kept, dropped := a.place(both), a.place(both)
	kept.is(obj{"discount.amount_minor": 500, "discounts.0.discount_id": d.num("id")})
	a.act("cancel", dropped).want(200)
	a.post("orders", both).refused(400) // a cancelled order gives no use back
	a.get(route("discounts/%d", d)).want(200).
		is(obj{"used_count": 2, "redeemed_orders": 1, "redeemed_total.amount_minor": 500, "redeemed_other_currency_orders": 0})
	a.get(route("discounts/%d/orders", d)).want(200).is(obj{
		"0.status": "cancelled", "1.number": kept.str("number"), "1.amount.amount_minor": 500, "1.order_total": kept.at("total").value, "2": absent{},
	})
	a.get(fmt.Sprint("discounts/", missingID, "/orders")).refused(404)

	// Only the line that the discount covered is worth less when it comes back.
	a.act("ship", kept).want(201)
	for i, price := range []int64{500, 3000} {
		line := kept.at("line_items").items()[i]
		if kept.at("tax_inclusive").value == false {
			price += line.minor("tax")
		}
		a.post(route("orders/%d/returns", kept), obj{"lines": []obj{{"line_id": line.num("id"), "quantity": 1}}}).want(201).
			is(obj{"return.refundable.amount_minor": price})
	}
}

func TestContractNotifications(t *testing.T) {
	a := target(t)
	o := a.place(buying(a.onSale(1000, 1), 1))
	a.patch(route("orders/%d", o), obj{"email": unique() + "@example.com"}).want(200)
	a.post(route("orders/%d/cancel", o), obj{"reason": "Out of stock"}).want(200)
	emails := a.awaitEmails(o, 2)
	equal(t, "events", emails.each("event"), "[order.cancelled order.created]")
	emails.is(obj{"0.data.reason": "Out of stock"})
	emails.at("0").has("language backend status error created_at")
	a.post(route("notifications/%d/resend", emails.at("1")), nil).want(200).
		is(obj{"to": o.str("email"), "resend_of": emails.num("1.id"), "order_number": o.str("number")})
	a.get("notifications?event=order.created&q=" + o.str("email")[1:]).is(obj{"meta.total": 2})
	a.get("notifications?status=lost").refused(400)
	a.post(fmt.Sprint("notifications/", missingID, "/resend"), nil).refused(404)
}

// awaitEmails waits, because the engine sends its messages after it has answered.
func (a api) awaitEmails(o node, count int) node {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		emails := a.get("notifications?channel=email&q=" + o.str("number")).want(200)
		if len(emails.items()) >= count || time.Now().After(deadline) {
			return emails
		}
	}
}
