package week

import (
	"net/url"
	"slices"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	caller = "nora.quinn@example.com"
	// Orders to this address have no tax on top, which would bar a change to their lines.
	address = `{"line1":"1 High St","city":"Bath","postal_code":"BA1 1AA","country":"GB"}`
)

// briefing also sends again the message that it reports as failed.
func (w *week) briefing(t *testing.T) {
	got := w.call(t, "daily_briefing", `{}`)
	var err error
	w.today, err = time.ParseInLocation(time.DateOnly, got.Get("today").Text(), w.zone)
	kit.Check(t, err)
	kit.Equal(t, "the zone", got.Get("time_zone").Text(), w.zone.String())

	toShip, unpaid := 0, 0
	for _, status := range []string{"pending", "confirmed", "partial", "shipped", "delivered"} {
		for _, payment := range []string{"pending", "failed"} {
			unpaid += len(w.store(t, "/orders?limit=200&status="+status+"&payment_status="+payment).Items())
		}
		if status == "confirmed" || status == "partial" {
			toShip += len(w.store(t, "/orders?limit=200&status="+status).Items())
		}
	}
	low := len(w.store(t, "/inventory/low-stock?threshold=5&limit=200").Items())
	sold := w.store(t, "/reports/sales?"+between(w.midnight(-1), w.midnight(0))).Get("currencies.0.totals.orders")
	got.Want(t, jsonf(`{"to_ship":{"count":%d},"awaiting_payment":{"count":%d},"low_stock":{"count":%d},"yesterday":{"orders":%s}}`, toShip, unpaid, low, sold))

	failed := row(t, got.Get("failed_messages"), "number", "GC-000008")
	w.call(t, "resend_message", jsonf(`{"number":%s,"message_id":%s}`, failed.Get("number"), failed.Get("message_id")))
	w.store(t, "/notifications?q=GC-000008").Get("0").Want(t, jsonf(`{"status":"sent","resend_of":%s}`, failed.Get("message_id")))
}

func (w *week) whereIsMyOrder(t *testing.T) {
	stored := w.storedOrder(t, "GC-000005")
	w.call(t, "find_order", `{"number":"GC-000005"}`).Want(t, jsonf(`{"orders":[{"status":"shipped","parcels":[{"tracking":%s}],"link":"%s/dash/orders/%s"}]}`,
		stored.Get("fulfillments.0.tracking"), panel, stored.Get("id")))
	latest := w.call(t, "find_order", `{"email":"ava.carter@example.com"}`).Get("orders.0.number")
	kit.Equal(t, "her latest order", latest, w.store(t, "/orders?email=ava.carter@example.com").Get("0.number"))
}

func (w *week) customerHistory(t *testing.T) {
	stored := w.store(t, "/customers?q=ava.carter@example.com").Get("0")
	w.call(t, "get_customer", `{"customer":"ava.carter@example.com","with_groups":true}`).
		Want(t, jsonf(`{"orders":%s,"first_order_at":%s,"groups":["Wholesale"]}`, stored.Get("orders"), stored.Get("first_order_at")))
}

func (w *week) groups(t *testing.T) {
	w.call(t, "update_group", `{"group":"Wholesale","add":["hiro.reyes@example.com"],"remove":["ava.carter@example.com"]}`)
	w.store(t, "/customer-groups/1/members").Want(t, `["hiro.reyes@example.com"]`)
}

func (w *week) phoneOrder(t *testing.T) {
	got := w.call(t, "take_order", jsonf(`{"email":%q,"name":"Nora Quinn","address":%s,"lines":[{"sku":"TOTE-001","quantity":2},{"sku":"MUG-001","quantity":1}]}`, caller, address))
	w.order = got.Get("number").Text()
	stored := w.storedOrder(t, w.order)
	stored.Want(t, jsonf(`{"email":%q,"status":"confirmed","total":{"amount_minor":11000},"line_items":[{"sku":"TOTE-001","quantity":2},{"sku":"MUG-001","quantity":1}]}`, caller))
	kit.Equal(t, "the link", got.Get("link").Text(), panel+"/dash/orders/"+stored.Get("id").Text())
}

func (w *week) changeLines(t *testing.T) {
	w.call(t, "edit_order_lines", jsonf(`{"number":%q,"lines":[{"sku":"MUG-001","quantity":0},{"sku":"MARK-001","quantity":1}]}`, w.order))
	w.storedOrder(t, w.order).Want(t, `{"total":{"amount_minor":9800},"line_items":[{"sku":"TOTE-001","quantity":2},{"sku":"MARK-001","quantity":1}]}`)
}

