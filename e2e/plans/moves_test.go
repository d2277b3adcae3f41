package plans

import (
	"net/http"
	"testing"
)

// A move is one kind of undoable call. In its arguments, <a|b> is one of the
// choices, and # a number that no other call has. Few records are used, so that calls meet.
type move struct{ tool, services, arguments string }

var moves = []move{
	{"create_product", "products.create", `{"title":"New #","price_minor":#,"status":"<draft|active>","stock":<0|4>}`},
	{"update_product", "products.update", `{"product_id":<1|2|11>,<"title":"Title #"|"description":""|"status":"draft"|"status":"active">,<"vendor":"V#"|"tags":[" Sale ","b#"]|"tags":[]>}`},
	{"update_products", "products.update", `{"product_ids":[1,<2|11>],<"status":"archived"|"status":"active"|"add_tags":["t#"]|"remove_tags":["gift"]>}`},
	{"set_collections", "products.set_collections", `{"id":<1|2>,"collection_ids":[<|1|3,2|1,2,3>]}`},
	{"add_option_value", "variants.create", `{"product":"ALDER-T-SHIRT-S","option":"Size","value":"XL","price_minor":#}`},
	{"set_variant_price", "variants.update", `{"variant_id":<1|2>,"price_minor":<#|900><|,"compare_at_price_minor":9#>}`},
	{"reprice", "variants.update", `{"skus":["TOTE-001","<MUG-001|ALDER-T-SHIRT-S>"],"percent":<-10|5|12.5><|,"ending":99>}`},
	{"update_variant_inventory", "inventory.update", `{"variant_id":<1|2>,<"adjust":-3|"adjust":9|"set":60|"set":75><|,"location_id":2>}`},
	{"update_stock", "inventory.update", `{"lines":[{"sku":"TOTE-001","set":<70|90>},{"sku":"MUG-001","adjust":<-2|6>}]<|,"location":"shop">}`},
	{"transfer_stock", "inventory.transfer", `{"variant_id":<1|2>,<"from_location_id":1,"to_location_id":2|"from_location_id":2,"to_location_id":1>,"quantity":<1|5>}`},
	{"mark_order_paid", "orders.mark_paid", `{"order_id":<2|3><|,"reference":"ref-#">}`},
	{"mark_order_unpaid", "orders.mark_unpaid", `{"order_id":<2|3>}`},
	{"update_order", "orders.update", `{"number":"GC-0000<03|10>","note":"Note #"}`},
	{"update_order", "orders.update", `{"number":"GC-00000<2|3>",<"email":"A#@example.com"|"phone":""|"phone":"+1555#"|"name":"N#"|"address":{"line1":"# Road","city":"Leeds","postal_code":"LS1","country":"gb"}>}`},
	{"update_order", "fulfillments.update", `{"number":"GC-00000<4|5>","tracking":"<T|1Z999AA1012345>#"<|,"carrier":"dhl">}`},
	{"create_discount", "discounts.create", `{"code":"CODE#","value_bp":500}`},
	{"launch_product", "products.create products.set_collections", `{"title":"Launch #","price_minor":#,"status":"<draft|active>"<|,"collections":["Gifts"]><|,"stock":2,"options":[{"name":"Size","values":["S","M"]}]>}`},
	{"add_option_value", "variants.create", `{"product":"Spare","option":"Size","value":"<1|2|3|4|5>"}`},
	{"update_variant", "variants.update", `{<"sku":"MUG-001","barcode":"#"|"sku":"TOTE-001","cost_minor":#|"sku":"MUG-001","active":false|"sku":"TOTE-001","compare_at_price_minor":0|"sku":"SPARE-0","new_sku":"S#">}`},
	{"curate_collection", "collections.set_products collections.update", `{"collection":"curated",<"first":["id:3"]|"first":["id:5"]|"add":["id:6","id:7"]|"remove":["id:3"]|"remove":["id:4"]><|,"rename_to":"Curated #">}`},
	{"update_order", "orders.update fulfillments.update", `{"number":"GC-000005",<"email":"b#@example.com"|"phone":"+1555#"|"tracking":"U#"><|,"note":"Note #">}`},
	{"refund_return", "orders.record_return", `{"number":"GC-000010","refund":false,"restock":<true|false>,"lines":[{"sku":"TOTE-001","quantity":<1|2>}]}`},
	{"schedule_sale", "price_lists.create price_lists.set_price", `{"name":"Sale #","percent":10,"first_day":"2099-01-01","last_day":"2099-01-02","skus":["MARK-001"<|,"TRAY-001">]}`},
	{"switch_offer", "discounts.update price_lists.update", `{<"code":"WELCOME10"|"code":"FREESHIP"|"sale":"Wholesale prices">,"active":<true|false>}`},
	{"update_group", "groups.add_member groups.remove_member", `{"group":"wholesale",<"add":["a@example.com","AVA.carter@example.com"]|"remove":["ava.carter@example.com"]|"add":["g#@example.com"],"remove":["a@example.com"]>}`},
	{"moderate_reviews", "reviews.update", `{"reviews":[{"id":1,"status":"<approved|rejected>"<|,"reply":"Reply #">},{"id":3,"status":"<approved|rejected>"}]}`},
	{"answer_contact_message", "contact.update", `{"id":<1|2>,"archive":true}`},
	{"set_gallery", "products.set_media", `{"id":1,"media_ids":[<|1|2,1>],"removing":[1,2]}`},
	{"unlist_price", "price_lists.remove_price", `{"id":1,"variant_id":<3|4>}`},
	{"update_pictures", "products.set_media", `{"product":"MUG-001","first":"https://example.com/<second|third>.jpg"<|,"remove":["https://example.com/fourth.jpg"]>}`},
	{"update_category", "categories.update", `{"category":"id:<1|2>",<"rename_to":"Category #"|"slug":"category-#"|"rename_to":"Category #","slug":"category-#">}`},
	{"update_category", "categories.update", `{"category":"id:<1|2|6>","parent":"<id:1|id:3|/>"}`},
	{"set_shipping_rate", "shipping.create_zone shipping.create_rate", `{"zone":"Zone #","countries":["<fr|*>"],"name":"Post","price_minor":#}`},
	{"set_shipping_rate", "shipping.update_zone", `{"zone":"Home",<"countries":["US","ca"]|"countries":["*"],"states":[]|"countries":["US"],"states":["wi"]|"states":[]>}`},
	{"set_shipping_rate", "shipping.create_rate shipping.update_rate", `{"zone":"Home","name":"<Express|Express|Rate #>","price_minor":#<|,"max_subtotal_minor":9#>}`},
	{"set_shipping_rate", "shipping.update_rate", `{"zone":"Home","name":"Post",<"price_minor":#|"price_minor":#,"min_subtotal_minor":0|"max_subtotal_minor":0|"max_subtotal_minor":9#|"active":false>}`},
	{"set_tax_rate", "tax_rates.create tax_rates.update", `{"country":"gb",<"rate_bp":#|"rate_bp":#,"name":"VAT #"|"rate_bp":0,"category":"id:3">}`},
	{"set_tax_rate", "tax_rates.update", `{"country":"US","state":"<TX|co>",<"rate_bp":#|"name":"Tax #"|"active":false>}`},
	{"translate", "translations.set", `{"language":"es","product":"TOTE-001",<"title":"Bolsa #"|"title":"","seo_title":"Lona #"|"description":""|"seo_description":"Texto #">}`},
	{"translate", "translations.set", `{"language":"es",<"product":"MUG-001"|"category":"id:1"|"collection":"curated">,"title":"Nombre #"}`},
}

