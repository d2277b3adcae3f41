package sandbox_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestKnownRecordsOfAWeek(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	for path, want := range map[string]obj{
		"orders/431":                            {"status": "confirmed", "tax_inclusive": false, "tax.amount_minor": 1183},
		"orders/433":                            {"status": "confirmed", "gift_cards.0.code": "GIFT-7Q4M-2XKD-9PWT", "gift_cards.0.active": true},
		"products/1":                            {"media_count": 1},
		"products/1/media":                      {"0.id": 1, "1": absent{}},
		"customer-groups":                       {"0.code": "charity", "0.id": 2, "0.tax_exempt": true, "0.members": 0, "1.id": 3, "2.code": "wholesale"},
		"customer-groups/1/members":             {"0": "ava.carter@example.com"},
		"price-lists":                           {"0.id": 1, "0.name": "Wholesale prices", "0.group_id": 1, "0.active": true},
		"price-lists/1/prices":                  {"0.variant_id": 1, "0.amount_minor": 3200},
		"discounts/1":                           {"code": "WELCOME10", "used_count": 66},
		"notifications?status=failed":           {"0.order_number": "GC-000008", "0.channel": "email", "1": absent{}},
		"notifications?q=GC-000005&status=sent": {"0.event": "order.shipped", "2.event": "order.created"},
		"x/reviews":                             {"0.id": 2, "0.product_id": 2, "0.rating": 1, "1.rating": 5, "1.status": "pending", "2.status": "approved"},
		"x/contact/messages?q=GC-000005":        {"0.id": 1, "0.status": "new", "0.email": a.get("orders/5").str("data.email")},
		"x/contact/messages/2":                  {"status": "replied", "replies.0.sent_by": "manager@example.com"},
		"x/cart-recovery/abandonments":          {"0.id": 3, "0.cart_id": 4, "1.cart_id": 3, "1.email": absent{}, "2.cart_id": 2},
	} {
		t.Run(path, func(t *testing.T) { node{t, a.get(path).want(200).value}.is(want) })
	}
	seeded := a.get("x/reviews").time("data.0.created_at").Add(24 * time.Hour)
	equal(t, "age of the failed email", seeded.Sub(a.get("notifications?status=failed").time("data.0.created_at")), 2*time.Hour)
	for _, zone := range []string{"UTC", "Asia/Tokyo", "America/Los_Angeles"} {
		days := a.get("reports/sales?tz=" + zone).want(200).at("currencies.0.buckets").items()
		for _, day := range days[len(days)-15 : len(days)-1] {
			equal(t, "sales on "+day.str("start"), day.num("orders") > 0, true)
		}
	}
}

func TestTheGatewayHasOrderOnesMoney(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	a.put("orders/1/lines", obj{"lines": []obj{{"id": 1, "quantity": 3}}}).want(200)
	a.post("orders/1/check-payment", nil).refused(409).mentions("5400")
	a.put("orders/1/lines", obj{"lines": []obj{{"id": 1, "quantity": 2}}}).want(200)
	for _, news := range []bool{true, false} {
		a.post("orders/1/check-payment", nil).want(200).is(obj{
			"gateway.paid": true, "gateway.amount.amount_minor": 5400, "recorded": news, "order.status": "confirmed", "order.payment_status": "paid",
		})
	}
	a.get("notifications?q=GC-000001&event=order.paid").is(obj{"meta.total": 1})
	a.get("products/2").want(200).is(obj{"variants.0.stock_on_hand": 78, "variants.0.stock_reserved": 0})
	a.post("orders/1/mark-unpaid", nil).want(200)
	a.post("orders/1/cancel", nil).want(200)
	a.post("orders/1/check-payment", nil).refused(409).mentions("cancelled")
	a.act("check-payment", a.findOrder("payment_status=failed", untouched)).want(200).is(obj{"gateway.failed": true, "recorded": false})
}

func TestAGatewayFailureLeavesTheOrder(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	body := merged(buying(a.onSale(1000, 5), 2), obj{"payment_method": "card"})
	a.post("orders", body).want(201).has("order.access_token payment.client_data.client_secret")
	body["email"] = "Declined@example.com"
	a.post("orders", body).refused(500).is(obj{"error.message": "internal error", "data": absent{}})
	o := a.first("orders?email=declined@example.com")
	o.is(obj{"status": "pending", "tax.amount_minor": 165, "total.amount_minor": 2765})
	a.act("check-payment", o).refused(500)
	a.get("notifications?q=declined@").want(200).is(obj{"0.event": "order.created"})
	a.post("orders", body).refused(409).
		is(obj{"error.details.0.reason": "insufficient_stock", "error.details.0.available": 1, "error.details.0.requested": 2})
	a.get("diagnostics").want(200).is(obj{"ok": true})
}

