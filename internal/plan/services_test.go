package plan_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

const bath = `"address":{"line1":"1 High St","city":"Bath","postal_code":"BA1","country":"GB"}`

// serviceCases are for what built-in tools reach only as a step, or by a name.
var serviceCases = []struct{ service, input, summary, sizes string }{
	{"orders.update", `{"id":3,"email":"x@example.com","name":"X"}`,
		"Change the email and name of GC-000003", "redirected=12000"},
	{"orders.update", `{"id":3,"address":{"line1":"a","city":"b","postal_code":"c","country":"US"}}`,
		"Change the address of GC-000003", "redirected=12000"},
	{"orders.update", `{"id":3,"metadata":{"notes":"n"}}`, "Add a note to GC-000003", ""},
	{"orders.update", `{"id":3,"metadata":{"notes":"n","gift":true}}`, "Change the extra details of GC-000003", ""},
	{"fulfillments.update", `{"id":2,"order_id":5,"tracking":"1Z"}`,
		`Change the tracking number of parcel 2 of GC-000005 to "1Z"`, ""},
	{"fulfillments.update", `{"id":2,"tracking":"1Z\n\u202e"}`,
		`Change the tracking number of parcel 2 to "1Z"`, "outbound_text=1"},
	{"orders.record_return", `{"id":6,"lines":[{"line_id":8,"quantity":2,"restock":true}]}`,
		"Record that 2 of the units of GC-000006 came back", "messages=1 stock_change=2"},
	{"variants.create", `{"id":1,"options":["XL"],"price_minor":100,"stock_on_hand":3}`,
		`Add a variant to product 1 "Canvas Tote Bag" at $1.00, with 3 in stock`, "price_change=4000>100 published=1 stock_change=3"},
	{"discounts.update", `{"id":2,"active":true}`, "Switch the discount FREESHIP on", "discount=100 offers=1"},
	{"discounts.update", `{"id":1,"active":false}`, "Switch the discount WELCOME10 off", "removals=1"},
	{"collections.create", `{"title":"Gifts"}`, `Create the collection "Gifts"`, "outbound_text=1"},
	{"products.set_collections", `{"id":1,"collection_ids":[1,2]}`,
		`Put product 1 "Canvas Tote Bag" in exactly these collections: Bestsellers and New arrivals`, ""},
	{"orders.create", `{"email":"a@example.com","payment_method":"cod",` + bath + `,"lines":[{"variant_id":1,"quantity":2},{"variant_id":2,"quantity":1}]}`,
		"Place an order for a@example.com, of 3 units of TOTE-001 and MUG-001", "messages=1 ordered=10400 outbound_text=1"},
	{"orders.set_lines", `{"id":2,"lines":[{"id":2,"quantity":5},{"id":3,"quantity":0},{"variant_id":3,"quantity":1}]}`,
		"Change the lines of GC-000002 to 6 units, from 3, adding TOTE-001 and MARK-001 for $132.00", "ordered=13200 removals=1"},
	{"orders.set_lines", `{"id":2,"lines":[{"id":2,"quantity":1},{"id":3,"quantity":1}]}`, "Change the lines of GC-000002 to 2 units, from 3", "removals=1"},
	{"returns.exchange_credit", `{"order_id":6,"return_id":1,"value_minor":4000}`, "Give $40.00 of credit for goods of GC-000006", "refunded=4000"},
	{"returns.exchange_order", `{"order_id":6,"return_id":1,"line_ids":[8],"lines":[{"variant_id":2,"quantity":2}]}`,
		"Send 2 units of MUG-001 in exchange for goods of GC-000006, with shipping and any difference to pay on delivery", "messages=2 ordered=4800"},
	{"returns.exchange_link", `{"order_id":6,"return_id":1,"new_order_id":7}`, "Note the exchange on GC-000006", ""},
	{"orders.check_payment", `{"id":1}`, "Ask the gateway whether GC-000001 is paid, and record it if so", "messages=1"},
	{"fulfillments.delete", `{"id":2,"order_id":5}`, `Take back parcel 2 of GC-000005, with the tracking number "1ZSANDBOX000000005"`, "ordered=8000 removals=1"},
	{"notifications.resend", `{"id":33,"order_number":"GC-000008"}`, `Send the email "Order cancelled" of GC-000008 again`, "messages=1"},
	{"products.set_options", `{"id":11,"options":[{"id":1,"name":"Size","values":["S","M","L","XL","XXL"]}]}`, `Add to the options of product 11 "Alder T-Shirt"`, "outbound_text=1"},
	{"products.set_media", `{"id":1,"media_ids":[],"removing":[1]}`, `Give product 1 "Canvas Tote Bag" 0 pictures`, "removals=1"},
	{"media.link", `{"url":"https://example.com/a.jpg"}`, `Add the picture at "https://example.com/a.jpg"`, "outbound_text=1"},
	{"collections.update", `{"id":3,"title":"Presents"}`, `Change the title of the collection "Gifts"`, "outbound_text=1"},
	{"collections.set_products", `{"id":3,"product_ids":[1]}`, `Give the collection "Gifts" 1 products, in place of 15`, "removals=15"},
	{"categories.create", `{"title":"Totes","parent_id":1}`, `Create the category "Totes" under "Bags"`, "outbound_text=1"},
	{"categories.update", `{"id":1,"parent_id":3}`, `Move the category "Bags" under "Apparel"`, "outbound_text=1"},
	{"translations.set", `{"kind":"product","id":1,"language":"es","title":"Bolsa"}`,
		`Change the es text of product 1 "Canvas Tote Bag", with the title "Bolsa"`, "outbound_text=1"},
	{"shipping.create_zone", `{"name":"Isles","countries":["GB","IE"]}`, `Create the shipping zone "Isles" for GB and IE`, "outbound_text=1"},
	{"shipping.update_zone", `{"id":1,"active":false}`, `Switch the shipping zone "UK" off`, "removals=1"},
	{"shipping.create_rate", `{"zone_id":1,"name":"Fast","price_minor":1500}`, `Add the shipping rate "Fast" at $15.00 to the zone "UK"`, "outbound_text=1"},
	{"shipping.update_rate", `{"id":1,"price_minor":800}`, `Change the shipping rate "Post" of the zone "UK" from $9.00 to $8.00`, ""},
	{"shipping.delete_rate", `{"id":1}`, `Delete the shipping rate "Post"`, "removals=1"},
	{"tax_rates.create", `{"name":"VAT","country":"GB","rate_bp":2000}`, `Charge 20 % as "VAT" in GB`, "outbound_text=1"},
	{"tax_rates.update", `{"id":1,"rate_bp":750}`, `Change the tax rate "Sales tax" of "TX US" from 8.25 % to 7.5 %`, ""},
	{"groups.create", `{"code":"club","name":"Club"}`, `Create the group "Club"`, ""},
	{"groups.add_member", `{"id":1,"email":"a@example.com"}`, `Put a@example.com in the group "Wholesale"`, "discount=20 offers=1"},
	{"groups.add_member", `{"id":2,"email":"a@example.com"}`, `Put a@example.com in the group "Charities", which is exempt from tax`, "discount=100 offers=1"},
	{"groups.add_member", `{"id":1,"email":"Ava.Carter@example.com"}`, `Put Ava.Carter@example.com in the group "Wholesale"`, ""},
	{"groups.remove_member", `{"id":1,"email":"ava.carter@example.com"}`, `Take ava.carter@example.com out of the group "Wholesale"`, "removals=1"},
	{"price_lists.create", `{"name":"Sale","ends_at":"2099-01-01T00:00:00Z"}`, `Create the price list "Sale", for everybody until "2099-01-01T00:00:00Z"`, ""},
	{"price_lists.update", `{"id":1,"active":false}`, `Switch the price list "Wholesale prices" off`, "removals=1"},
	{"price_lists.update", `{"id":1,"ends_at":"2099-01-01T00:00:00Z"}`, `Change the ends at of the price list "Wholesale prices"`, "discount=20 offers=1"},
	{"price_lists.set_price", `{"id":1,"variant_id":2,"amount_minor":1800}`, `Offer MUG-001 at $18.00, in place of $24.00, on the price list "Wholesale prices"`, "discount=25 offers=1"},
	{"price_lists.remove_price", `{"id":1,"variant_id":1}`, `Take TOTE-001 off the price list "Wholesale prices"`, "removals=1"},
	{"reviews.update", `{"id":1,"status":"approved"}`, `Make review 1 (5 stars, of "Canvas Tote Bag") approved`, "outbound_text=1"},
	{"reviews.update", `{"id":3,"status":"rejected"}`, `Make review 3 (4 stars, of "Canvas Tote Bag") rejected`, "removals=1"},
	{"contact.update", `{"id":1,"status":"archived"}`, "Mark contact message 1 as archived", "removals=1"},
	{"contact.reply", `{"id":1,"body":"Soon."}`, `Answer contact message 1 with "Soon."`, "messages=1 outbound_text=1"},
	{"recovery.send", `{"id":1}`, "Email a reminder about abandoned cart 1 ($120.00)", "messages=1"},
	{"recovery.suppress", `{"id":3,"reason":"other"}`, "Stop the reminders about abandoned cart 3 ($12.00)", "removals=1"},
}