// ownTools call services in ways that no built-in tool does with undoable steps alone.
var ownTools = []string{
	`{name: set_gallery, description: Set the pictures., service: products.set_media, rights: [media.write], mutating: true,
  arguments: {type: object, required: [id, media_ids], properties: {id: {type: integer}, media_ids: &ids {type: array, items: {type: integer}}, removing: *ids}}}`,
	`{name: unlist_price, description: Take a price off a list., service: price_lists.remove_price, rights: [pricing.write], mutating: true,
  arguments: {type: object, required: [id, variant_id], properties: {id: {type: integer}, variant_id: {type: integer}}}}`,
	`{name: set_collections, description: Set a product's collections., service: products.set_collections,
  rights: [collections.write], mutating: true,
  arguments: {type: object, required: [id, collection_ids],
    properties: {id: {type: integer}, collection_ids: {type: array, items: {type: integer}}}}}`,
	`{name: set_tracking, description: Set a tracking number., service: fulfillments.update,
  rights: [orders.fulfill], mutating: true,
  arguments: {type: object, required: [id, tracking],
    properties: {id: {type: integer}, order_id: {type: integer}, tracking: {type: string}}}}`,
}

// curated is the id of the collection that furnish makes.
const curated = "4"

// postTerms differ from the store's defaults, so that a patch which leaves one out shows.
const postTerms = `"zone_id":1,"name":"Post","description":"Tracked.","handling_fee_minor":50,
	"min_subtotal_minor":100,"max_subtotal_minor":50000,"min_days":2,"max_days":4,"position":3`

// furnish adds what the moves need beyond the seeded shop.
func (s *shop) furnish(t *testing.T) {
	t.Helper()
	s.edit(t, http.MethodPost, "/products", `{"title":"Spare","options":[{"name":"Size","values":["0","1","2","3","4","5"]}],
		"variants":[{"sku":"SPARE-0","options":["0"],"price_minor":900}]}`)
	// A plan that runs out of mugs half-way would hold up every later update_stock.
	s.edit(t, http.MethodPost, "/variants/2/inventory", `{"adjust":50,"location_id":2}`)
	s.edit(t, http.MethodPost, "/collections", `{"title":"Curated"}`)
	s.edit(t, http.MethodPut, "/collections/"+curated+"/products", `{"product_ids":[4,3,5]}`)
	for _, name := range []string{"second", "third", "fourth"} {
		s.edit(t, http.MethodPost, "/media/link", jsonf(`{"url":"https://example.com/%s.jpg"}`, name))
	}
	s.edit(t, http.MethodPut, "/products/2/media", `{"media_ids":[4,2,3]}`)
	s.edit(t, http.MethodPost, "/categories", `{"title":"Cushions","parent_id":4}`)
	s.edit(t, http.MethodPost, "/shipping/zones", `{"name":"Home","description":"Near us.","countries":["US"],"states":["OR","TX"]}`)
	s.edit(t, http.MethodPost, "/shipping/rates", `{"price_minor":700,`+postTerms+`}`)
	s.edit(t, http.MethodPut, "/x/translations/product/1/es", `{"fields":{"title":"Bolsa","description":"De lona."}}`)
	for _, id := range []int{3, 4} {
		s.edit(t, http.MethodPut, "/price-lists/1/prices", jsonf(`{"variant_id":%d,"amount_minor":1000}`, id))
	}
}
