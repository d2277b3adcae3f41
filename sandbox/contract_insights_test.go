package sandbox_test

import (
	"fmt"
	"math"
	"testing"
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
