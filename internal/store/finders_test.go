package store_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestFindersTakeWholeValuesAndNeverGuess(t *testing.T) {
	var reached []string
	shop := kit.NewStore(t, kit.StoreConfig{})
	client := newClient(t, store.Config{Token: shop.Admin.Token, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached = append(reached, r.URL.Path)
		shop.Shop.ServeHTTP(w, r)
	})})
	// These drafts get the ids 101 to 104.
	for _, draft := range []kit.JSON{
		`{"title":"Twin","slug":"twin-a","sku":"7","price_minor":1}`,
		`{"title":"Twin","slug":"twin-b","sku":"900100","price_minor":1}`,
		`{"title":"twin","slug":"twin-c","sku":"A/B 1","price_minor":1}`,
		`{"title":"#1 Fan","sku":"#FAN","price_minor":1}`,
	} {
		shop.Admin.Do(t, http.MethodPost, "/api/admin/products", draft, "Content-Type: application/json").Want(t, http.StatusCreated)
	}
	for _, c := range []struct {
		service, input, text string
		want                 kit.JSON
		refusal              string
	}{
		{"orders.find", "number", " #gc-000042 ", `{"id":42}`, ""},
		{"orders.find", "number", "GC-00004", `{"id":4}`, ""},
		{"orders.find", "number", "GC-900004", "", `not_found: no order has the number "GC-900004"$`},
		{"orders.find", "number", "ava.carter@example.com", "", "not_found"},
		{"customers.find", "customer", "AVA.CARTER@example.com", `{"name":"Ava Carter"}`, ""},
		{"customers.find", "customer", "ava.carter@example.co", "", `"ava.carter@example.co"$`},
		{"variants.find", "sku", "mug-001", `{"id":2}`, ""},
		{"variants.find", "sku", "A/B 1", `{"product_id":103}`, ""},
		{"variants.find", "sku", "#FAN", `{"product_id":104}`, ""},
		{"variants.find", "sku", "MUG-01", "", `did you mean "MUG-001"`},
		{"products.find", "product", "stoneware mug", `{"id":2}`, ""},
		{"products.find", "product", "TOTE-001", `{"id":1,"variants":[{"cost":{"amount_minor":1500}}]}`, ""},
		{"products.find", "product", "twin-b", `{"id":102}`, ""},
		{"products.find", "product", "twin", `{"id":103}`, ""},
		{"products.find", "product", "Twin", "", "ambiguous"},
		{"products.find", "product", "8", "", "digits alone are never taken for an id"},
		{"products.find", "product", "id:8", `{"id":8}`, ""},
		{"products.find", "product", "7", `{"id":101}`, ""},
		{"products.find", "product", "900100", `{"id":102}`, ""},
		{"products.find", "product", "Stoneware", "", "not_found"},
		{"collections.find", "collection", "new-arrivals", `{"id":2}`, ""},
		{"categories.find", "category", "kitchen", `{"id":2}`, ""},
		{"categories.find", "category", "Kitchn", "", `did you mean "Kitchen"`},
		{"locations.find", "location", "Downtown shop", `{"code":"shop"}`, ""},
		{"discounts.find", "code", "welcome10", `{"id":1}`, ""},
		{"discounts.find", "code", "WELCOME", "", "not_found"},
		{"groups.find", "group", "charity", `{"name":"Charities"}`, ""},
		{"price_lists.find", "name", "wholesale prices", `{"id":1}`, ""},
		{"customers.groups", "email", "Ava.Carter@example.com", `[{"code":"wholesale"}]`, ""},
		{"store.period", "first_day", "2026-01-01", `{"from":"2026-01-01T00:00:00Z","time_zone":"UTC"}`, ""},
	} {
		t.Run(c.service+" "+c.text, func(t *testing.T) {
			reached = nil
			services := store.Builtin().Services(client)
			finder := services[slices.IndexFunc(services, func(s store.Entry) bool { return s.Name == c.service })]
			reply, err := finder.Call(t.Context(), map[string]any{c.input: c.text})
			switch {
			case c.refusal == "":
				kit.Check(t, err)
				kit.JSON(reply.Data).Want(t, c.want)
			case err == nil || !strings.Contains(err.Error()+"$", c.refusal):
				t.Errorf("got %.200s and %v, want %s", reply.Data, err, c.refusal)
			}
			for _, path := range reached {
				declared := slices.ContainsFunc(finder.Routes(), func(e store.Entry) bool { return e.Matches(http.MethodGet, path) })
				kit.Equal(t, "doctor knows of "+path, declared, true)
			}
		})
	}
}
