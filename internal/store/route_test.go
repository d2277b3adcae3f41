package store_test

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

func TestParseRoute(t *testing.T) {
	for pattern, refusal := range map[string]string{
		"GET /api/admin/x/invoices/{id}":           "",
		"POST /x/loyalty/award":                    "",
		"GET /api/admin/orders/export":             "",
		"DELETE /api/admin/products/{id}":          "",
		"POST /api/admin/orders/{n}/refund":        "service: orders.refund",
		"POST /api/admin/orders/12/refund":         "service: orders.refund",
		"POST /api/admin/orders/{id}/{action}":     "credentials",
		"POST /api/admin/orders/{id}/access-token": "credentials",
		"POST /api/admin/{what}":                   "credentials",
		"GET /api/admin/api-keys/3/secret":         "credentials",
		"POST /api/admin/auth-refresh":             "credentials",
		"POST /api/admin/x/mcp":                    "own route",
		"GET /api/admin/x/{module}/audit":          "own route",
		"POST /x/mcp/anything":                     "own route",
		"GET /api/stores":                          "other stores",
		"GET http://example.com/api/x":             "starts with /api/",
		"GET /health":                              "starts with /api/",
		"GET /api/admin/x/../orders":               "cannot be part",
		"GET /api/admin/x/%2e%2e/orders":           "cannot be part",
		"GET /api//admin":                          "cannot be part",
		"GET /api/admin/x/a?store=b":               "cannot be part",
		"GET /api/admin/x/a{id}":                   "cannot be part",
		"get /api/admin/x/a":                       "METHOD /path",
	} {
		_, err := store.ParseNewRoute(pattern)
		if (err == nil) != (refusal == "") || (err != nil && !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%s: %v, want %q", pattern, err, refusal)
		}
	}
}

func TestValuesStayInTheirPlace(t *testing.T) {
	e, err := store.ParseNewRoute("GET /api/admin/x/invoices/{id}")
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []map[string]any{
		{}, {"id": ""}, {"id": "."}, {"id": ".."}, {"id": "../../orders"}, {"id": []any{1}},
		{"id": 1, "store": "other"}, {"id": 1, "Store_ID": "other"}, {"id": 1, "q": map[string]any{}},
	} {
		if r, err := e.Request(input); err == nil {
			t.Errorf("%v became %s", input, r.Target)
		}
	}
	r, err := e.Request(map[string]any{"id": "a b?store=x#%2F"})
	if want := "/api/admin/x/invoices/a%20b%3Fstore=x%23%252F"; err != nil || r.Target != want {
		t.Errorf("got %s, %v; want %s", r.Target, err, want)
	}
}
