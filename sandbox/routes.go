package sandbox

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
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

var coreRoutes = []route{
	{"GET", "/health", anyone, health},
	{"GET", "/health/ready", anyone, ready},

	{"GET", "/api/admin/auth-state", anyone, authState},
	{"POST", "/api/admin/auth-with-password", anyone, signIn},
	{"POST", "/api/admin/auth-refresh", need(), refreshSession},
	{"POST", "/api/admin/auth-logout", need(), signOut},
	{"GET", "/api/admin/me", need(), whoAmI},
	{"GET", "/api/admin/settings", need(), getSettings},
	{"GET", "/api/admin/store", need(), getProfile},
	{"GET", "/api/admin/diagnostics", need("store.operate"), getDiagnostics},
	{"GET", "/api/admin/events", need("store.operate"), listEvents},
	{"GET", "/api/admin/audit", need("store.operate"), listAudit},

	{"GET", "/api/admin/products", need("catalog.read"), listProducts},
	{"POST", "/api/admin/products", need("catalog.write"), told(createProduct, "product.create", "product.created")},
	{"GET", "/api/admin/products/{id}", need("catalog.read"), getProduct},
	{"PATCH", "/api/admin/products/{id}", need("catalog.write"), told(patchProduct, "product.update", "product.updated")},
	{"DELETE", "/api/admin/products/{id}", need("catalog.write"), told(deleteProduct, "product.delete", "product.deleted")},
	{"GET", "/api/variants/{id}", anyone, getPublicVariant},
	{"GET", "/api/products/sku/{sku}", anyone, getProductBySKU},
	{"PATCH", "/api/admin/variants/{id}", need("catalog.write"), patchVariant},
	{"POST", "/api/admin/variants/{id}/inventory", need("inventory.write"), updateStock},
	{"GET", "/api/admin/inventory/low-stock", need("inventory.read"), listLowStock},
	{"POST", "/api/admin/discounts", need("discounts.write"), told(createDiscount, "discount.create", "")},
	{"GET", "/api/admin/discounts", need("discounts.read"), listDiscounts},
	{"GET", "/api/admin/discounts/{id}", need("discounts.read"), getDiscount},
	{"PATCH", "/api/admin/discounts/{id}", need("discounts.write"), told(patchDiscount, "discount.update", "")},
	{"DELETE", "/api/admin/discounts/{id}", need("discounts.write"), told(deleteDiscount, "discount.delete", "")},
	{"GET", "/api/admin/discounts/{id}/orders", need("discounts.read", "orders.read"), listRedemptions},

	{"POST", "/api/admin/products/{id}/variants", need("catalog.write"), told(createVariant, "product.variant_create", "")},
	{"PUT", "/api/admin/products/{id}/options", need("catalog.write"), replaceOptions},
	{"PUT", "/api/admin/products/{id}/collections", need("collections.write"), told(setProductCollections, "product.collections", "")},
	{"GET", "/api/admin/collections", need("collections.read"), listCollections},
	{"POST", "/api/admin/collections", need("collections.write"), told(createCollection, "collection.create", "")},
	{"GET", "/api/admin/collections/{id}", need("collections.read"), getCollection},
	{"PATCH", "/api/admin/collections/{id}", need("collections.write"), told(patchCollection, "collection.update", "collection.updated")},
	{"GET", "/api/admin/collections/{id}/products", need("collections.read"), listCollectionProducts},
	{"PUT", "/api/admin/collections/{id}/products", need("collections.write"), told(setCollectionProducts, "collection.products", "collection.updated")},
	{"GET", "/api/admin/categories", need("categories.read"), listCategories},
	{"POST", "/api/admin/categories", need("categories.write"), told(createCategory, "category.create", "")},
	{"GET", "/api/admin/categories/{id}", need("categories.read"), getCategory},
	{"PATCH", "/api/admin/categories/{id}", need("categories.write"), told(patchCategory, "category.update", "")},
	{"GET", "/api/admin/media", need("media.read"), listMedia},
	{"POST", "/api/admin/media/link", need("media.write"), linkMedia},
	{"GET", "/api/admin/products/{id}/media", need("media.read"), getGallery},
	{"PUT", "/api/admin/products/{id}/media", need("media.write"), told(setGallery, "product.media", "")},

	{"GET", "/api/admin/locations", need("locations.read"), listLocations},
	{"GET", "/api/admin/locations/{id}/stock", need("inventory.read"), listLocationStock},
	{"GET", "/api/admin/locations/{id}/movements", need("inventory.read"), listLocationMovements},
	{"GET", "/api/admin/variants/{id}/stock", need("inventory.read"), listVariantStock},
	{"POST", "/api/admin/variants/{id}/stock/transfer", need("inventory.write"), transferStock},
	{"GET", "/api/admin/variants/{id}/movements", need("inventory.read"), listMovements},

	{"GET", "/api/admin/orders", need("orders.read"), listOrders},
	{"POST", "/api/admin/orders", need("orders.write"), createOrder},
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
	{"DELETE", "/api/admin/fulfillments/{id}", need("orders.fulfill"), deleteFulfillment},
	{"PUT", "/api/admin/orders/{id}/lines", need("orders.write"), replaceLines},
	{"POST", "/api/admin/orders/{id}/check-payment", need("orders.write"), checkPayment},
	{"GET", "/api/admin/notifications", need("orders.read"), listNotifications},
	{"POST", "/api/admin/notifications/{id}/resend", need("orders.write"), resendNotification},

	{"GET", "/api/admin/customer-groups", need("groups.read"), listGroups},
	{"POST", "/api/admin/customer-groups", need("groups.write"), createGroup},
	{"GET", "/api/admin/customer-groups/{id}/members", need("customers.read"), listMembers},
	{"POST", "/api/admin/customer-groups/{id}/members", need("groups.write"), addMember},
	{"DELETE", "/api/admin/customer-groups/{id}/members", need("groups.write"), removeMember},
	{"GET", "/api/admin/price-lists", need("pricing.read"), listPriceLists},
	{"POST", "/api/admin/price-lists", need("pricing.write"), createPriceList},
	{"PATCH", "/api/admin/price-lists/{id}", need("pricing.write"), patchPriceList},
	{"GET", "/api/admin/price-lists/{id}/prices", need("pricing.read"), listPrices},
	{"PUT", "/api/admin/price-lists/{id}/prices", need("pricing.write"), setPrice},
	{"DELETE", "/api/admin/price-lists/{id}/prices", need("pricing.write"), deletePrice},

	{"GET", "/api/admin/customers", need("customers.read"), listCustomers},
	{"GET", "/api/admin/reports/sales", need("reports.read"), reportSales},
	{"GET", "/api/admin/reports/top-products", need("reports.read"), listTopProducts},
	{"GET", "/api/admin/reports/payouts", need("payouts.read"), reportPayouts},
	{"GET", "/api/admin/carts", need("carts.read"), listCarts},
	{"GET", "/api/admin/carriers", need("orders.read"), listCarriers},
	{"GET", "/api/admin/tax-rates", need("taxes.read"), listTaxRates},
	{"POST", "/api/admin/tax-rates", need("taxes.write"), createTaxRate},
	{"PATCH", "/api/admin/tax-rates/{id}", need("taxes.write"), patchTaxRate},
	{"GET", "/api/admin/shipping/zones", need("shipping.read"), listZones},
	{"POST", "/api/admin/shipping/zones", need("shipping.write"), createZone},
	{"PATCH", "/api/admin/shipping/zones/{id}", need("shipping.write"), patchZone},
	{"POST", "/api/admin/shipping/rates", need("shipping.write"), createRate},
	{"PATCH", "/api/admin/shipping/rates/{id}", need("shipping.write"), patchRate},
	{"DELETE", "/api/admin/shipping/rates/{id}", need("shipping.write"), deleteRate},
	{"GET", "/api/admin/gift-cards", need("discounts.read"), listGiftCards},
	{"POST", "/api/admin/gift-cards", need("discounts.write"), issueGiftCard},

	{"POST", "/api/carts", anyone, createBasket},
	{"POST", "/api/carts/{token}/line-items", anyone, addToBasket},
	{"PUT", "/api/carts/{token}/gift-card", anyone, offerGiftCard},
	{"POST", "/api/checkout/{method}", anyone, checkOutBasket},
}

