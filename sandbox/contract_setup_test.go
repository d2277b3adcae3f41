package sandbox_test

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestContractCategoryTree(t *testing.T) {
	a := target(t)
	title := unique()
	top := a.post("categories", obj{"title": title}).want(201)
	child := a.post("categories", obj{"title": "Small", "slug": unique(), "parent_id": top.num("id")}).want(201)
	child.is(obj{"depth": 1, "full_name": title + " / Small"})
	a.post("categories", obj{"title": title}).refused(409)
	a.post("categories", obj{"title": unique(), "parent_id": missingID}).refused(404)
	a.patch(route("categories/%d", top), obj{"parent_id": child.num("id")}).refused(400)

	product := route("products/%d", a.newProduct(1))
	a.patch(product, obj{"category_id": child.num("id")}).want(200)
	a.patch(route("categories/%d", top), obj{"title": "New"}).want(200).is(obj{"child_count": 1})
	a.get(product).want(200).is(obj{"category.full_name": "New / Small"})
	a.patch(route("categories/%d", child), obj{"parent_id": nil}).want(200).is(obj{"depth": 0, "full_name": "Small"})
}

// The rate is never active for long, since it ends flat shipping for every other test.
func TestContractAShippingPatchReplacesTheRate(t *testing.T) {
	a := target(t)
	zone := a.post("shipping/zones", obj{"name": unique(), "countries": []string{"AQ"}}).want(201)
	least := obj{"zone_id": zone.num("id"), "name": "Post", "active": false}
	a.post("shipping/rates", merged(least, obj{"zone_id": missingID})).refused(400)
	a.post("shipping/rates", merged(least, obj{"min_subtotal_minor": 5, "max_subtotal_minor": 5})).refused(400)
	rate := route("shipping/rates/%d", a.post("shipping/rates", merged(least, obj{"price_minor": 900, "handling_fee_minor": 50})).want(201))
	a.patch(rate, least).want(200).is(obj{"price.amount_minor": 0, "handling_fee_minor": 0})
	a.do("DELETE", rate, nil).want(200).is(obj{"deleted": true})
}

func TestContractTaxRates(t *testing.T) {
	a := target(t)
	good := obj{"name": "Levy", "rate_bp": 500, "country": "aq", "state": unique()}
	a.post("tax-rates", merged(good, obj{"country": ""})).refused(400)
	a.post("tax-rates", merged(good, obj{"rate_bp": 10001})).refused(400)
	rate := route("tax-rates/%d", a.post("tax-rates", good).want(201))
	a.post("tax-rates", good).refused(409)
	a.patch(rate, obj{}).refused(400)
	a.patch(rate, obj{"active": false}).want(200).is(obj{"rate_bp": 500, "country": "AQ", "active": false})
}

func TestContractTranslations(t *testing.T) {
	a := module(t, "translations")
	languages := a.get("settings").want(200).at("languages")
	if len(languages.items()) < 2 {
		a.lacks("second language")
	}
	all := route("x/translations/product/%d", a.newProduct(1))
	second := all + "/" + languages.str("1")
	a.put(all+"/"+languages.str("0"), obj{"fields": obj{"title": "T"}}).refused(400)
	a.put(second, obj{"fields": obj{"vendor": "V"}}).refused(400)
	a.put(second, obj{"fields": obj{"title": "T"}}).want(200)
	a.put(second, obj{"fields": obj{"description": "D"}}).want(200)
	a.get(all).want(200).is(obj{"0.fields.description": "D", "0.fields.title": absent{}})
	a.put(second, obj{"fields": obj{"description": ""}}).want(204)
	equal(t, "translations", len(a.get(all).want(200).items()), 0)
}

func TestRatesPriceAnOrder(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	order := func(country string) response {
		return a.post("orders", obj{
			"email": "a@example.com", "lines": []obj{{"variant_id": 1, "quantity": 1}, {"variant_id": 2, "quantity": 1}},
			"address": obj{"line1": "1 High St", "city": "Bath", "postal_code": "BA1", "country": country},
		})
	}
	order("FR").want(201).is(obj{"order.shipping.amount_minor": 600})
	zone := a.post("shipping/zones", obj{"name": "UK", "countries": []string{"gb"}}).want(201).num("id")
	a.post("shipping/rates", obj{"zone_id": zone, "name": "Post", "price_minor": 900, "max_subtotal_minor": 6400}).want(201)
	a.post("shipping/rates", obj{"zone_id": zone, "name": "Post", "price_minor": 100}).refused(400)
	a.post("shipping/rates", obj{"zone_id": zone, "name": "Post", "price_minor": 100, "handling_fee_minor": 50, "min_subtotal_minor": 6400}).want(201)
	a.post("tax-rates", obj{"name": "VAT", "country": "GB", "rate_bp": 2000}).want(201)
	a.post("tax-rates", obj{"name": "Kitchen", "category_id": 2, "rate_bp": 500}).want(201)
	order("GB").want(201).is(obj{"order.shipping.amount_minor": 150, "order.tax.amount_minor": 800 + 120})
	order("FR").refused(400)
}
