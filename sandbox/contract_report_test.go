package sandbox_test

import (
	"fmt"
	"math"
	"testing"
	"time"
)

func TestContractSalesMatchOrders(t *testing.T) {
	a := target(t)
	now := time.Now().UTC()
	window := "from=" + now.AddDate(0, 0, -25).Format(time.DateOnly) + "&to=" + now.AddDate(0, 0, 1).Format(time.DateOnly)
	want := map[string]int64{}
	count := func(prefix string, o node) {
		want[prefix+"orders"]++
		want[prefix+"total.amount_minor"] += o.minor("total")
	}
	for page, pages := int64(1), int64(1); page <= pages; page++ {
		r := a.get(fmt.Sprintf("orders?limit=200&page=%d&%s", page, window))
		pages = r.num("meta.total_pages")
		for _, o := range r.want(200).items() {
			if status := o.str("status"); status == "pending" || status == "cancelled" {
				count("excluded."+status+".", o)
				continue
			}
			count("", o)
			for _, line := range o.at("line_items").items() {
				want["units"] += line.num("quantity")
			}
			for figure, field := range map[string]string{"items": "subtotal", "discount": "discount", "shipping": "shipping", "tax": "tax"} {
				want[figure+".amount_minor"] += o.minor(field)
			}
			want["net.amount_minor"] += o.minor("subtotal") - o.minor("discount")
			if o.at("tax_inclusive").value == true {
				want["net.amount_minor"] -= o.minor("tax")
			}
			switch o.str("payment_status") {
			case "paid":
				count("paid.", o)
				want["paid.refunded.amount_minor"] += o.minor("refunded")
				want["paid.net_collected.amount_minor"] += o.minor("total") - o.minor("refunded")
			case "refunded":
				count("refunded.", o)
			default:
				count("outstanding.", o)
			}
		}
	}
	if want["orders"] == 0 {
		a.lacks("recent sale")
	}
	for _, groupBy := range []string{"day", "week", "month"} {
		sales := a.get("reports/sales?group_by=" + groupBy + "&" + window).want(200).at("currencies.0")
		for figure, value := range want {
			var sum int64
			for _, b := range sales.at("buckets").items() {
				sum += b.num(figure)
			}
			equal(t, "total of "+figure, sales.num("totals."+figure), value)
			equal(t, figure+" by "+groupBy, sum, value)
		}
		equal(t, "average", sales.minor("totals.average_order"),
			int64(math.Round(float64(want["total.amount_minor"])/float64(want["orders"]))))
	}
}

func TestContractSalesWindow(t *testing.T) {
	a := target(t)
	r := a.get("reports/sales")
	r.is(obj{"meta": absent{}, "data.group_by": "day", "data.time_zone": "UTC"})
	equal(t, "default window", r.time("data.to").Sub(r.time("data.from")), 30*24*time.Hour)

	// 1 April 2020 was a Wednesday.
	weeks := a.get("reports/sales?group_by=week&from=2020-04-01&to=2020-04-13").want(200).at("currencies.0")
	weeks.is(obj{"buckets.0.partial": true, "buckets.1.partial": absent{}, "buckets.2": absent{}, "totals.average_order.amount_minor": 0})
	equal(t, "second week", weeks.time("buckets.1.start").UTC().Format(time.DateTime), "2020-04-06 00:00:00")

	// Both days were cut short by the clocks, the second at midnight.
	for _, window := range []string{
		"tz=America/New_York&from=2020-03-08&to=2020-03-09", "tz=America/Santiago&from=2020-09-06&to=2020-09-07",
	} {
		days := a.get("reports/sales?" + window).want(200).at("currencies.0.buckets").items()
		equal(t, window+": days", len(days), 1)
		equal(t, window+": length", days[0].time("end").Sub(days[0].time("start")), 23*time.Hour)
	}

	a.get("reports/sales?from=2020-01-01&to=2021-02-04").want(200).has("currencies.0.buckets.399")
	for _, query := range []string{
		"group_by=year", "tz=Mars/Olympus", "from=soon", "from=2020-01-01&to=2020-01-01", "from=2020-01-01&to=2021-02-05",
	} {
		a.get("reports/sales?" + query).refused(400)
	}
}
