package sandbox_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

// signIn signs in as owner, manager or staff. An outside store needs those
// three accounts, with their default rights and the sandbox's password.
func (a api) signIn(role string) api {
	a.t.Helper()
	r := a.as("").post("auth-with-password", obj{"identity": role + "@example.com", "password": "sandbox"})
	if r.status == 400 && os.Getenv(urlVariable) != "" {
		a.lacks(role + " account")
	}
	return a.as(r.want(200).str("token"))
}

// guardedRoutes has the right behind each route. The calls change nothing.
var guardedRoutes = []struct{ method, path, right string }{
	{"GET", "diagnostics", "store.operate"},
	{"GET", "products?limit=1", "catalog.read"},
	{"GET", "products/0", "catalog.read"},
	{"GET", "inventory/low-stock?limit=1", "inventory.read"},
	{"GET", "orders?limit=1", "orders.read"},
	{"GET", "orders/0", "orders.read"},
	{"GET", "customers?limit=0", "customers.read"},
	{"GET", "reports/sales?group_by=never", "reports.read"},
	{"POST", "variants/0/inventory", "inventory.write"},
	{"POST", "orders/0/mark-paid", "orders.write"},
	{"POST", "orders/0/cancel", "orders.write"},
	{"POST", "orders/0/deliver", "orders.write"},
	{"POST", "orders/0/refund", "orders.refund"},
	{"POST", "create-fulfillment", "orders.fulfill"},
	{"POST", "products", "catalog.write"},
	{"PATCH", "products/0", "catalog.write"},
	{"PATCH", "variants/0", "catalog.write"},
	{"POST", "discounts", "discounts.write"},
	{"GET", "discounts", "discounts.read"},
	{"PATCH", "discounts/0", "discounts.write"},
	{"POST", "products/0/variants", "catalog.write"},
	{"PUT", "products/0/collections", "collections.write"},
	{"GET", "collections", "collections.read"},
	{"POST", "collections", "collections.write"},
	{"GET", "locations", "locations.read"},
	{"GET", "variants/0/stock", "inventory.read"},
	{"POST", "variants/0/stock/transfer", "inventory.write"},
	{"GET", "variants/0/movements", "inventory.read"},
	{"GET", "orders/0/timeline", "orders.read"},
	{"PATCH", "orders/0", "orders.write"},
	{"POST", "orders/0/mark-unpaid", "orders.write"},
	{"POST", "orders/0/returns", "orders.write"},
	{"DELETE", "orders/0/returns/0", "orders.write"},
	{"PATCH", "fulfillments/0", "orders.fulfill"},
	{"GET", "reports/top-products?by=never", "reports.read"},
	{"GET", "carts", "carts.read"},
	{"GET", "notifications?limit=1", "orders.read"},
	{"POST", "notifications/0/resend", "orders.write"},
	{"GET", "reports/payouts?tz=Nowhere", "payouts.read"},
	{"GET", "categories", "categories.read"},
	{"PATCH", "collections/0", "collections.write"},
	{"GET", "collections/0/products", "collections.read"},
	{"PUT", "collections/0/products", "collections.write"},
	{"POST", "media/link", "media.write"},
	{"GET", "products/0/media", "media.read"},
	{"PUT", "products/0/media", "media.write"},
	{"PUT", "products/0/options", "catalog.write"},
	{"GET", "locations/0/stock", "inventory.read"},
	{"GET", "customer-groups", "groups.read"},
	{"POST", "customer-groups", "groups.write"},
	{"GET", "customer-groups/0/members", "customers.read"},
	{"POST", "customer-groups/0/members", "groups.write"},
	{"DELETE", "customer-groups/0/members", "groups.write"},
	{"GET", "price-lists", "pricing.read"},
	{"POST", "price-lists", "pricing.write"},
	{"PATCH", "price-lists/0", "pricing.write"},
	{"GET", "price-lists/0/prices", "pricing.read"},
	{"PUT", "price-lists/0/prices", "pricing.write"},
	{"DELETE", "price-lists/0/prices", "pricing.write"},
	{"POST", "orders", "orders.write"},
	{"PUT", "orders/0/lines", "orders.write"},
	{"POST", "orders/0/check-payment", "orders.write"},
	{"DELETE", "fulfillments/0", "orders.fulfill"},
}

