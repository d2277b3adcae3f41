package sandbox_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
)

func (a api) act(action string, o node) response {
	if action == "ship" {
		return a.post("create-fulfillment", obj{"order_id": o.num("id")})
	}
	return a.post(route("orders/%d/"+action, o), nil)
}

func TestContractOrderStates(t *testing.T) {
	// onHand and reserved are the change for each unit of a line.
	type outcome struct {
		http             int
		status           string
		onHand, reserved int64
	}
	no := outcome{http: 409}
	actions := []string{"mark-paid", "cancel", "ship", "deliver"}
	for from, row := range map[string][]outcome{
		"pending":   {{200, "confirmed", -1, -1}, {200, "cancelled", 0, -1}, no, no},
		"confirmed": {{200, "confirmed", 0, 0}, {200, "cancelled", +1, 0}, {201, "shipped", 0, 0}, no},
		"partial":   {{200, "partial", 0, 0}, no, {201, "shipped", 0, 0}, no},
		"shipped":   {{200, "shipped", 0, 0}, no, no, {200, "delivered", 0, 0}},
		"delivered": {{200, "delivered", 0, 0}, no, no, {200, "delivered", 0, 0}},
		"cancelled": {no, {200, "cancelled", 0, 0}, no, no},
	} {
		for i, want := range row {
			action := actions[i]
			t.Run(from+"/"+action, func(t *testing.T) {
				a := target(t)
				query := "status=" + from
				if action == "mark-paid" && from != "delivered" { // few stores have a delivered order unpaid
					query += "&payment_status=pending"
				}
				o := a.findOrder(query, untouched)
				line := o.at("line_items.0")
				before := a.variantOf(line)

				r := a.act(action, o)
				switch {
				case want == no:
					r.refused(409)
					a.reload(o).same(o)
				case action == "mark-paid":
					r.want(200).is(obj{"status": want.status, "payment_status": "paid"})
					a.reload(o).same(r.at("data"))
				case want.status == from:
					r.want(200).same(o)
				default:
					r.want(want.http).is(obj{"status": want.status, "payment_status": o.str("payment_status"), "access_token": absent{}})
					a.reload(o).same(r.at("data"))
				}
				a.variantOf(line).is(obj{
					"stock_on_hand":  before.num("stock_on_hand") + want.onHand*line.num("quantity"),
					"stock_reserved": before.num("stock_reserved") + want.reserved*line.num("quantity"),
				})
			})
		}
	}
}

func TestContractMarkPaid(t *testing.T) {
	a := target(t)
	o := a.findOrder("status=pending&payment_status=failed", untouched)
	path := route("orders/%d/mark-paid", o)
	first := a.post(path, obj{"reference": "first"}).want(200)
	first.is(obj{"payment_status": "paid", "payment_reference": "first"})
	a.post(path, obj{"reference": "second"}).want(200).same(first)

	// Cancelling returns no money, and being paid outranks being cancelled.
	a.post(route("orders/%d/cancel", o), obj{"reason": "changed their mind"}).want(200).
		is(obj{"status": "cancelled", "payment_status": "paid", "refunded.amount_minor": 0, "refunds": []any{}})
	a.post(path, nil).want(200).is(obj{"status": "cancelled"})

	a.act("mark-paid", a.findOrder("payment_status=refunded", func(node) bool { return true })).refused(409)
}

func TestContractCancelRefusals(t *testing.T) {
	a := target(t)
	a.act("cancel", a.orderIn("shipped")).refused(409).mentions("already shipped")
	returned := a.findOrder("status=delivered", func(o node) bool { return o.at("returns.0.status").value == "received" })
	returned.at("returns.0").has("id order_id units restocked_units refundable.amount_minor lines.0.order_line_id lines.0.sku metadata")
	a.act("cancel", returned).refused(409).mentions("return")
}