// addShippingRate gives the cases a zone and a rate to change, since the sandbox starts with none.
func addShippingRate(t testing.TB, shop *sandbox.Store) {
	t.Helper()
	for _, c := range []struct{ path, body string }{
		{"zones", `{"name":"UK","countries":["GB"]}`},
		{"rates", `{"zone_id":1,"name":"Post","price_minor":900}`},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/api/admin/shipping/"+c.path, strings.NewReader(c.body))
		request.Header.Set("Authorization", "Bearer "+shop.Token())
		response := httptest.NewRecorder()
		shop.ServeHTTP(response, request)
		testkit.Equal(t, "the status", response.Code, http.StatusCreated)
	}
}

func caseTool(i int) string { return fmt.Sprint("case_", i) }

// serviceTools has a tool for each of serviceCases, which sends just its input.
func serviceTools(t *testing.T) registry.Options {
	t.Helper()
	rights := map[string][]string{}
	services, findings := registry.Options{}.Contracts()
	testkit.Check(t, findings.Err())
	for _, offered := range services {
		rights[offered.Name] = offered.Rights
	}
	files := fstest.MapFS{}
	for i, c := range serviceCases {
		var fields map[string]json.RawMessage
		testkit.Check(t, json.Unmarshal([]byte(c.input), &fields))
		// JSON is an expression too.
		input := map[string]string{}
		for name, value := range fields {
			input[name] = string(value)
		}
		files[caseTool(i)+".yaml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "{name: %s, description: d, service: %s, rights: %s, mutating: true, input: %s}",
			caseTool(i), c.service, testkit.Encode(t, rights[c.service]), testkit.Encode(t, input))}
	}
	return registry.Options{Files: files}
}
