package sandbox_test

import (
	"fmt"
	"strings"
	"testing"
)

// otherLocation returns the id of a location that is not the default.
func (a api) otherLocation(active bool) int64 {
	for _, l := range a.get("locations").want(200).items() {
		if l.at("is_default").value == false && l.at("active").value == active {
			return l.num("id")
		}
	}
	a.lacks("fitting second location")
	return 0
}

func TestContractTransferAndLedger(t *testing.T) {
	a := target(t)
	v := a.newProduct(10).at("variants.0")
	ledger, spare := route("variants/%d/movements", v), a.otherLocation(true)
	home := a.get(ledger).want(200).num("0.location_id")
	move := func(to, units int64) response {
		return a.post(route("variants/%d/stock/transfer", v), obj{"from_location_id": home, "to_location_id": to, "quantity": units})
	}
	move(home, 1).refused(400)
	move(spare, 0).refused(400)
	move(missingID, 1).refused(404)
	move(spare, 11).refused(409)
	move(a.otherLocation(false), 1).refused(409)
	move(spare, 4).want(200).is(obj{"stock_on_hand": 10})

	held := map[int64]int64{}
	for _, at := range a.get(route("variants/%d/stock", v)).want(200).items() {
		held[at.num("location_id")] = at.num("on_hand")
	}
	equal(t, "units here and there", [2]int64{held[home], held[spare]}, [2]int64{6, 4})

	a.post(route("variants/%d/inventory", v), obj{"set": 6, "reason": "Count"}).want(200)
	a.get(ledger).want(200).is(obj{
		"0.kind": "stock_take", "0.on_hand_delta": 0, "0.reason": "Count", "1.kind": "transfer_in", "1.on_hand_after": 4,
		"2.kind": "transfer_out", "2.on_hand_delta": -4, "3.kind": "opening", "4": absent{},
	})
	a.get(ledger + "?kind=opening").is(obj{"meta.total": 1})
	a.get(ledger + "?to=2000-01-01").is(obj{"data": []obj{}})
	a.get(ledger + "?kind=theft").refused(400)
}

func TestContractLedgerNamesTheOrder(t *testing.T) {
	a := target(t)
	o := a.orderIn("pending")
	line := o.at("line_items.0")
	a.act("cancel", o).want(200)
	a.get(route("variants/%d/movements", a.variantOf(line)) + route("?order_id=%d", o)).want(200).
		is(obj{"0.kind": "release", "0.reserved_delta": -line.num("quantity"), "0.order_number": o.str("number"), "1.kind": "reserve"})
}

func TestContractCountSheet(t *testing.T) {
	a := target(t)
	v, spare := a.newProduct(0).at("variants.0"), a.otherLocation(true)
	sheet := fmt.Sprint("locations/", spare, "/stock?limit=200")
	listed := func(query string) bool {
		return strings.Contains(a.get(sheet+query).want(200).each("sku"), v.str("sku"))
	}
	equal(t, "listed before it is stocked there", listed("&nonzero=false"), false)
	a.post(route("variants/%d/inventory", v), obj{"set": 1000000, "location_id": spare}).want(200)
	a.get(sheet).want(200).is(obj{"0.id": v.num("id"), "0.at_location.on_hand": 1000000, "0.at_location.location_id": spare})
	a.post(route("variants/%d/inventory", v), obj{"set": 0, "location_id": spare}).want(200)
	equal(t, "listed at zero", listed(""), false)
	equal(t, "listed with the zeros", listed("&nonzero=false"), true)
	a.get(fmt.Sprint("locations/", missingID, "/stock")).refused(404)
}