func TestContractParcels(t *testing.T) {
	a := target(t)
	o := a.findOrder("status=confirmed", func(o node) bool { return o.num("line_items.0.quantity") >= 2 })
	id, quantity := o.num("line_items.0.id"), o.num("line_items.0.quantity")
	line := func(id, quantity int64) obj { return obj{"order_line_id": id, "quantity": quantity} }
	ship := func(lines ...obj) response {
		return a.post("create-fulfillment", obj{"order_id": o.num("id"), "lines": lines, "tracking": "1Z999AA10123456784"})
	}
	a.post("create-fulfillment", obj{}).refused(400)
	a.post("create-fulfillment", obj{"order_id": missingID}).refused(404)
	a.post("create-fulfillment", obj{"order_id": o.num("id"), "provider": unique()}).refused(404)
	ship(line(missingID, 1)).refused(400)
	ship(line(id, 1), line(id, 1)).refused(400)
	ship(line(id, 0)).refused(400)
	ship(line(id, quantity+1)).refused(400)
	a.reload(o).same(o)

	ship(line(id, 1)).want(201).is(obj{
		"status": "partial", "line_items.0.shipped_quantity": 1,
		"fulfillments.0.provider": "manual", "fulfillments.0.carrier": "ups", "fulfillments.0.status": "shipped",
		"fulfillments.0.metadata": nil, "fulfillments.0.lines.0.sku": o.str("line_items.0.sku"),
	})
	ship(line(id, quantity)).refused(400)
	a.post("create-fulfillment", obj{"order_id": o.num("id"), "carrier": "dhl", "meta": obj{"box": "2"}}).want(201).is(obj{
		"status": "shipped", "fulfillments.1.lines.0.quantity": quantity - 1,
		"fulfillments.1.carrier": "dhl", "fulfillments.1.metadata.box": "2",
	})
	a.act("deliver", o).want(200).is(obj{"fulfillments.0.status": "delivered", "fulfillments.1.status": "delivered"})
}

func TestContractOrderShape(t *testing.T) {
	o := target(t).orderIn("confirmed")
	o.has(`id number payment_provider currency subtotal.currency shipping discount payment_fee tax total refunded tax_inclusive
		email address.line1 address.city address.postal_code address.country language metadata created_at updated_at`)
	o.is(obj{"fulfillments": []any{}, "refunds": []any{}, "returns": []any{}, "access_token": absent{}})
	o.at("line_items.0").has("id sku title tax.rate_bp tax.amount_minor quantity shipped_quantity unit_price total metadata")
}

func TestContractOrderFilters(t *testing.T) {
	a := target(t)
	o := a.orderIn("delivered")
	at := url.QueryEscape(o.str("created_at"))
	number := "orders?q=" + url.QueryEscape(o.str("number"))
	for query, total := range map[string]int{
		"":            1,
		"&from=" + at: 1,
		"&to=" + at:   0,
		"&to=" + o.time("created_at").Add(48*time.Hour).Format(time.DateOnly): 1,
		"&email=" + url.QueryEscape(strings.ToUpper(o.str("email"))):          1,
		"&email=" + url.QueryEscape(o.str("email")[1:]):                       0,
		"&status=lost": 0,
	} {
		equal(t, "orders matching "+query, a.get(number+query).num("meta.total"), int64(total))
	}
	a.get("orders?q=" + url.QueryEscape(o.str("number")[1:])).is(obj{"meta.total": 0})
	a.get("orders?limit=1&q=" + url.QueryEscape(o.str("email")[1:])).has("data.0")
	a.get("orders?limit=1&q=" + url.QueryEscape(strings.ToUpper(o.str("name")))).has("data.0")
	a.get("orders?from=yesterday").refused(400)
	newest := a.get("orders?limit=2").want(200)
	equal(t, "newest first", newest.num("0.id") > newest.num("1.id"), true)
}

func TestContractCustomers(t *testing.T) {
	a := target(t)
	email := a.findOrder("payment_status=paid", func(o node) bool { return o.minor("refunded") > 0 }).str("email")
	orders := a.get("orders?limit=200&sort=created_at&email=" + url.QueryEscape(email)).want(200).items()
	var placed, spent int64
	for _, o := range orders {
		if o.str("status") != "cancelled" {
			placed++
		}
		if o.str("payment_status") == "paid" {
			spent += o.minor("total") - o.minor("refunded")
		}
	}
	newest := orders[len(orders)-1]
	c := a.get("customers?q=" + url.QueryEscape(strings.ToUpper(email))).want(200).at("0")
	c.is(obj{"email": strings.ToLower(email), "orders": placed, "spent.amount_minor": spent, "address": newest.at("address").value})
	equal(t, "first order", c.time("first_order_at").Equal(orders[0].time("created_at")), true)
	equal(t, "last order", c.time("last_order_at").Equal(newest.time("created_at")), true)

	latest := a.get("customers?limit=2").want(200)
	equal(t, "latest first", latest.time("0.last_order_at").Before(latest.time("1.last_order_at")), false)
	best := a.get("customers?limit=1&sort=spent&order=desc").minor("data.0.spent")
	equal(t, fmt.Sprint("top spender's ", best, " covers ", spent), best >= spent, true)
}
