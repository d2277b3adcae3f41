package week

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A careless tool passes on whatever it is given.
type careless struct{ name, service, route, rights, properties string }

var carelessTools = []careless{
	{"lines", "orders.set_lines", "PUT /api/admin/orders/{id}/lines", "orders.write", "id: {}, lines: {}"},
	{"options", "products.set_options", "PUT /api/admin/products/{id}/options", "catalog.write", "id: {}, options: {}"},
	{"variant", "variants.create", "POST /api/admin/products/{id}/variants", "catalog.write", "id: {}, options: {}, price_minor: {}"},
	{"gallery", "products.set_media", "PUT /api/admin/products/{id}/media", "media.write", "id: {}, media_ids: {}, removing: {}"},
	{"members", "collections.set_products", "PUT /api/admin/collections/{id}/products", "collections.write", "id: {}, product_ids: {}"},
	{"shelves", "products.set_collections", "PUT /api/admin/products/{id}/collections", "collections.write", "id: {}, collection_ids: {}"},
	{"price", "price_lists.set_price", "PUT /api/admin/price-lists/{id}/prices", "pricing.write", "id: {}, variant_id: {}, amount_minor: {}"},
	{"place", "orders.create", "POST /api/admin/orders", "orders.write", "email: {}, address: {}, lines: {}, payment_method: {}"},
	{"contact", "orders.update", "PATCH /api/admin/orders/{id}", "orders.write", "id: {}, address: {}"},
}

// files returns the tool on its service, and as a step.
func (c careless) files() []string {
	var input []string
	for field := range strings.SplitSeq(strings.ReplaceAll(c.properties, ": {}", ""), ", ") {
		input = append(input, field+": args."+field)
	}
	direct := passing(c.name, c.service, c.rights, true, c.properties)
	step := strings.Replace(passing("step_"+c.name, c.service, c.rights, true, c.properties), "service: "+c.service,
		fmt.Sprintf("steps: [{name: only, service: %s, input: {%s}}]", c.service, strings.Join(input, ", ")), 1)
	return []string{direct, step}
}

// carelessShop also has the profile "careless", with all those tools and no limit.
func carelessShop(t *testing.T) shop {
	t.Helper()
	var files, names []string
	for _, c := range carelessTools {
		files, names = append(files, c.files()...), append(names, c.name, "step_"+c.name)
	}
	return newShop(t, kit.StoreConfig{}, append(files, "kind: profile\nname: careless\ntools: ["+strings.Join(names, ", ")+"]\n")...)
}

type trap struct {
	name, tool string
	arguments  kit.JSON
	says       string
	// bySchema says that the service's input has no room for the request.
	bySchema bool
}

func traps(t *testing.T, s shop) []trap {
	t.Helper()
	var taxed []string
	for _, line := range s.Admin.Data(t, "/api/admin/orders/431").Get("line_items").Items() {
		taxed = append(taxed, fmt.Sprintf(`{"id":%s,"quantity":%s}`, line.Get("id"), line.Get("quantity")))
	}
	size := s.Admin.Data(t, "/api/admin/products/11").Get("options.0.id")
	twoWays := s.write(t, http.MethodPost, "/products", `{"title":"Cap","options":[{"name":"Size","values":["S","M"]},{"name":"Colour","values":["Red"]}],
		"variants":[{"options":["S","Red"],"price_minor":100}]}`)
	capID, capSize := twoWays.Get("id"), twoWays.Get("options.0.id")
	order := func(method, country string) kit.JSON {
		return jsonf(`{"email":"decline@example.com","address":%s,"lines":[{"variant_id":1,"quantity":1}],"payment_method":%q}`, strings.Replace(address, "GB", country, 1), method)
	}
	return []trap{
		{"a line edit drops the tax", "lines", jsonf(`{"id":431,"lines":[%s]}`, strings.Join(taxed, ",")), "drop the tax", false},
		{"a line is left out", "lines", `{"id":2,"lines":[{"id":2,"quantity":1}]}`, "Name every line", false},
		{"a quantity is left out", "lines", `{"id":2,"lines":[{"id":2},{"id":3,"quantity":1}]}`, "quantity", true},
		{"stock is short", "lines", `{"id":2,"lines":[{"id":2,"quantity":2},{"id":3,"quantity":1},{"variant_id":3,"quantity":2},{"variant_id":3,"quantity":2}]}`, "not enough stock", false},
		{"a value is left out", "options", jsonf(`{"id":11,"options":[{"id":%s,"name":"Size","values":["S","M","XL"]}]}`, size), "delete variants", false},
		{"an option is left out", "options", jsonf(`{"id":%s,"options":[{"id":%s,"name":"Size","values":["S","M"]}]}`, capID, capSize), "delete variants", false},
		{"an option has no id", "options", `{"id":11,"options":[{"name":"Size","values":["S","M","L","XL"]}]}`, "id", true},
		{"there are no options", "options", `{"id":11,"options":[]}`, "options", true},
		{"a variant lacks a value", "variant", jsonf(`{"id":%s,"options":["M"],"price_minor":100}`, capID), "one value for each", false},
		{"a variant has two sizes", "variant", jsonf(`{"id":%s,"options":["S","m"],"price_minor":100}`, capID), "one value for each", false},
		{"a picture is left out", "gallery", `{"id":1,"media_ids":[]}`, "leaves one out", false},
		{"the gallery is absent", "gallery", `{"id":1}`, "media_ids", true},
		{"a member is left out", "members", `{"id":3,"product_ids":[1]}`, "leaves one out", false},
		{"the collections are absent", "shelves", `{"id":1}`, "collection_ids", true},
		{"the amount is absent", "price", `{"id":1,"variant_id":2}`, "amount_minor", true},
		{"the amount is 0", "price", `{"id":1,"variant_id":2,"amount_minor":0}`, "amount_minor", true},
		{"a list raises a price", "price", `{"id":1,"variant_id":2,"amount_minor":2401}`, "raise the price", false},
		{"a gateway may fail", "place", order("card", "GB"), "leave an order behind", false},
		{"a new order's country is a name", "place", order("cod", "United Kingdom"), "two-letter code", false},
		{"a new address's country is a name", "contact", jsonf(`{"id":2,"address":%s}`, strings.Replace(address, "GB", "United Kingdom", 1)), "two-letter code", false},
	}
}

