package sandbox_test

import (
	"fmt"
	"math"
	"testing"
	"time"
)

func TestContractTopProductsAddUpToTheReport(t *testing.T) {
	a := target(t)
	sold := a.get("reports/sales").want(200).num("currencies.0.totals.units")
	for _, by := range []string{"product", "variant"} {
		total, last := int64(0), int64(math.MaxInt64)
		for page, pages := int64(1), int64(1); page <= pages; page++ {
			r := a.get(fmt.Sprintf("reports/top-products?sort=units&by=%s&page=%d", by, page))
			for _, row := range r.want(200).items() {
				equal(t, "ranked by units", row.num("units") <= last, true)
				last = row.num("units")
				total += last
			}
			pages = r.num("meta.total_pages")
		}
		equal(t, "units by "+by, total, sold)
	}
	a.get("reports/top-products?currency=XXX").is(obj{"meta.total": 0})
	a.get("reports/top-products?sort=title").refused(400)
}

func TestContractCarts(t *testing.T) {
	a := target(t)
	a.get("carts?state=lost").refused(400)
	a.get("carts?min_value_minor=-1").refused(400)
	carts := a.get("carts?state=abandoned&has_email=true&min_value_minor=2000").want(200).items()
	if len(carts) == 0 {
		a.lacks("abandoned cart with an email")
	}
	for _, c := range carts {
		c.is(obj{"state": "abandoned", "token": absent{}})
		c.has("email")
		equal(t, "worth enough", c.minor("subtotal") >= 2000, true)
	}
}

func TestContractPayoutsMatchSales(t *testing.T) {
	a := target(t)
	window := "?tz=Asia/Tokyo&from=" + time.Now().AddDate(0, 0, -60).Format(time.DateOnly)
	sales := a.get("reports/sales" + window).want(200).at("currencies.0.totals")
	report := a.get("reports/payouts" + window).want(200)
	report.is(obj{"time_zone": "Asia/Tokyo"})
	for figure, want := range map[string]int64{
		"outstanding_orders":       sales.num("outstanding.orders"),
		"outstanding.amount_minor": sales.minor("outstanding.total"),
		"collected.amount_minor":   sales.minor("paid.total") + sales.minor("refunded.total"),
		"refunded.amount_minor":    sales.minor("paid.refunded") + sales.minor("refunded.total"),
		"net.amount_minor":         sales.minor("paid.net_collected"),
	} {
		var sum int64
		for _, method := range report.at("currencies.0.methods").items() {
			method.has("code name installed orders")
			sum += method.num(figure)
		}
		equal(t, "total of "+figure, report.num("currencies.0.totals."+figure), want)
		equal(t, figure+" by method", sum, want)
	}
	a.get("reports/payouts?from=2020-01-02&to=2020-01-01").refused(400)
}

func TestContractStoreProfile(t *testing.T) {
	a := target(t)
	profile := a.get("store").want(200)
	profile.has("name legal_name email phone country tax_id timezone language languages currency_locked logo_url")
	profile.is(obj{"currency": a.get("settings").want(200).str("currency")})
	a.as("").get("store").refused(401)
}