func TestAnOrderTooLargeToAddUpIsRefused(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	oversold := a.get("products/4").want(200).at("variants.0")
	line := merged(units(oversold, 2), obj{"unit_price_minor": int64(math.MaxInt64)})
	a.post("orders", merged(buying(oversold, 2), obj{"lines": []obj{line}})).refused(400)
	a.place(buying(oversold, 2)).is(obj{"id": 501})
}

func TestSandboxOnlyRules(t *testing.T) {
	store, a := serve(t, sandbox.Config{})
	a.post("orders/433/cancel", nil).want(200).is(obj{"gift_cards.0.active": false})
	a.post(route("notifications/%d/resend", a.first("notifications?q=staff@")), nil).refused(409)
	a.post(route("notifications/%d/resend", a.first("notifications?status=failed")), nil).want(200).is(obj{"status": "sent", "error": ""})
	a.post("variants/3/inventory", obj{"set": 0}).want(200)
	a.post("x/cart-recovery/abandonments/3/send", obj{}).refused(409).mentions("bought")

	key, err := store.NewKey("orders.write", "discounts.read")
	must(t, err)
	a.as(key).get("discounts/1/orders").refused(403).mentions("orders.read")
	a.lastEntry(a.as(key).post("orders/2/mark-paid", nil).want(200)).
		is(obj{"actor_kind": "key", "actor_email": "api key: sandbox-1", "actor_label": "sandbox-1"})

	a.post("orders/5/returns", obj{"lines": []obj{{"line_id": 7, "quantity": 1}}}).want(201)
	a.do("DELETE", "fulfillments/2", nil).want(200)
	a.put("orders/5/lines", obj{"lines": []obj{{"id": 7, "quantity": 1}}}).refused(409).mentions("return")
	a.post("orders/3/refund", obj{"amount_minor": 1}).want(200)
	a.put("orders/3/lines", obj{"lines": []obj{{"id": 4, "quantity": 1}}}).refused(409).mentions("refund")
}

var moduleRoutes = []struct{ method, path, right string }{
	{"GET", "x/reviews", "reviews.read"},
	{"PATCH", "x/reviews/0", "reviews.moderate"},
	{"GET", "x/contact/messages", "contact.read"},
	{"GET", "x/contact/messages/0", "contact.read"},
	{"PATCH", "x/contact/messages/0", "contact.write"},
	{"POST", "x/contact/messages/0/reply", "contact.reply"},
	{"GET", "x/cart-recovery/abandonments", "abandonment.read"},
	{"POST", "x/cart-recovery/abandonments/0/send", "abandonment.contact"},
	{"POST", "x/cart-recovery/abandonments/0/suppress", "abandonment.suppress"},
}

func TestModulesComeAndGoWithTheirRights(t *testing.T) {
	full, with := serve(t, sandbox.Config{})
	bare, without := serve(t, sandbox.Config{WithoutModules: true})
	with.get("settings").want(200).is(obj{"modules": []string{"cart-recovery", "contact", "reviews", "sandbox", "translations"}})
	without.get("settings").want(200).is(obj{"modules": []string{"sandbox"}})
	equal(t, "routes in the document", strings.Contains(without.get("/doc").text(), "/x/"), false)
	nobody, err := full.NewKey()
	must(t, err)
	for _, rt := range moduleRoutes {
		holder, err := full.NewKey(rt.right)
		must(t, err)
		with.as(nobody).do(rt.method, rt.path, nil).refused(403).mentions(rt.right)
		status := with.as(holder).do(rt.method, rt.path, nil).status
		equal(t, fmt.Sprint(rt.path, " answers ", status), status == 200 || status == 400, true)

		without.do(rt.method, rt.path, nil).refused(404)
		equal(t, "owner holds "+rt.right, strings.Contains(without.signIn("owner").get("me").text(), rt.right), false)
		_, err = bare.NewKey(rt.right)
		equal(t, rt.right+" can be granted", err == nil, false)
	}
}
