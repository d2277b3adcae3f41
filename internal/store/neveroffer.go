package store

import (
	"slices"
	"strings"
)

// neverOffer lists the routes that no agent should have, with all that lies under
// them. Paths follow /api/admin. Each may start with the methods that it is about.
var neverOffer = []struct {
	why   string
	paths []string
}{
	{"it grants access to the store", []string{
		"superusers", "invitations", "roles", "install", "PATCH,POST me", "POST vendors/{id}/users",
	}},
	{"its reply is a secret that can be spent", []string{"POST gift-cards", "gift-cards/{id}", "x/cart-recovery/abandonments/{id}/link"}},
	{"it runs raw SQL", []string{"reports/custom"}},
	{"it overwrites or deletes records in bulk", []string{
		"POST import", "POST,DELETE sample-content", "DELETE sample-products", "DELETE customer-groups/{id}$", "DELETE vendors/{id}$",
		"x/navigation/import", "x/reviews/import", "x/ads/spend/import", "x/import-amazon", "x/import-shopify", "DELETE x/identity/customers",
	}},
	{"it discloses records in bulk", []string{
		"export", "errors", "x/navigation/export", "x/reviews/export", "x/newsletter/subscriptions.csv", "x/invoices/tally$",
	}},
	{"it can send data, money or mail elsewhere", []string{
		"plugins", "x/webhooks", "POST,DELETE domains", "PATCH store", "PUT,DELETE notifications/templates", "notifications/test-email",
		"PUT x/cart-recovery/settings", "POST x/newsletter/subscriptions", "x/telegram-alerts", "x/ask-ai/proposals/{id}/apply",
	}},
	{"it asserts what only a person can check", []string{"orders/{id}/refunds/{id}/settle", "carts/verify-email"}},
	{"it forces side effects", []string{"POST events", "maintenance"}},
}

// danger says why no agent should have the route, or one that it could become, or returns "".
// A $ in the list ends a path that stands for itself alone.
func (e Endpoint) danger() string {
	segments := strings.Split(e.Path, "/")
	for _, group := range neverOffer {
		for _, entry := range group.paths {
			words := strings.Fields(entry)
			path, alone := strings.CutSuffix(words[len(words)-1], "$")
			parts := strings.Split("/api/admin/"+path, "/")
			hasMethod := len(words) == 1 || slices.Contains(strings.Split(words[0], ","), e.Method)
			fits := len(segments) == len(parts) || (len(segments) > len(parts) && !alone)
			if hasMethod && fits && overlap(segments[:len(parts)], parts) && !isID(segments[len(parts)-1], parts[len(parts)-1]) {
				return group.why
			}
		}
	}
	return ""
}

// isID reports whether a placeholder such as {id} stands where the listed route ends in a word.
func isID(segment, part string) bool {
	return strings.HasSuffix(strings.ToLower(segment), "id}") && !placeholder.MatchString(part)
}
