package sandbox

import (
	"fmt"
	"net/http"
	"strings"
)

// route is one line of the API. Its handler runs in a transaction, which may
// write unless the method is GET and is undone if the handler fails.
type route struct {
	method string
	path   string // a segment in braces matches anything
	access access
	handle func(*call) (reply, error)
}

// access says who may call a route. The zero value admits any valid credential.
type access struct {
	public bool
	rights []string // all are required
}

func need(rights ...string) access { return access{rights: rights} }

var anyone = access{public: true}

var routes = []route{
	{"GET", "/health", anyone, health},
	{"GET", "/health/ready", anyone, ready},

	{"GET", "/api/admin/auth-state", anyone, authState},
	{"POST", "/api/admin/auth-with-password", anyone, signIn},
	{"POST", "/api/admin/auth-refresh", need(), refreshSession},
	{"POST", "/api/admin/auth-logout", need(), signOut},
	{"GET", "/api/admin/me", need(), whoAmI},
	{"GET", "/api/admin/settings", need(), getSettings},
	{"GET", "/api/admin/diagnostics", need("store.operate"), getDiagnostics},

	{"GET", "/api/admin/products", need("catalog.read"), listProducts},
	{"POST", "/api/admin/products", need("catalog.write"), createProduct},
	{"GET", "/api/admin/products/{id}", need("catalog.read"), getProduct},
	{"PATCH", "/api/admin/products/{id}", need("catalog.write"), patchProduct},
	{"GET", "/api/variants/{id}", anyone, getPublicVariant},
	{"PATCH", "/api/admin/variants/{id}", need("catalog.write"), patchVariant},
	{"POST", "/api/admin/variants/{id}/inventory", need("inventory.write"), updateStock},
	{"GET", "/api/admin/inventory/low-stock", need("inventory.read"), listLowStock},
	{"POST", "/api/admin/discounts", need("discounts.write"), createDiscount},
	{"GET", "/api/admin/discounts", need("discounts.read"), listDiscounts},
	{"GET", "/api/admin/discounts/{id}", need("discounts.read"), getDiscount},
	{"PATCH", "/api/admin/discounts/{id}", need("discounts.write"), patchDiscount},

	{"POST", "/api/admin/products/{id}/variants", need("catalog.write"), createVariant},
	{"PUT", "/api/admin/products/{id}/collections", need("collections.write"), setProductCollections},
	{"GET", "/api/admin/collections", need("collections.read"), listCollections},
	{"POST", "/api/admin/collections", need("collections.write"), createCollection},

	{"GET", "/api/admin/locations", need("locations.read"), listLocations},
	{"GET", "/api/admin/variants/{id}/stock", need("inventory.read"), listVariantStock},
	{"POST", "/api/admin/variants/{id}/stock/transfer", need("inventory.write"), transferStock},
	{"GET", "/api/admin/variants/{id}/movements", need("inventory.read"), listMovements},

	{"GET", "/api/admin/orders", need("orders.read"), listOrders},
	{"GET", "/api/admin/orders/{id}", need("orders.read"), getOrder},
	{"POST", "/api/admin/orders/{id}/mark-paid", need("orders.write"), markPaid},
	{"POST", "/api/admin/orders/{id}/cancel", need("orders.write"), cancelOrder},
	{"POST", "/api/admin/orders/{id}/deliver", need("orders.write"), deliverOrder},
	{"POST", "/api/admin/orders/{id}/refund", need("orders.refund"), refundOrder},
	{"POST", "/api/admin/create-fulfillment", need("orders.fulfill"), createFulfillment},

	{"GET", "/api/admin/orders/{id}/timeline", need("orders.read"), listTimeline},
	{"PATCH", "/api/admin/orders/{id}", need("orders.write"), patchOrder},
	{"POST", "/api/admin/orders/{id}/mark-unpaid", need("orders.write"), markUnpaid},
	{"POST", "/api/admin/orders/{id}/returns", need("orders.write"), recordReturn},
	{"DELETE", "/api/admin/orders/{id}/returns/{return_id}", need("orders.write"), withdrawReturn},
	{"PATCH", "/api/admin/fulfillments/{id}", need("orders.fulfill"), patchFulfillment},

	{"GET", "/api/admin/customers", need("customers.read"), listCustomers},
	{"GET", "/api/admin/reports/sales", need("reports.read"), reportSales},
	{"GET", "/api/admin/reports/top-products", need("reports.read"), listTopProducts},
	{"GET", "/api/admin/carts", need("carts.read"), listCarts},
}

// findRoute returns the first route that fits, and its path parameters.
func findRoute(method, path string) (route, map[string]string, error) {
	if method == http.MethodHead {
		method = http.MethodGet
	}
	segments := strings.Split(path, "/")
	known := false
	for _, rt := range routes {
		params, ok := matchPath(rt.path, segments)
		if ok && rt.method == method {
			return rt, params, nil
		}
		known = known || ok
	}
	if known {
		return route{}, nil, &apiError{
			http.StatusMethodNotAllowed, "method_not_allowed", fmt.Sprintf("%s is not allowed on %s", method, path),
		}
	}
	return route{}, nil, notFound("no route for %s %s", method, path)
}

func matchPath(pattern string, segments []string) (map[string]string, bool) {
	if strings.Count(pattern, "/")+1 != len(segments) {
		return nil, false
	}
	params := map[string]string{}
	for i, want := range strings.Split(pattern, "/") {
		if strings.HasPrefix(want, "{") && segments[i] != "" {
			params[strings.Trim(want, "{}")] = segments[i]
		} else if want != segments[i] {
			return nil, false
		}
	}
	return params, true
}