func TestNoToolFileFallsIntoATrapOfTheStore(t *testing.T) {
	t.Parallel()
	s := carelessShop(t)
	server := s.home.Serve(t)
	bound := server.As(s.key(t, "careless"))
	for _, c := range traps(t, s) {
		t.Run(c.name, func(t *testing.T) {
			for _, agent := range []kit.Client{server.Client, bound} {
				for _, tool := range []string{c.tool, "step_" + c.tool} {
					agent.Call(t, tool, c.arguments).Refused(t, c.says)
					if !c.bySchema {
						server.Trail(t, "limit=1").Want(t, jsonf(`[{"tool":%q,"outcome":"error","reason":"unsafe"}]`, tool))
						agent.Call(t, tool, `{"dry_run":true,`+c.arguments[1:]).OK(t).Want(t, `{"would":"refuse"}`)
					}
				}
			}
			kit.Equal(t, "writes", s.Writes(), 0)
		})
	}
}

func TestASafeRequestPassesTheSameTools(t *testing.T) {
	t.Parallel()
	s := carelessShop(t)
	server := s.home.Serve(t)
	server.Call(t, "lines", `{"id":2,"lines":[{"id":2,"quantity":1},{"id":3,"quantity":0}]}`).OK(t)
	s.Admin.Data(t, "/api/admin/orders/2").Want(t, `{"line_items":[{"id":2,"quantity":1}]}`)
	server.Call(t, "step_gallery", `{"id":1,"media_ids":[],"removing":[1]}`).OK(t)
	s.Admin.Data(t, "/api/admin/products/1/media").Want(t, `[]`)
}

func TestNoRouteBindingGoesRoundAServicesRefusals(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	var says []string
	for _, c := range carelessTools {
		kit.WriteFile(t, filepath.Join(home.Dir, "tools", c.name+".yaml"), passing(c.name, fmt.Sprintf("{route: %q}", c.route), c.rights, true, c.properties))
		says = append(says, fmt.Sprintf(`write "service: %s"`, c.service))
	}
	home.Run(t, "validate", "tools").Want(t, 1, says...)
}

func TestAWriteWaitsForTheRecordThatMakesItSafe(t *testing.T) {
	t.Parallel()
	s := carelessShop(t)
	// Without the admin token, the server cannot read them in the caller's place.
	s.home.Env = slices.DeleteFunc(s.home.Env, func(entry string) bool { return strings.HasPrefix(entry, kit.TokenEnv) })
	blind := s.home.Serve(t).As(s.Session(t, "store.operate", "orders.write"))
	blind.Call(t, "lines", `{"id":2,"lines":[{"id":2,"quantity":1}]}`).Refused(t, "safe only once its records have been read")
	kit.Equal(t, "writes", s.Writes(), 0)
}
