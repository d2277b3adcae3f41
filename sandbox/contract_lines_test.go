package sandbox_test

import "testing"

func resized(line node, quantity int) obj { return obj{"id": line.num("id"), "quantity": quantity} }

func (a api) edit(o node, lines ...obj) response {
	return a.put(route("orders/%d/lines", o), obj{"lines": lines})
}

func TestContractEditLines(t *testing.T) {
	for status, stock := range map[string]obj{
		"confirmed": {"stock_on_hand": 6, "stock_reserved": 0},
		"pending":   {"stock_on_hand": 10, "stock_reserved": 4},
	} {
		t.Run(status, func(t *testing.T) {
			a := target(t)
			kept, dropped := a.onSale(1000, 10), a.onSale(500, 10)
			body := merged(buying(kept, 2), obj{"lines": []obj{units(kept, 2), units(dropped, 1)}})
			if status == "pending" {
				body["payment_method"] = a.gateway()
			}
			o := a.place(body)
			a.patch(route("variants/%d", kept), obj{"price_minor": 1100}).want(200)
			done := a.edit(o, resized(o.at("line_items.0"), 3), units(kept, 1)).want(200)
			done.at("order").is(obj{
				"subtotal.amount_minor": 4100, "line_items.1.unit_price.amount_minor": 1100, "line_items.1.tax.amount_minor": 0, "status": status,
			})
			done.at("changed").is(obj{
				"lines_added": []string{kept.str("sku")}, "lines_removed": []string{dropped.str("sku")},
				"lines_changed": []string{kept.str("sku") + ": 2 to 3"}, "total_before": o.at("total").value,
				"balance_minor": done.minor("order.total") - o.minor("total"),
			})
			a.variantOf(o.at("line_items.0")).is(stock)
			a.variantOf(o.at("line_items.1")).is(obj{"stock_on_hand": 10, "available": 10})
			a.lastEntry(o).is(obj{"name": "order.edited", "change.lines_added.0": kept.str("sku")})
		})
	}
}

func TestContractAnEditDropsTheTax(t *testing.T) {
	a := target(t)
	o := a.findOrder("status=confirmed", func(o node) bool {
		return o.at("tax_inclusive").value == false && o.minor("tax") > 0 && o.minor("discount") == 0 && untouched(o)
	})
	var same []obj
	for _, line := range o.at("line_items").items() {
		same = append(same, resized(line, int(line.num("quantity"))))
	}
	a.edit(o, same...).want(200).is(obj{"changed.lines_changed": nil})
	a.reload(o).is(obj{"tax": o.at("tax").value, "total.amount_minor": o.minor("total") - o.minor("tax")})
}

func TestContractEditRefusals(t *testing.T) {
	a := target(t)
	v := a.onSale(1000, 3)
	o := a.reload(a.place(buying(v, 2)))
	line := o.at("line_items.0")
	for _, lines := range [][]obj{
		{}, {{"id": line.num("id")}}, {resized(line, -1)}, {{"quantity": 1}}, {{"id": missingID, "quantity": 1}}, {resized(line, 1), resized(line, 1)},
	} {
		a.edit(o, lines...).refused(400)
	}
	a.edit(o, obj{"variant_id": missingID, "quantity": 1}).refused(404)
	a.edit(o, units(a.newProduct(5).at("variants.0"), 1)).refused(409)
	a.edit(o, resized(line, 4)).refused(500)
	a.edit(o, resized(line, 1), units(a.onSale(1, 0), 1)).refused(500)
	a.reload(o).same(o)
	a.variantOf(line).is(obj{"stock_on_hand": 1})
	a.act("ship", o).want(201)
	a.edit(o, resized(line, 1)).refused(409)
}

func TestContractAnEditRetakesTheDiscount(t *testing.T) {
	a := target(t)
	v := a.onSale(1000, 50)
	ordered := func(terms obj) node {
		return a.place(merged(buying(v, 3), obj{"discount_code": a.newDiscount(terms).str("code")}))
	}
	o := ordered(obj{"kind": "percentage", "value_bp": 1000, "min_subtotal_minor": 2000})
	a.edit(o, resized(o.at("line_items.0"), 5)).want(200).is(obj{"order.discount.amount_minor": 500, "order.discounts.0.amount_minor": 500})
	equal(t, "refused below the minimum", a.edit(o, resized(o.at("line_items.0"), 1)).status/100, 4)
	o = ordered(obj{"kind": "fixed", "value_minor": 1500})
	for _, step := range []struct{ quantity, off int }{{5, 1500}, {1, 1000}} {
		a.edit(o, resized(o.at("line_items.0"), step.quantity)).want(200).is(obj{"order.discount.amount_minor": step.off})
	}
}
