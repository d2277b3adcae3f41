package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestContractHealth(t *testing.T) {
	a := target(t).as("").with(http.Header{"X-Store": {unique()}})
	r := a.get("/health")
	r.want(200).is(obj{"status": "ok"})
	equal(t, "content type", r.header.Get("Content-Type"), "application/json; charset=utf-8")
	ready := a.get("/health/ready").want(200)
	ready.is(obj{"status": "ready"})
	ready.has("version currency language")
}

func TestContractSettingsAndDiagnostics(t *testing.T) {
	a := target(t)
	settings := a.get("settings").want(200)
	settings.has(`version currency default_language languages.0 prices_include_tax flat_shipping.amount_minor order_prefix
		cart_ttl_seconds order_ttl_seconds media_uploads_enabled modules notifier_channels.0.delivers`)
	for list, builtIn := range map[string]string{"payment_methods": "cod", "fulfillment_providers": "manual"} {
		modules, last := map[string]string{}, ""
		for _, p := range settings.at(list).items() {
			p.has("name configured")
			equal(t, list+" sorted", p.str("code") > last, true)
			last, modules[p.str("code")] = p.str("code"), p.str("module")
		}
		equal(t, "module of "+builtIn, modules[builtIn], "core")
	}
	report := a.get("diagnostics").want(200)
	report.has("version at ok checks.0.status checks.0.detail")
	for i, name := range []string{
		"database", "migrations", "admin access", "outbox", "stock reservations", "carts", "catalog", "providers", "api contract",
	} {
		report.is(obj{fmt.Sprintf("checks.%d.name", i): name})
	}
}

func TestContractUnknownRoutes(t *testing.T) {
	a := target(t).as("") // the route is checked before the credential
	a.get("no-such-route").refused(404)
	a.do("PUT", "settings", nil).refused(405)
}

func TestContractUnknownStore(t *testing.T) {
	a := target(t).as("") // the store is checked before the route and the credential
	a.with(http.Header{"X-Litekart-Store": {unique()}}).get("settings").refusedAs(404, "store_not_found")
	a.with(http.Header{"X-Store": {unique()}}).get("no-such-route").refusedAs(404, "store_not_found")
	a.get("settings?store="+unique()).refusedAs(404, "store_not_found")
}

func TestContractPaging(t *testing.T) {
	a := target(t)
	word := unique()
	for i := range 5 {
		a.post("products", obj{"title": fmt.Sprint(word, i), "price_minor": 100}).want(201)
	}
	list := "products?q=" + word
	a.get(list + "&unknown=1").is(obj{
		"meta": obj{"total": 5, "limit": 50, "offset": 0, "page": 1, "total_pages": 1}, "data.0.title": word + "4",
	})
	a.get(list + "&limit=2&offset=3").is(obj{"meta.page": 2, "meta.total_pages": 3, "data.0.title": word + "1"})
	a.get(list + "&limit=2&offset=1&page=3").is(obj{"meta.offset": 4, "data.0.title": word + "0", "data.1": absent{}})
	a.get(list + "&limit=200&sort=title").is(obj{"data.0.title": word + "0"})
	a.get(list + "&sort=title&order=desc").is(obj{"data.0.title": word + "4"})
}

func TestContractBadListParameters(t *testing.T) {
	a := target(t)
	for _, list := range []string{"products", "orders", "customers", "inventory/low-stock"} {
		for _, query := range []string{"limit=0", "limit=201", "limit=1.5", "limit=x", "offset=-1", "page=0"} {
			a.get(list + "?" + query).refused(400)
		}
	}
	for list, keys := range map[string]string{
		"products":  "title status price available created_at updated_at id",
		"orders":    "number status payment_status email name total created_at id",
		"customers": "email orders spent first_order_at last_order_at",
	} {
		for key := range strings.FieldsSeq(keys) {
			a.get(list + "?limit=1&sort=" + key).want(200)
		}
		for _, query := range []string{"sort=nope", "order=asc", "order=up&sort=" + strings.Fields(keys)[0]} {
			a.get(list + "?" + query).refused(400)
		}
	}
}

func TestContractEmptyListsAreNull(t *testing.T) {
	a := target(t)
	for _, list := range []string{"products", "orders", "customers"} {
		a.get(list + "?q=" + unique()).is(obj{"data": nil, "meta.total": 0, "meta.total_pages": 0})
	}
	a.get("inventory/low-stock?offset=1000000").is(obj{"data": []any{}})
}

const missingID = 999999999

func TestContractPathIDs(t *testing.T) {
	a := target(t)
	for _, rt := range []struct {
		method, path string
		body         any
	}{
		{"GET", "products/%v", nil}, {"PATCH", "products/%v", obj{"title": "x"}},
		{"PATCH", "variants/%v", obj{"price_minor": 1}}, {"POST", "variants/%v/inventory", obj{"adjust": 1}},
		{"GET", "orders/%v", nil}, {"POST", "orders/%v/mark-paid", nil}, {"POST", "orders/%v/cancel", nil},
		{"POST", "orders/%v/deliver", nil}, {"POST", "orders/%v/refund", nil},
	} {
		for _, id := range []string{"0", "-1", "1.5", "abc", "9223372036854775808"} {
			a.do(rt.method, fmt.Sprintf(rt.path, id), rt.body).refused(400)
		}
		a.do(rt.method, fmt.Sprintf(rt.path, missingID), rt.body).refused(404)
	}
}

func TestContractStrictBodies(t *testing.T) {
	a := target(t)
	p := a.newProduct(1)
	variant := route("variants/%d", p.at("variants.0"))
	for _, body := range []string{
		``, `{`, `[]`, `{} {}`, `{"price":5}`, `{"price_minor":19.99}`, `{"price_minor":"5"}`, `{"cost_minor":0.5}`,
		`{"stock_on_hand":5}`, `{"options":[]}`, `{"dimensions":{}}`, `{"metadata":[]}`,
		`{"barcode":"` + strings.Repeat("1", 1<<20) + `"}`,
	} {
		a.patch(variant, body).refused(400)
	}
	a.get(route("products/%d", p)).want(200).same(p)

	o := a.orderIn("confirmed")
	for _, path := range []string{
		route("orders/%d/mark-paid", o), route("orders/%d/cancel", o), route("orders/%d/refund", o),
		"create-fulfillment", "products", "discounts", variant + "/inventory", "auth-with-password",
	} {
		a.post(path, obj{"surprise": 1}).refused(400).mentions("surprise")
	}
	a.post("products", obj{"title": unique(), "variants": []obj{{"surprise": 1}}}).refused(400)
	a.reload(o).same(o)
}
