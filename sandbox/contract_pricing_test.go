package sandbox_test

import (
	"fmt"
	"strings"
	"testing"
)

func (a api) newGroup(extra obj) node {
	return a.post("customer-groups", merged(obj{"code": unique(), "name": "Trade"}, extra)).want(201)
}

// listedIn returns a record as the list at path has it.
func (a api) listedIn(path string, record node) node {
	a.t.Helper()
	for _, item := range a.get(path).want(200).items() {
		if item.num("id") == record.num("id") {
			return item
		}
	}
	a.t.Fatalf("%s lacks %s", path, record.text())
	return node{}
}

func TestContractGroups(t *testing.T) {
	a := target(t)
	code := unique()
	g := a.newGroup(obj{"code": strings.ToUpper(code)})
	g.is(obj{"code": code, "members": 0, "tax_exempt": false})
	a.post("customer-groups", obj{"code": code, "name": "Again"}).refused(409)
	a.post("customer-groups", obj{"code": unique(), "name": " "}).refused(400)
	a.post("customer-groups", obj{"code": "a b", "name": "Spaced"}).refused(400)

	members, nowhere := route("customer-groups/%d/members", g), fmt.Sprint("customer-groups/", missingID, "/members")
	for _, email := range []string{" B@Example.com", "a@example.com", "b@example.com"} {
		a.post(members, obj{"email": email}).want(204)
	}
	a.post(members, obj{"email": "nobody"}).refused(400)
	a.get(members).is(obj{"data": []string{"a@example.com", "b@example.com"}, "meta.total": 2})
	for _, path := range []string{members, members, nowhere} {
		a.do("DELETE", path, obj{"email": "A@example.com"}).want(204)
	}
	a.get("customer-groups").is(obj{"meta": absent{}})
	a.listedIn("customer-groups", g).is(obj{"members": 1})
	a.get(nowhere).is(obj{"meta.total": 0})
	a.post(nowhere, obj{"email": "a@example.com"}).refused(500)
}

func TestContractJoiningEndsTax(t *testing.T) {
	a := target(t)
	body, manager := buying(a.onSale(1000, 2), 1), a.signIn("manager")
	if a.place(body).minor("tax") == 0 {
		a.lacks("tax in Texas")
	}
	manager.post("customer-groups", obj{"code": unique(), "name": "Exempt", "tax_exempt": true}).refused(403).mentions("taxes.write")
	g := a.newGroup(obj{"tax_exempt": true})
	manager.post(route("customer-groups/%d/members", g), obj{"email": body["email"]}).want(204)
	a.place(body).is(obj{"tax.amount_minor": 0, "tax_exemption.group_code": g.str("code")})
}

func TestContractPriceLists(t *testing.T) {
	a := target(t)
	g, v := a.newGroup(nil), a.onSale(1000, 0).num("id")
	good := obj{"name": unique(), "group_id": g.num("id"), "ends_at": "2099-01-01T00:00:00Z"}
	for _, bad := range []obj{{"name": " "}, {"group_id": missingID}, {"starts_at": "2099-01-01T00:00:00Z"}} {
		a.post("price-lists", merged(good, bad)).refused(400)
	}
	l := a.post("price-lists", good).want(201)
	l.is(obj{"active": true, "priority": 0, "prices": 0, "group_code": g.str("code")})
	path := route("price-lists/%d", l)
	a.patch(path, obj{}).want(200).same(l)

	prices := path + "/prices"
	a.put(prices, obj{"variant_id": v, "amount_minor": -1}).refused(400)
	a.put(prices, obj{"variant_id": missingID, "amount_minor": 1}).refused(400)
	a.put(prices, obj{"variant_id": v, "amount_minor": 700, "min_quantity": 10}).want(200)
	a.put(prices, obj{"variant_id": v, "amount_minor": 900}).want(200)
	a.put(prices, obj{"variant_id": v}).want(200).is(obj{"variant_id": v, "min_quantity": 1, "amount_minor": 0})
	equal(t, "amounts", a.get(prices).want(200).each("amount_minor"), "[0 700]")
	a.do("DELETE", prices, nil).refused(400)
	for range 2 {
		a.do("DELETE", fmt.Sprint(prices, "?variant_id=", v), nil).want(204)
	}
	a.patch(path, obj{"group_id": nil, "ends_at": nil}).want(200).has("ends_at")
	a.get("price-lists").is(obj{"meta": absent{}})
	a.listedIn("price-lists", l).is(obj{"prices": 1, "group_id": absent{}, "group_code": absent{}})
}

func TestContractWhichPriceApplies(t *testing.T) {
	a := target(t)
	g, v, member := a.newGroup(nil), a.onSale(1000, 100), unique()+"@example.com"
	a.post(route("customer-groups/%d/members", g), obj{"email": member}).want(204)
	offer := func(list obj, from, amount int) {
		l := a.post("price-lists", merged(obj{"name": unique()}, list)).want(201)
		a.put(route("price-lists/%d/prices", l), obj{"variant_id": v.num("id"), "min_quantity": from, "amount_minor": amount}).want(200)
	}
	pays := func(email string, quantity, want int) node {
		t.Helper()
		o := a.place(merged(buying(v, quantity), obj{"email": email}))
		o.is(obj{"line_items.0.unit_price.amount_minor": want})
		return o
	}
	offer(obj{"active": false}, 1, 1)
	offer(obj{"starts_at": "2099-01-01T00:00:00Z"}, 1, 2)
	offer(obj{"ends_at": "2020-01-01T00:00:00Z"}, 1, 3)
	offer(obj{"group_id": g.num("id")}, 1, 800)
	pays("stranger@example.com", 1, 1000)
	pays(member, 1, 800)
	offer(nil, 1, 900)
	pays(member, 1, 800)
	offer(obj{"priority": 1}, 1, 1200)
	offer(obj{"priority": -1}, 5, 1100)
	pays(member, 4, 1200)
	o := pays(member, 5, 1100)
	a.edit(o, units(v, 1)).want(200).is(obj{"order.line_items.0.unit_price.amount_minor": 1000})
}
