package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestAnotherCurrencyHasTheSameAmounts(t *testing.T) {
	t.Parallel()
	_, dollars := serve(t, sandbox.Config{})
	_, yen := serve(t, sandbox.Config{Currency: "jpy", TimeZone: "Asia/Tokyo"})
	equal(t, "the same shop", yen.shop() == strings.ReplaceAll(dollars.shop(), "USD", "JPY"), true)
	yen.get("store").want(200).is(obj{"currency": "JPY", "timezone": "Asia/Tokyo"})
	dollars.get("store").want(200).is(obj{"currency": "USD", "timezone": "UTC"})
	yen.place(buying(yen.onSale(1000, 1), 1))
	for _, path := range []string{
		"/health/ready", "settings", "orders/501", "carts", "discounts/1", "discounts/1/orders", "notifications", "locations/1/stock",
		"reports/sales", "reports/payouts", "reports/top-products?currency=JPY", "x/cart-recovery/abandonments",
	} {
		text := yen.get(path).want(200).text()
		if all := strings.Count(text, `"currency":`); all == 0 || strings.Count(text, `"currency":"JPY"`) != all {
			t.Errorf("%s is not all in JPY: %.300s", path, text)
		}
	}
	own := obj{"cost": obj{"amount_minor": 1, "currency": "USD"}}
	yen.patch("products/1", obj{"metadata": own}).want(200).is(obj{"metadata": own})
}

func TestOnlyAResetChangesTheLocale(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shop.db")
	first, a := serve(t, sandbox.Config{Path: path, Currency: "KWD", TimeZone: "Asia/Kuwait"})
	a.post("orders/3/cancel", nil).want(200)
	for _, c := range []struct {
		cfg  sandbox.Config
		want string
	}{
		{sandbox.Config{Currency: "USD"}, "--reset"},
		{sandbox.Config{TimeZone: "UTC"}, "--reset"},
		{sandbox.Config{Currency: "yen!", Reset: true}, "three letters"},
		{sandbox.Config{TimeZone: "Mars/Olympus", Reset: true}, "IANA"},
	} {
		c.cfg.Path = path
		if _, err := sandbox.Open(c.cfg); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Open(%+v): %v, want an error with %q", c.cfg, err, c.want)
		}
	}
	_, second := serve(t, sandbox.Config{Path: path})
	second.get("orders/3").want(200).is(obj{"status": "cancelled", "total.currency": "KWD"})
	must(t, first.Reset())
	a.get("store").want(200).is(obj{"currency": "KWD", "timezone": "Asia/Kuwait"})

	serve(t, sandbox.Config{Path: path, Currency: "JPY", TimeZone: "Asia/Tokyo", Reset: true})
	a.get("store").want(200).is(obj{"currency": "JPY", "timezone": "Asia/Tokyo"}) // a store that was already open follows
	a.post("orders/3/cancel", nil).want(200).is(obj{"currency": "JPY", "total.currency": "JPY"})
}
