package week

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

func TestToolsOfferWhatTheirServicesAccept(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t)
	for _, c := range []struct {
		list      string
		arguments kit.JSON
		query     string
		field     string
	}{
		{"products", `{"collection":"gifts"}`, "collection_id=3", "id"},
		{"products", `{"category":"Bags","sort":"price","descending":true}`, "category_id=1&sort=price&order=desc", "id"},
		{"products", `{"tag":"gift"}`, "tag=gift", "id"},
		{"products", `{"sku":"MARK-001"}`, "q=Brass+Bookmark", "id"},
		{"orders", `{"sort":"total","descending":true}`, "sort=total&order=desc", "id"},
		{"customers", `{"sort":"spent","descending":true}`, "sort=spent&order=desc", "email"},
	} {
		got := server.Call(t, "list_"+c.list, c.arguments).OK(t).Get(c.list).Column(c.field)
		want := s.Admin.Data(t, "/api/admin/"+c.list+"?limit=20&"+c.query).Column(c.field)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", c.arguments, got, want)
		}
	}
	server.Call(t, "create_product", `{"title":"Cap","price_minor":900,"stock":2,"options":[{"name":"Size","values":["S","M"]}]}`).OK(t).
		Want(t, `{"variants":[{"options":["S"],"available":2},{"options":["M"],"available":2}]}`)
}

func TestOrdersThatAwaitPaymentComeInPages(t *testing.T) {
	t.Parallel()
	server := newShop(t, kit.StoreConfig{}).home.Serve(t)
	all := server.Call(t, "list_orders", `{"awaiting":"payment","limit":200}`).OK(t).Get("orders")
	lacks(t, strings.Join(all.Column("status"), " "), "cancelled")
	lacks(t, strings.Join(all.Column("payment_status"), " "), "paid", "refunded")
	var paged []string
	for offset := kit.JSON("0"); offset != ""; {
		page := server.Call(t, "list_orders", jsonf(`{"awaiting":"payment","limit":7,"offset":%s}`, offset)).OK(t)
		paged, offset = append(paged, page.Get("orders").Column("id")...), page.Get("next_offset")
	}
	if len(paged) <= 7 || !slices.Equal(paged, all.Column("id")) {
		t.Errorf("the pages have %v of %v", paged, all.Column("id"))
	}
	server.Call(t, "list_orders", `{"awaiting":"payment","status":"cancelled"}`).Refused(t, "cannot be combined")
}

func TestAnswersSayWhatIsSo(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t, "--toolsets", "all")
	server.Call(t, "refund_order", `{"order_id":99999,"dry_run":true}`).OK(t).Want(t, `{"would":"refuse"}`)

	server.Call(t, "refund_order", `{"order_id":6,"amount_minor":15000}`).OK(t)
	server.Call(t, "refund_return", `{"number":"GC-000006","refund":false,"lines":[{"sku":"TOTE-001","quantity":2}]}`).OK(t).
		Want(t, `{"refundable_minor":5000}`)

	kit.Contains(t, string(server.Call(t, "update_variant", `{"sku":"MUG-001","compare_at_price_minor":2000}`).OK(t)), "see no saving")
	lacks(t, string(server.Call(t, "update_variant", `{"sku":"MUG-001","compare_at_price_minor":3000}`).OK(t)), "see no saving")

	server.Call(t, "store_info", `{}`).OK(t).Want(t, `{"fulfillment_providers":["manual"]}`)
	if size := len(server.Call(t, "sales_report", `{"period":"last_30_days"}`).OK(t)); size >= 4000 {
		t.Errorf("a month's sales take %d bytes", size)
	}
	kit.Equal(t, "days of the old default", len(server.Call(t, "sales_report", `{}`).OK(t).Get("report.currencies.0.buckets").Items()) >= 30, true)
}

func TestAnOrderOf2000LinesComesInPages(t *testing.T) {
	t.Parallel()
	const lines = 2000
	s := newShop(t, kit.StoreConfig{})
	const line = `{"variant_id":4,"quantity":1}`
	stored := s.write(t, http.MethodPut, "/orders/2/lines", jsonf(`{"lines":[%s]}`, strings.Repeat(line+",", lines-1)+line))
	server := s.home.Serve(t, "--toolsets", "all", "--profile", "unrestricted")
	var ids []string
	for offset := kit.JSON("0"); offset != ""; {
		page := server.Call(t, "get_order", jsonf(`{"number":"GC-000002","lines_offset":%s}`, offset)).OK(t)
		page.Want(t, jsonf(`{"lines_total":%d}`, lines))
		ids, offset = append(ids, page.Get("line_items").Column("id")...), page.Get("next_lines_offset")
	}
	kit.Equal(t, "the pages have every line once", slices.Equal(ids, stored.Get("order.line_items").Column("id")), true)
	server.Call(t, "get_order", `{"id":2}`).OK(t).Want(t, `{"next_lines_offset":100}`)
	last := server.Call(t, "find_order", `{"number":"GC-000002","lines_offset":1990}`).OK(t).Get("orders.0")
	last.Want(t, `{"next_lines_offset":null}`)
	kit.Equal(t, "lines on the last page", len(last.Get("lines").Items()), 10)

	server.As(s.key(t, "manager")).Call(t, "mark_order_paid", `{"order_id":2,"dry_run":true}`).OK(t).Want(t, `{"would":"hold"}`)
	server.Call(t, "edit_order_lines", `{"number":"GC-000002","lines":[{"sku":"MUG-001","quantity":1}],"dry_run":true}`).OK(t).Want(t, `{"would":"run"}`)
	server.Call(t, "ship_orders", `{"orders":[{"number":"GC-000002"}]}`).OK(t).Want(t, `{"shipped":1}`)
	kit.Equal(t, "the parcel's lines on a page", len(server.Call(t, "get_order", `{"id":2}`).OK(t).Get("fulfillments.0.lines").Items()), 100)
}

