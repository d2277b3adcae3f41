package sandbox_test

import (
	"fmt"
	"testing"
)

func TestContractCreateVariant(t *testing.T) {
	a := target(t)
	p := a.post("products", obj{
		"title": unique(), "options": []obj{{"name": "Size", "values": []string{"S", "M"}}},
		"variants": []obj{{"options": []string{"S"}, "price_minor": 100}},
	}).want(201)
	path := route("products/%d/variants", p)
	a.post(path, obj{"price_minor": 100}).refused(400)
	a.post(path, obj{"price_minor": 100, "options": []string{"L"}}).refused(400)
	a.post(path, obj{"price_minor": 100, "options": []string{"S"}}).refused(409)
	a.post(path, obj{"price_minor": 100, "options": []string{"M"}, "sku": p.str("variants.0.sku")}).refused(409)
	a.post(path, obj{"price_minor": 100, "options": []string{"M"}, "stock_on_hand": 3}).want(201).is(obj{"label": "M", "available": 3})
}

func TestContractGetVariant(t *testing.T) {
	a := target(t)
	p := a.post("products", obj{"title": unique(), "variants": []obj{{"price_minor": 500, "cost_minor": 200}}}).want(201)
	p.is(obj{"status": "draft", "variants.0.cost.amount_minor": 200})
	v := p.at("variants.0")
	// The storefront's route needs no credential and shows a draft, but never a cost.
	for _, reader := range []api{a, a.as("")} {
		reader.get(route("/api/variants/%d", v)).want(200).is(obj{
			"id": v.num("id"), "product_id": p.num("id"), "sku": v.str("sku"), "price.amount_minor": 500, "cost": absent{},
		})
	}
	a.get(route("products/%d", p)).want(200).is(obj{"variants.0.cost.amount_minor": 200})
	a.get(fmt.Sprint("/api/variants/", missingID)).refused(404)
}

func TestContractCollections(t *testing.T) {
	a := target(t)
	title := unique()
	a.post("collections", obj{"title": " "}).refused(400)
	first := a.post("collections", obj{"title": title}).want(201)
	first.is(obj{"slug": title})
	a.post("collections", obj{"title": title}).refused(409)
	second := a.post("collections", obj{"title": unique()}).want(201)

	path := route("products/%d/collections", a.newProduct(0))
	for _, c := range []node{first, second} {
		a.do("PUT", path, obj{"collection_ids": []int64{c.num("id")}}).want(200).
			is(obj{"collections.0.id": c.num("id"), "collections.1": absent{}})
	}
	a.get(route("products?collection_id=%d", second)).is(obj{"meta.total": 1})
	a.do("PUT", path, obj{}).want(200).is(obj{"collections": []obj{}})
}

func TestContractGetDiscount(t *testing.T) {
	a := target(t)
	d := a.post("discounts", obj{"title": "Sale", "code": unique(), "kind": "fixed", "value_minor": 500}).want(201)
	path := route("discounts/%d", d)
	a.get(path).want(200).is(obj{"id": d.num("id"), "code": d.str("code"), "kind": "fixed", "value_minor": 500, "active": true})
	a.patch(path, obj{"active": false}).want(200)
	a.get(path).want(200).is(obj{"active": false})
	a.as("").get(path).refused(401)
	a.get(fmt.Sprint("discounts/", missingID)).refused(404)
}

func TestContractSwitchOffADiscount(t *testing.T) {
	a := target(t)
	code := unique()
	path := route("discounts/%d", a.post("discounts", obj{"title": "Sale", "code": code, "kind": "fixed", "value_minor": 500}).want(201))
	a.patch(path, obj{"title": " "}).refused(400)
	a.patch(path, obj{"active": false}).want(200).is(obj{"active": false, "value_minor": 500})
	a.get("discounts?active=true&q=" + code).is(obj{"data": []obj{}})
	a.get("discounts?active=false&q=" + code).is(obj{"meta.total": 1})
	a.patch(fmt.Sprint("discounts/", missingID), obj{"active": false}).refused(404)
}
