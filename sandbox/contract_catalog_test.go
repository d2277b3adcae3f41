package sandbox_test

import (
	"maps"
	"strings"
	"testing"
)

func merged(base, extra obj) obj {
	all := maps.Clone(base)
	maps.Copy(all, extra)
	return all
}

func TestContractCreateProduct(t *testing.T) {
	a := target(t)
	word := unique()
	p := a.post("products", obj{
		"title": word + "  Tea & Pot!", "price_minor": 1999, "stock": 7, "tags": []string{" tea ", "gift", "TEA", ""},
	}).want(201)
	sku := strings.ToUpper(word) + "-TEA-POT"
	p.is(obj{
		"slug": word + "-tea-pot", "status": "draft", "tags": []string{"gift", "tea"}, "description": "",
		"options": []any{}, "collections": []any{}, "metadata": obj{}, "category": absent{},
	})
	p.at("variants.0").is(obj{
		"sku": sku, "product_id": p.num("id"), "price": obj{"amount_minor": 1999, "currency": p.str("currency")},
		"stock_on_hand": 7, "stock_reserved": 0, "available": 7, "options": []any{}, "dimensions": obj{}, "cost": absent{},
		"taxable": true, "requires_shipping": true, "track_inventory": true, "active": true, "continue_selling": false,
	})
	a.get(route("products/%d", p)).want(200).same(p)

	a.post("products", obj{"title": p.str("title"), "price_minor": 1}).refused(409)
	a.post("products", obj{"title": word, "price_minor": 1, "sku": sku}).refused(409)
	// The refusal above must not have left its slug taken.
	a.post("products", obj{"title": word, "price_minor": 1, "sku": strings.ToUpper(word) + "-B"}).want(201)
	a.post("products", obj{"title": word + " b", "price_minor": 0}).want(201).is(obj{"variants.0.sku": strings.ToUpper(word) + "-B-2"})
}

func TestContractProductOptions(t *testing.T) {
	a := target(t)
	word := unique()
	create := func(variants ...obj) response {
		return a.post("products", obj{"title": word, "variants": variants, "options": []obj{
			{"name": "Size", "values": []string{"S", "M"}}, {"name": "Color", "values": []string{"Red"}},
		}})
	}
	sized := func(size string) obj {
		return obj{"options": []string{size, "Red"}, "price_minor": 500, "cost_minor": 200}
	}
	create(sized("XL")).refused(400)
	create(sized("S"), sized("S")).refused(409)
	create(sized("S"), sized("M")).want(201).is(obj{
		"options.0.name": "Size", "options.0.values.1.value": "M", "variants.1.label": "M / Red",
		"variants.1.sku": strings.ToUpper(word) + "-M-RED", "variants.1.cost.amount_minor": 200,
	})
}

func TestContractCreateProductRefusals(t *testing.T) {
	a := target(t)
	good := obj{"title": unique(), "price_minor": 100}
	for _, bad := range []obj{
		{"title": " "}, {"status": "live"}, {"price_minor": nil}, {"price_minor": -1}, {"stock": -1},
		{"price_minor": nil, "variants": []obj{{"price_minor": 1}, {"price_minor": 2}}},
	} {
		a.post("products", merged(good, bad)).refused(400)
	}
	a.post("products", merged(good, obj{"category_id": missingID})).refused(404)
	a.post("products", good).want(201)
}

func TestContractPatchProduct(t *testing.T) {
	a := target(t)
	p, other := a.newProduct(1), a.newProduct(1)
	path := route("products/%d", p)
	for _, bad := range []obj{{"title": " "}, {"slug": ""}, {"status": "live"}, {"price_minor": 1}} {
		a.patch(path, bad).refused(400)
	}
	a.patch(path, obj{"slug": other.str("slug")}).refused(409)
	a.patch(path, obj{}).want(200).same(p)
	a.patch(path, obj{"status": "active", "tags": []string{"a"}, "metadata": obj{"a": 1}}).want(200)
	a.patch(path, obj{"title": "Renamed", "tags": []string{"b"}, "metadata": obj{"b": 2}}).want(200)
	a.get(path).want(200).is(obj{
		"title": "Renamed", "slug": p.str("slug"), "status": "active", "tags": []string{"b"}, "metadata": obj{"b": 2},
	})
}

func TestContractPatchVariant(t *testing.T) {
	a := target(t)
	p, other := a.newProduct(1), a.newProduct(1)
	path := route("variants/%d", p.at("variants.0"))
	for _, bad := range []obj{{"sku": " "}, {"price_minor": -1}, {"compare_at_price_minor": -1}, {"cost_minor": -1}} {
		a.patch(path, bad).refused(400)
	}
	a.patch(path, obj{"sku": other.str("variants.0.sku")}).refused(409)
	a.patch(path, obj{}).want(200).same(p.at("variants.0"))
	a.patch(path, obj{"compare_at_price_minor": 0, "cost_minor": 300}).want(200)
	a.patch(path, obj{"price_minor": 1250}).want(200).
		is(obj{"price.amount_minor": 1250, "compare_at_price.amount_minor": 0, "cost.amount_minor": 300})
	a.patch(path, obj{"compare_at_price_minor": nil, "cost_minor": nil}).want(200)
	a.get(route("products/%d", p)).want(200).at("variants.0").
		is(obj{"price.amount_minor": 1250, "compare_at_price": absent{}, "cost": absent{}})
}

