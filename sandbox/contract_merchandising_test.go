package sandbox_test

import (
	"fmt"
	"net/url"
	"strings"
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

func TestContractPatchDiscountClears(t *testing.T) {
	a := target(t)
	d := a.newDiscount(obj{
		"kind": "fixed", "value_minor": 500, "min_subtotal_minor": 100, "usage_limit": 5, "ends_at": "2099-01-01T00:00:00Z",
		"scope": "products", "target_ids": []int64{a.newProduct(0).num("id")},
	})
	path := route("discounts/%d", d)
	for _, bad := range []obj{{}, {"kind": "percentage", "value_bp": 100}, {"scope": "collections"}} {
		a.patch(path, bad).refused(400)
	}
	cleared := a.patch(path, obj{"min_subtotal_minor": nil, "usage_limit": nil, "ends_at": nil, "target_ids": nil, "code": ""}).want(200)
	cleared.is(obj{"min_subtotal_minor": absent{}, "usage_limit": absent{}, "code": absent{}})
	cleared.has("ends_at target_ids.0")
	a.patch(path, obj{"kind": "percentage", "value_bp": 100, "value_minor": 0, "scope": "order"}).want(200).
		is(obj{"kind": "percentage", "value_minor": absent{}, "target_ids": absent{}})
}

func TestContractProductBySKU(t *testing.T) {
	a := target(t)
	sku := unique() + "/1 A"
	p := a.post("products", obj{"title": unique(), "variants": []obj{{"sku": sku, "price_minor": 500, "cost_minor": 200}}}).want(201)
	path := "/api/products/sku/" + url.PathEscape(sku)
	a.get(path).refused(404)
	a.patch(route("products/%d", p), obj{"status": "active"}).want(200)
	a.as("").get(path).want(200).is(obj{"id": p.num("id"), "variants.0.sku": sku, "variants.0.cost": absent{}})
	a.patch(route("products/%d", p), obj{"status": "archived"}).want(200)
	a.get(path).refused(404)
}

func TestContractCurateACollection(t *testing.T) {
	a := target(t)
	shelf := a.post("collections", obj{"title": unique()}).want(201)
	path := route("collections/%d/products", shelf)
	x, y, z := a.newProduct(0).num("id"), a.newProduct(0).num("id"), a.newProduct(0).num("id")
	holds := func(want ...int64) {
		t.Helper()
		equal(t, "products", a.get(path).want(200).each("id"), fmt.Sprint(want))
	}
	a.get(path).is(obj{"data": []obj{}})
	a.get(path + "?collection_id=1").refused(400)
	a.put(path, obj{"product_ids": []int64{y, z, x, y}}).want(204)
	a.put(path, obj{}).refused(400)
	a.put(path, obj{"product_ids": []int64{x, missingID}}).refused(404)
	holds(y, z, x)
	a.put(path, obj{"product_ids": []int64{x, y}}).want(204)
	a.get(fmt.Sprint("products/", z)).want(200).is(obj{"collections": []obj{}})
	for _, id := range []int64{z, x} { // a new member goes last, and an old one stays put
		a.put(fmt.Sprint("products/", id, "/collections"), obj{"collection_ids": []int64{shelf.num("id")}}).want(200)
	}

	own := route("collections/%d", shelf)
	a.patch(own, obj{}).want(200).same(shelf)
	a.patch(own, obj{"title": " "}).refused(400)
	a.patch(own, obj{"slug": a.post("collections", obj{"title": unique()}).want(201).str("slug")}).refused(409)
	a.patch(own, obj{"title": "Renamed"}).want(200).is(obj{"title": "Renamed", "slug": shelf.str("slug")})
	a.get(fmt.Sprint("products/", y)).want(200).is(obj{"collections.0.title": "Renamed"})
	holds(x, y, z)
	a.put(path, obj{"product_ids": []int64{}}).want(204)
	holds()
}

func TestContractCategories(t *testing.T) {
	a := target(t)
	a.get("categories?sort=title").refused(400)
	roots := a.get("categories?parent=root").want(200).items()
	if len(roots) == 0 {
		a.lacks("category")
	}
	roots[0].is(obj{"parent_id": nil, "depth": 0, "full_name": roots[0].str("title")})
	roots[0].has("slug position child_count hsn_code metadata created_at")
	a.get("categories?flat=1").want(200).has("0.id")
	a.get("categories?sort=id&q=" + url.QueryEscape(strings.ToUpper(roots[0].str("title")))).want(200).has("0.id")
	a.get("categories?q=" + unique()).is(obj{"meta.total": 0})
	equal(t, "children", int64(len(a.get(route("categories?parent=%d", roots[0])).want(200).items())), roots[0].num("child_count"))
}

func TestContractGallery(t *testing.T) {
	a := target(t)
	link := func(address string) response { return a.post("media/link", obj{"url": address}) }
	link("ftp://example.com/a.jpg").refused(400)
	front, back := link("https://example.com/p/front.jpg").want(201), link("/back").want(201)
	front.is(obj{"kind": "image", "filename": "front.jpg", "alt": ""})
	link("https://example.com/tour.mp4").want(201).is(obj{"kind": "video"})

	p := a.newProduct(0)
	path := route("products/%d/media", p)
	a.put(path, obj{"media_ids": []int64{back.num("id"), front.num("id")}}).want(200)
	a.put(path, obj{"media_ids": []int64{missingID}}).refused(400)
	a.get(path).want(200).is(obj{"0.url": "/back", "0.position": 0, "1.id": front.num("id"), "1.position": 1})
	a.get(route("products/%d", p)).want(200).is(obj{"image_url": "/back", "media_count": 2})
	a.put(path, obj{}).want(200).is(obj{"0": absent{}})
	a.get(route("products/%d", p)).want(200).is(obj{"image_url": absent{}, "media_count": absent{}})
}
