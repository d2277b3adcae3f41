package store

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheCatalogueIsLargeAndOffersNothingDangerous(t *testing.T) {
	if n := len(Builtin().Entries); n < 70 {
		t.Errorf("the catalogue has %d routes", n)
	}
	for _, e := range Builtin().Entries {
		if _, err := ParseRoute(e.Method + " " + e.Path); err != nil || e.danger() != "" {
			t.Errorf("%s: %v %s", e.Name, err, e.danger())
		}
	}
}

func adminRoutes(list string) (routes []string) {
	for _, route := range regexp.MustCompile(`[A-Z]+ \S+`).FindAllString(list, -1) {
		routes = append(routes, strings.Replace(route, " ", " /api/admin/", 1))
	}
	return routes
}

func TestNoNewToolGetsARouteThatNoAgentShouldHave(t *testing.T) {
	barred := regexp.MustCompile("no agent should|no tool may")
	for _, route := range adminRoutes(`
		POST sample-content  DELETE sample-content  DELETE sample-products  POST orders/{id}/access-token
		POST orders/{id}/refunds/{refund_id}/settle  PUT notifications/templates/{channel}/{event}  POST notifications/test-email
		POST carts/verify-email  DELETE customer-groups/{id}  POST gift-cards  GET gift-cards/{id}  PATCH gift-cards/7
		DELETE vendors/{id}  POST vendors/{id}/users  GET reports/custom  POST reports/custom/{id}/run  POST events/{id}/retry
		POST events/retry-dead  POST maintenance/sweep-unpaid  GET errors  PATCH errors/{id}  PATCH store  POST domains
		DELETE domains/{host}  POST domains/{host}/primary  GET plugins  PATCH plugins/{key}  GET export/admin-orders
		GET export/{what}  POST import/products  PATCH me  POST me/revoke-sessions  GET auth-state  POST install  POST signup
		GET invitations/accept/{token}  GET superusers  PUT superusers/{id}/role  GET roles/names  GET api-keys/{id}/secret
		POST x/cart-recovery/abandonments/{id}/link  PUT x/cart-recovery/settings  POST x/newsletter/subscriptions
		GET x/newsletter/subscriptions.csv  GET x/navigation/export  GET x/invoices/tally  DELETE x/identity/customers/{id}
		POST x/ads/spend/import  GET x/import-amazon/jobs  GET x/webhooks/endpoints  POST x/mcp  GET reports/{kind}`) {
		if _, err := ParseNewRoute(route); err == nil || !barred.MatchString(err.Error()) {
			t.Errorf("%s: %v", route, err)
		}
	}
}

func TestTheirHarmlessNeighboursStayOpen(t *testing.T) {
	for _, route := range adminRoutes(`
		GET sample-content  GET gift-cards  GET customer-groups/{id}  DELETE vendors/{id}/offers/{variantId}  GET events/{id}
		GET domains  GET import/products/template  GET notifications/templates  GET x/invoices/{orderId}
		GET x/invoices/tally/ledgers  GET x/newsletter/subscriptions  GET x/cart-recovery/settings  DELETE x/reviews/{id}`) {
		if _, err := ParseNewRoute(route); err != nil {
			t.Errorf("%s: %v", route, err)
		}
	}
}
