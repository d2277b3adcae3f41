package sandbox

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	orderPrefix  = "GC-"
	flatShipping = 600
	cartLife     = 30 * 24 * time.Hour
	orderLife    = 24 * time.Hour
)

// provider is a payment method or a way of shipping.
type provider struct {
	Code           string `json:"code"`
	Name           string `json:"name"`
	Module         string `json:"module"`
	Configured     bool   `json:"configured"`
	ChecksPayments bool   `json:"checks_payments,omitempty"`
	refunds        bool
}

// Both lists are sorted by code, as the API promises.
var (
	paymentMethods = []provider{
		{Code: "card", Name: "Card (simulated)", Module: "sandbox", Configured: true, ChecksPayments: true, refunds: true},
		{Code: "cod", Name: "Cash on delivery", Module: "core", Configured: true},
		{Code: "wallet", Name: "Wallet (not set up)", Module: "sandbox"},
	}
	fulfillmentProviders = []provider{
		{Code: "courier", Name: "Courier (not set up)", Module: "sandbox"},
		{Code: "manual", Name: "Manual", Module: "core", Configured: true},
	}
)

// shopModules are the engine's optional modules that the sandbox plays.
var shopModules = []string{"cart-recovery", "contact", "reviews", "translations"}

func findProvider(among []provider, code string) (provider, bool) {
	i := slices.IndexFunc(among, func(p provider) bool { return p.Code == code })
	if i < 0 {
		return provider{}, false
	}
	return among[i], true
}

func health(*call) (reply, error) {
	return record(map[string]string{"status": "ok", "version": version}), nil
}

func ready(c *call) (reply, error) {
	if c.count(`SELECT count(*) FROM meta`); c.err != nil {
		c.err = &apiError{http.StatusServiceUnavailable, "not_ready", "the database is not reachable"}
	}
	return record(map[string]string{"status": "ready", "version": version, "currency": currencyMark, "language": language}), nil
}

func getSettings(c *call) (reply, error) {
	modules := []string{"sandbox"}
	if c.store.mcpModule {
		modules = append(modules, "mcp")
	}
	if !c.store.withoutModules {
		modules = append(modules, shopModules...)
	}
	slices.Sort(modules)
	var channels []jsonObject
	for _, n := range notifiers {
		channels = append(channels, jsonObject{"channel": n.channel, "delivers": n.Delivers, "backends": []notifier{n}})
	}
	return record(map[string]any{
		"version":               version,
		"currency":              currencyMark,
		"default_language":      language,
		"languages":             shopLanguages,
		"prices_include_tax":    false,
		"flat_shipping":         money(flatShipping),
		"order_prefix":          orderPrefix,
		"cart_ttl_seconds":      int64(cartLife.Seconds()),
		"order_ttl_seconds":     int64(orderLife.Seconds()),
		"media_uploads_enabled": false,
		"payment_methods":       paymentMethods,
		"fulfillment_providers": fulfillmentProviders,
		"modules":               modules,
		"notifier_channels":     channels,
	}), nil
}

// getProfile answers GET /store, where a string that is not set is empty.
func getProfile(c *call) (reply, error) {
	where := c.locale()
	return record(jsonObject{
		"name":            "Sandbox Goods",
		"legal_name":      "Sandbox Goods LLC",
		"email":           "hello@example.com",
		"phone":           "+15035550100",
		"country":         "US",
		"tax_id":          "",
		"timezone":        where.TimeZone,
		"language":        language,
		"languages":       shopLanguages,
		"currency":        where.Currency,
		"currency_locked": true,
		"logo_url":        "",
	}), nil
}

type check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Hint   string `json:"hint,omitempty"`
}

// getDiagnostics keeps the engine's names and order for the checks. Those for
// parts the sandbox lacks say so.
func getDiagnostics(c *call) (reply, error) {
	operators := c.count(`SELECT count(*) FROM users`)
	active := c.count(`SELECT count(*) FROM products WHERE status = 'active'`)
	reserved := c.count(`SELECT coalesce(sum(reserved), 0) FROM stock`)
	promised := c.count(`SELECT coalesce(sum(line.value ->> 'quantity'), 0) FROM orders, json_each(doc, '$.line_items') line
		WHERE status = 'pending' AND line.value ->> 'location_id' AND line.value ->> 'variant_id'`)
	reservations := check{Name: "stock reservations", Status: "ok",
		Detail: fmt.Sprintf("%d units reserved, %d on pending orders", reserved, promised)}
	if reserved != promised {
		reservations.Status, reservations.Hint = "fail", "reset the sandbox"
	}
	checks := []check{
		{Name: "database", Status: "ok", Detail: "SQLite; this sandbox is a stand-in for a GoCommerce store"},
		{Name: "migrations", Status: "ok", Detail: fmt.Sprintf("sandbox layout %d", schemaVersion)},
		{Name: "admin access", Status: "ok", Detail: fmt.Sprintf("%d operators and a static token", operators)},
		{Name: "outbox", Status: "ok", Detail: "the sandbox sends no events"},
		reservations,
		{Name: "carts", Status: "ok", Detail: "the sandbox has no carts"},
		{Name: "catalog", Status: "ok", Detail: fmt.Sprintf("%d active products", active)},
		{Name: "providers", Status: "warn", Detail: "payments and shipping are simulated", Hint: "connect a real store to take real orders"},
		{Name: "api contract", Status: "ok", Detail: "the sandbox serves part of the admin API"},
	}
	healthy := !slices.ContainsFunc(checks, func(k check) bool { return k.Status == "fail" })
	return record(map[string]any{"version": version, "at": c.now, "ok": healthy, "checks": checks}), nil
}