func (w *week) checkPayment(t *testing.T) {
	w.call(t, "check_payment", `{"number":"GC-000001"}`).Want(t, `{"gateway_says":"paid"}`)
	w.storedOrder(t, "GC-000001").Want(t, `{"status":"confirmed","payment_status":"paid"}`)
}

func (w *week) cancelUnpaid(t *testing.T) {
	weekAgo := url.QueryEscape(time.Now().Add(-7 * 24 * time.Hour).Format(time.RFC3339))
	old := w.store(t, "/orders?status=pending&to="+weekAgo).Column("number")
	pending := w.store(t, "/orders?status=pending").Column("number")
	if len(old) == 0 || len(old) == len(pending) {
		t.Fatalf("the shop needs old and new pending orders, and has %v of %v", old, pending)
	}
	w.call(t, "cancel_unpaid_orders", `{}`).Want(t, jsonf(`{"cancelled":%d}`, len(old)))
	for _, number := range pending {
		kit.Equal(t, number+" is cancelled", w.storedOrder(t, number).Get("status").Text() == "cancelled", slices.Contains(old, number))
	}
}

func (w *week) takeBackParcel(t *testing.T) {
	w.call(t, "take_back_parcel", `{"number":"GC-000004"}`)
	w.storedOrder(t, "GC-000004").Want(t, `{"status":"confirmed","fulfillments":[]}`)
}

func (w *week) numbers(t *testing.T) {
	got := w.call(t, "compare_sales", `{"period":"this_week"}`)
	monday := -(int(w.today.Weekday()) + 6) % 7
	got.Get("period").Want(t, jsonf(`{"first_day":%q,"last_day":%q,"time_zone":%q}`, w.day(monday), w.day(monday+6), w.zone))
	days := "?" + between(w.midnight(monday), w.midnight(monday+7))
	kit.Equal(t, "this week's orders", got.Get("sales.orders"), w.store(t, "/reports/sales"+days).Get("currencies.0.totals.orders"))
	kit.Equal(t, "the best seller", got.Get("best_sellers.0.title"), w.store(t, "/reports/top-products"+days).Get("0.title"))
	before := "?" + between(w.midnight(monday-7), got.Get("before.until").Text())
	kit.Equal(t, "last week's orders", got.Get("before.orders"), w.store(t, "/reports/sales"+before).Get("currencies.0.totals.orders"))
	// The orders by phone are cash on delivery.
	row(t, got.Get("payouts"), "method", "cod")
}

func (w *week) reviews(t *testing.T) {
	waiting := w.call(t, "list_reviews", `{}`).Get("reviews")
	good, bad := row(t, waiting, "stars", "5").Get("id"), row(t, waiting, "stars", "1").Get("id")
	w.call(t, "moderate_reviews", jsonf(`{"reviews":[{"id":%s,"status":"approved","reply":"Thank you."},{"id":%s,"status":"rejected"}]}`, good, bad))
	stored := w.store(t, "/x/reviews")
	row(t, stored, "id", good.Text()).Want(t, `{"status":"approved","reply":"Thank you."}`)
	row(t, stored, "id", bad.Text()).Want(t, `{"status":"rejected"}`)
}

func (w *week) contactMessages(t *testing.T) {
	id := w.call(t, "list_contact_messages", `{}`).Get("messages.0.id")
	w.call(t, "answer_contact_message", jsonf(`{"id":%s,"reply":"It is on its way."}`, id))
	w.store(t, "/x/contact/messages/"+id.Text()).Want(t, `{"status":"replied","replies":[{"body":"It is on its way."}]}`)
}

func (w *week) abandonedCarts(t *testing.T) {
	carts := w.call(t, "list_carts_to_recover", `{}`).Get("carts")
	remind, stop := carts.Get("0.id"), carts.Get("1.id")
	w.call(t, "follow_up_carts", jsonf(`{"remind":[%s],"stop":[%s],"stop_reason":"requested_no_contact"}`, remind, stop))
	stored := w.store(t, "/x/cart-recovery/abandonments")
	row(t, stored, "id", remind.Text()).Want(t, `{"status":"contacted","messages_sent":1}`)
	row(t, stored, "id", stop.Text()).Want(t, `{"status":"suppressed","messages_sent":0}`)
}