func TestContractProductFilters(t *testing.T) {
	a := target(t)
	word, sku := unique(), unique()
	a.post("products", obj{
		"title": unique(), "description": "about " + word, "sku": sku, "price_minor": 1,
		"vendor": word, "product_type": word, "tags": []string{word},
	}).want(201)
	for query, total := range map[string]int64{
		"q=" + strings.ToUpper(word): 1, "q=" + sku: 0, "vendor=" + word: 1, "product_type=" + word: 1,
		"tag=" + word: 1, "status=draft&tag=" + word: 1, "status=active&tag=" + word: 0,
	} {
		equal(t, "products matching "+query, a.get("products?"+query).num("meta.total"), total)
	}
	a.get("products?status=live").refused(400)
	a.get("products?collection_id=1&sort=title").refused(400)
}

func TestContractStock(t *testing.T) {
	a := target(t)
	path := route("variants/%d/inventory", a.newProduct(10).at("variants.0"))
	for _, bad := range []obj{
		{}, {"adjust": 1, "set": 1}, {"set": -1}, {"adjust": 0.5}, {"adjust": 1, "reason": strings.Repeat("é", 101)},
	} {
		a.post(path, bad).refused(400)
	}
	a.post(path, obj{"adjust": 1, "location_id": missingID}).refused(404)
	a.post(path, obj{"adjust": -11}).refused(409)
	a.post(path, obj{"adjust": 0}).want(200).is(obj{"stock_on_hand": 10})
	a.post(path, obj{"adjust": 5, "reason": " " + strings.Repeat("é", 100) + " "}).want(200).is(obj{"stock_on_hand": 15, "available": 15})
	a.post(path, obj{"set": 0, "location_id": 0}).want(200).is(obj{"stock_on_hand": 0})
}

func TestContractReservedStockStays(t *testing.T) {
	a := target(t)
	line := a.orderIn("pending").at("line_items.0")
	before := a.variantOf(line)
	a.post(route("variants/%d/inventory", before), obj{"set": line.num("quantity") - 1, "location_id": line.num("location_id")}).refused(409)
	a.variantOf(line).same(before)
}

func TestContractLowStock(t *testing.T) {
	a := target(t)
	low, plenty, untracked := a.newProduct(5).at("variants.0"), a.newProduct(6).at("variants.0"), a.newProduct(0).at("variants.0")
	a.patch(route("variants/%d", untracked), obj{"track_inventory": false}).want(200)
	listed := func(query string, want node) (found bool) {
		rows := a.get("inventory/low-stock?limit=200" + query).want(200).items()
		for i, v := range rows {
			equal(t, "scarcest first", i == 0 || rows[i-1].num("available") <= v.num("available"), true)
			found = found || v.num("id") == want.num("id")
		}
		return found
	}
	equal(t, "5 listed", listed("", low), true)
	equal(t, "5 listed at threshold 0", listed("&threshold=0", low), false)
	equal(t, "6 listed", listed("", plenty), false)
	equal(t, "6 listed at threshold 6", listed("&threshold=6", plenty), true)
	equal(t, "untracked listed", listed("", untracked), false)
	a.get("inventory/low-stock?threshold=-1").refused(400)
	a.get("inventory/low-stock?location_id=0").refused(400)
	a.get("inventory/low-stock?location_id=999999999").refused(404)
}

func TestContractDiscounts(t *testing.T) {
	a := target(t)
	code, product := strings.ToUpper(unique()), a.newProduct(1)
	good := obj{"title": "Ten off", "code": code, "kind": "percentage", "value_bp": 1000}
	for _, bad := range []obj{
		{"title": " "}, {"kind": nil}, {"kind": "fixed_amount"}, {"value_bp": 0}, {"value_bp": 10001}, {"value_minor": 5},
		{"kind": "fixed", "value_bp": nil}, {"kind": "fixed", "value_minor": 5}, {"kind": "free_shipping"},
		{"kind": "free_shipping", "value_bp": nil, "scope": "products", "target_ids": []int64{product.num("id")}},
		{"scope": "cart"}, {"scope": "products"}, {"target_ids": []int64{product.num("id")}}, {"usage_limit": 0},
		{"starts_at": "2030-01-01T00:00:00Z", "ends_at": "2030-01-01T00:00:00Z"}, {"used_count": 1},
	} {
		a.post("discounts", merged(good, bad)).refused(400)
	}
	for _, scope := range []string{"products", "collections", "categories"} {
		a.post("discounts", merged(good, obj{"scope": scope, "target_ids": []int{missingID}})).refused(404)
	}
	a.post("discounts", good).want(201).is(merged(good, obj{
		"scope": "order", "active": true, "used_count": 0, "once_per_email": false, "metadata": obj{}, "value_minor": absent{},
	}))
	a.post("discounts", merged(good, obj{"code": strings.ToLower(code)})).refused(409)

	codeless := obj{
		"title": "Five off", "kind": "fixed", "value_minor": 500, "active": false,
		"scope": "products", "target_ids": []int64{product.num("id")},
	}
	for range 2 {
		a.post("discounts", codeless).want(201).is(merged(codeless, obj{"code": absent{}, "targets.0.title": product.str("title")}))
	}
}
