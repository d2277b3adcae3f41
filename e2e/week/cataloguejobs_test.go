package week

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const shirt = "Harbour Shirt"

func (w *week) launch(t *testing.T) {
	got := w.call(t, "launch_product", jsonf(`{"title":%q,"price_minor":4500,"stock":10,"status":"active",
		"options":[{"name":"Size","values":["S","M","L"]},{"name":"Colour","values":["Olive","Navy"]}],
		"image_urls":["https://example.com/front.jpg","https://example.com/back.jpg"],"category":"Apparel","collections":["New arrivals"]}`, shirt))
	stored := w.storedProduct(t, shirt)
	got.Want(t, jsonf(`{"price":%q,"link":"%s/dash/products/%s"}`, w.price, panel, stored.Get("id")))
	variant := `{"price":{"amount_minor":4500},"stock_on_hand":10}`
	stored.Want(t, jsonf(`{"status":"active","category":{"title":"Apparel"},"collections":[{"title":"New arrivals"}],"variants":[%s]}`, strings.Repeat(variant+",", 5)+variant))
	w.store(t, "/products/"+stored.Get("id").Text()+"/media").Want(t, `[{"url":"https://example.com/front.jpg"},{"url":"https://example.com/back.jpg"}]`)
}

func (w *week) addSize(t *testing.T) {
	w.call(t, "add_option_value", jsonf(`{"product":%q,"option":"Size","value":"XL","stock":4}`, shirt))
	variants := w.storedProduct(t, shirt).Get("variants")
	kit.Equal(t, "the stock", strings.Join(variants.Column("stock_on_hand"), " "), "10 10 10 10 10 10 4 4")
	row(t, variants, "sku", "HARBOUR-SHIRT-XL-NAVY").Want(t, `{"options":["XL","Navy"],"price":{"amount_minor":4500}}`)
}

func (w *week) editVariant(t *testing.T) {
	w.call(t, "update_variant", `{"sku":"TOTE-001","price_minor":4500,"cost_minor":1600,"barcode":"5012345678900"}`).Want(t, jsonf(`{"price":%q}`, w.price))
	w.storedProduct(t, "Canvas Tote Bag").Get("variants.0").
		Want(t, `{"price":{"amount_minor":4500},"cost":{"amount_minor":1600},"barcode":"5012345678900","compare_at_price":{"amount_minor":5000}}`)
}

func (w *week) curate(t *testing.T) {
	const gifts = "/collections/3/products?limit=200"
	before := w.store(t, gifts).Column("title")
	got := w.call(t, "curate_collection", jsonf(`{"collection":"Gifts","first":[%q]}`, shirt))
	got.Want(t, `{"link":"`+panel+`/dash/collections/3"}`)
	kit.Equal(t, "the collection", strings.Join(w.store(t, gifts).Column("title"), ", "), strings.Join(append([]string{shirt}, before...), ", "))
}

// weekendSale is deeper than the profile lets an agent go alone.
func (w *week) weekendSale(t *testing.T) {
	saturday, approvals := 13-int(w.today.Weekday()), w.approvals
	w.call(t, "schedule_sale", jsonf(`{"name":"Weekend","percent":40,"skus":["MUG-001","MARK-001"],"first_day":%q,"last_day":%q}`, w.day(saturday), w.day(saturday+1)))
	kit.Equal(t, "approvals of the sale", w.approvals-approvals, 1)
	list := row(t, w.store(t, "/price-lists"), "name", "Weekend")
	list.Want(t, jsonf(`{"active":true,"group_id":null,"starts_at":%q,"ends_at":%q}`, w.midnight(saturday), w.midnight(saturday+2)))
	w.store(t, "/price-lists/"+list.Get("id").Text()+"/prices").Want(t, `[{"variant_id":2,"amount_minor":1440},{"variant_id":3,"amount_minor":720}]`)
	w.storedProduct(t, "Stoneware Mug").Want(t, `{"variants":[{"price":{"amount_minor":2400}}]}`)
}

// datedCode also places an order with the code, so that it has earned something.
func (w *week) datedCode(t *testing.T) {
	w.call(t, "create_discount", jsonf(`{"code":"THANKS10","value_bp":1000,"first_day":%q,"last_day":%q,"usage_limit":50,"min_subtotal_minor":2000,"once_per_email":true}`, w.day(0), w.day(6)))
	w.call(t, "take_order", jsonf(`{"email":%q,"address":%s,"lines":[{"sku":"TOTE-001","quantity":10}],"discount_code":"THANKS10"}`, caller, address))
	w.call(t, "list_offers", `{"code":"THANKS10"}`).Want(t, jsonf(`{"earned":{"orders":1,"given_away":%q}}`, w.price))
	row(t, w.store(t, "/discounts"), "code", "THANKS10").Want(t, jsonf(
		`{"starts_at":%q,"ends_at":%q,"usage_limit":50,"min_subtotal_minor":2000,"once_per_email":true,"used_count":1}`, w.midnight(0), w.midnight(7)))
}

func (w *week) count(t *testing.T) {
	const shelf = "/locations/2/stock?nonzero=false&limit=200"
	const sql = "select json_group_object(sku, on_hand) from stock join variants v on v.id = variant_id where location = '%s'"
	code := row(t, w.call(t, "describe_shop", `{}`).Get("locations"), "name", "Downtown shop").Get("code").Text()
	listed := w.call(t, "query", jsonf(`{"sql":%q}`, fmt.Sprintf(sql, code))).Get("rows.0.0").Text()
	sheet := decode[map[string]int](t, kit.JSON(listed))
	sku := slices.Min(slices.Collect(maps.Keys(sheet)))
	sheet[sku] += 2
	w.call(t, "update_stock", jsonf(`{"location":"Downtown shop","reason":"Count","lines":[{"sku":%q,"set":%d}]}`, sku, sheet[sku]))
	for _, variant := range w.store(t, shelf).Items() {
		variant.Want(t, jsonf(`{"at_location":{"on_hand":%d}}`, sheet[variant.Get("sku").Text()]))
	}
}

func (w *week) reorder(t *testing.T) {
	rows := w.call(t, "reorder_report", `{"days":60}`).Get("variants")
	kit.Equal(t, "the most urgent", rows.Get("0.sku").Text(), "TRAY-001")
	sold := w.store(t, "/reports/top-products?by=variant&limit=200&"+between(w.midnight(-30), w.midnight(0)))
	selling := rows.Get("1")
	units := decode[int](t, row(t, sold, "sku", selling.Get("sku").Text()).Get("units"))
	selling.Want(t, jsonf(`{"sold_in_30_days":%d,"reorder":%d}`, units, 2*units-decode[int](t, selling.Get("available"))))
}