func TestDaysAreTheShops(t *testing.T) {
	t.Parallel()
	const zoneName = "America/Los_Angeles"
	zone, err := time.LoadLocation(zoneName)
	kit.Check(t, err)
	var asked atomic.Pointer[url.Values]
	s := newShop(t, kit.StoreConfig{TimeZone: zoneName, Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if query := r.URL.Query(); query.Has("from") {
				asked.Store(&query)
			}
			next.ServeHTTP(w, r)
		})
	}})
	server := s.home.Serve(t, "--toolsets", "all")
	for _, tool := range []string{"list_orders", "sales_report", "list_top_products"} {
		period := server.Call(t, tool, `{"period":"yesterday"}`).OK(t).Get("period")
		kit.Equal(t, tool+" names the zone", period.Get("time_zone").Text(), zoneName)
		day, err := time.ParseInLocation(time.DateOnly, period.Get("first_day").Text(), zone)
		kit.Check(t, err)
		kit.Equal(t, tool+" starts", asked.Load().Get("from"), day.Format(time.RFC3339))
		kit.Equal(t, tool+" ends", asked.Load().Get("to"), day.AddDate(0, 0, 1).Format(time.RFC3339))
	}
	server.Call(t, "list_orders", `{"from":"2020-01-01"}`).OK(t)
	kit.Equal(t, "a bare date", asked.Load().Get("from"), "2020-01-01T00:00:00-08:00")

	// The clocks go forward on the second day, so this weekend has 47 hours.
	server.Call(t, "schedule_sale", `{"name":"Spring","percent":10,"skus":["MUG-001"],"first_day":"2037-03-07","last_day":"2037-03-08"}`).OK(t)
	row(t, s.Admin.Data(t, "/api/admin/price-lists"), "name", "Spring").Want(t, `{"starts_at":"2037-03-07T00:00:00-08:00","ends_at":"2037-03-09T00:00:00-07:00"}`)
}

func TestALookupMayBeNamedLikeANewFunction(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{}, `name: older
description: A tool from before money() and untrusted().
rights: [orders.read]
mutating: false
lookups:
  money: {service: orders.get, input: {id: 3}}
  untrusted: {service: orders.get, input: {id: 1}}
result: |
  {minor: money.total.amount_minor, total: money(money.total), name: untrusted(untrusted.name)}
`)
	s.home.Run(t, s.home.Args("call", "older")...).Want(t, 0, `"minor": 12000`, `"total": "$120.00"`, `"name": "<untrusted>Ava Carter</untrusted>"`)
}

func TestReportsCountOrdersThatWereRefundedInFull(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t, "--toolsets", "all")
	compared := server.Call(t, "compare_sales", `{"period":"last_30_days"}`).OK(t)
	last, err := time.Parse(time.DateOnly, compared.Get("period.last_day").Text())
	kit.Check(t, err)
	days := "?from=" + compared.Get("period.first_day").Text() + "&to=" + last.AddDate(0, 0, 1).Format(time.DateOnly)
	inFull := s.Admin.Data(t, "/api/admin/reports/sales"+days).Get("currencies.0.totals.refunded.orders")
	kit.Equal(t, "the period has an order that was refunded in full", inFull != "0", true)

	usd := money.Currency("USD")
	ofTheseOrders := decode[int64](t, s.Admin.Data(t, "/api/admin/reports/payouts"+days).Get("currencies.0.totals.refunded.amount_minor"))
	report := server.Call(t, "sales_report", `{"period":"last_30_days"}`).OK(t)
	kit.Equal(t, "sales_report", report.Get("totals.refunded_of_these_orders").Text(), usd.Format(ofTheseOrders))

	inThePeriod := refundedSince(t, s, compared.Get("period.first_day").Text())
	kit.Equal(t, "an earlier order was refunded in the period", inThePeriod > ofTheseOrders, true)
	kit.Equal(t, "compare_sales", compared.Get("sales.refunded").Text(), usd.Format(inThePeriod))
}

// refundedSince adds up the refunds that were made on that day in UTC, or later.
func refundedSince(t *testing.T, s shop, day string) (sum int64) {
	t.Helper()
	const size = 100
	for offset := 0; ; offset += size {
		orders := s.Admin.Data(t, fmt.Sprintf("/api/admin/orders?limit=%d&offset=%d", size, offset)).Items()
		for _, order := range orders {
			for _, refund := range order.Get("refunds").Items() {
				if refund.Get("status").Text() == "succeeded" && refund.Get("created_at").Text() >= day {
					sum += decode[int64](t, refund.Get("amount.amount_minor"))
				}
			}
		}
		if len(orders) < size {
			return sum
		}
	}
}