// checkAccess calls every guarded route and expects a 403 where holds is false.
func (a api) checkAccess(holds func(right string) bool) {
	a.t.Helper()
	for _, rt := range guardedRoutes {
		r := a.do(rt.method, rt.path, nil)
		if !holds(rt.right) {
			r.refused(403).mentions(rt.right)
			r.is(obj{"error.details": absent{}})
		} else if r.status != 200 && r.status != 400 {
			a.t.Errorf("%s: status %d for a holder of %s", r.request, r.status, rt.right)
		}
	}
}

func TestContractUnauthenticated(t *testing.T) {
	a := target(t)
	for _, caller := range []api{a.as(""), a.as(unique()), a.with(http.Header{"Authorization": {"Basic " + a.token}})} {
		r := caller.get("me").refused(401)
		r.is(obj{"error.message": "authentication required"})
		equal(t, "challenge", r.header.Get("WWW-Authenticate"), `Bearer realm="gocommerce admin"`)
		caller.get("settings").refused(401)
	}
	for _, rt := range guardedRoutes {
		a.as("").do(rt.method, rt.path, nil).refused(401)
	}
	a.as("").get("auth-state").want(200).has("installed token_auth password_reset")
}

func TestContractStaticToken(t *testing.T) {
	a := target(t)
	a.get("me").refused(403).mentions("admin token")
	a.with(http.Header{"Authorization": {"bearer " + a.token}}).get("settings").want(200)
	a.post("auth-refresh", nil).refusedAs(400, "not_a_session")
	a.checkAccess(func(string) bool { return true })
}

func TestContractRoles(t *testing.T) {
	for role, denied := range map[string]string{
		"owner":   "",
		"manager": "store.operate",
		"staff":   "store.operate catalog.write inventory.write discounts.write collections.write media.write groups.write pricing.write orders.refund",
	} {
		t.Run(role, func(t *testing.T) {
			a := target(t).signIn(role)
			holds := func(right string) bool { return !strings.Contains(denied, right) }
			a.checkAccess(holds)
			me := a.get("me").want(200)
			me.is(obj{"superuser.email": role + "@example.com", "superuser.role": role, "has_password": true})
			me.has("superuser.id superuser.created_at sessions newest_session")
			for _, rt := range guardedRoutes {
				equal(t, "/me lists "+rt.right, strings.Contains(me.at("superuser.rights").text(), `"`+rt.right+`"`), holds(rt.right))
			}
		})
	}
}

func TestContractSessionLife(t *testing.T) {
	a := target(t).signIn("staff")
	equal(t, "token form", regexp.MustCompile(`^[\w-]{43}$`).MatchString(a.token), true)
	a.get("diagnostics").refused(403).mentions("staff")
	refreshed := a.post("auth-refresh", nil).want(200)
	refreshed.is(obj{"token": a.token, "record.role": "staff"})
	refreshed.has("expires_at record.rights.0")
	a.post("auth-logout", nil).want(204)
	a.get("me").refused(401)
}

func TestContractWrongPassword(t *testing.T) {
	a := target(t).as("")
	a.post("auth-with-password", obj{"email": "owner@example.com", "password": unique()}).refusedAs(400, "invalid_credentials")
	stranger := obj{"identity": unique() + "@example.com", "password": "sandbox"}
	for range 5 {
		a.post("auth-with-password", stranger).refusedAs(400, "invalid_credentials")
	}
	a.post("auth-with-password", stranger).refusedAs(429, "too_many_attempts")
	a.signIn("owner").get("me").want(200)
}