// moduleRoutes are those of the modules in shopModules.
var moduleRoutes = []route{
	{"GET", "/api/admin/x/reviews", need("reviews.read"), listReviews},
	{"PATCH", "/api/admin/x/reviews/{id}", need("reviews.moderate"), patchReview},

	{"GET", "/api/admin/x/contact/messages", need("contact.read"), listMessages},
	{"GET", "/api/admin/x/contact/messages/{id}", need("contact.read"), getMessage},
	{"PATCH", "/api/admin/x/contact/messages/{id}", need("contact.write"), patchMessage},
	{"POST", "/api/admin/x/contact/messages/{id}/reply", need("contact.reply"), answerMessage},

	{"GET", "/api/admin/x/cart-recovery/abandonments", need("abandonment.read"), listAbandonments},
	{"GET", "/api/admin/x/cart-recovery/abandonments/{id}", need("abandonment.read"), getAbandonment},
	{"POST", "/api/admin/x/cart-recovery/abandonments/{id}/send", need("abandonment.contact"), sendReminder},
	{"POST", "/api/admin/x/cart-recovery/abandonments/{id}/suppress", need("abandonment.suppress"), suppressReminders},

	{"GET", "/api/admin/x/translations/{kind}/{id}", need("catalog.read"), listTranslations},
	{"PUT", "/api/admin/x/translations/{kind}/{id}/{language}", need("catalog.write"), putTranslation},
}

var routes = slices.Concat(coreRoutes, moduleRoutes)

func (s *Store) routes() []route {
	if s.withoutModules {
		return coreRoutes
	}
	return routes
}

// findRoute returns the first route that fits, and its path parameters. path
// is still escaped, so that a SKU may hold a slash.
func findRoute(table []route, method, path string) (route, map[string]string, error) {
	if method == http.MethodHead {
		method = http.MethodGet
	}
	segments := strings.Split(path, "/")
	for i := range segments {
		segments[i], _ = url.PathUnescape(segments[i]) // net/url made the escapes
	}
	known := false
	for _, rt := range table {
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
