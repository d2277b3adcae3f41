package sandbox

import (
	"cmp"
	"sort"
	"time"
)

type salesReport struct {
	From       time.Time       `json:"from"`
	To         time.Time       `json:"to"`
	GroupBy    string          `json:"group_by"`
	TimeZone   string          `json:"time_zone"`
	Currencies []currencySales `json:"currencies"`
}

type currencySales struct {
	Currency string `json:"currency"`
	Totals   struct {
		figures
		AverageOrder money `json:"average_order"`
	} `json:"totals"`
	Buckets []bucket `json:"buckets"`
}

type bucket struct {
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	Partial bool      `json:"partial,omitempty"`
	figures
}

type figures struct {
	tally
	Units    int64 `json:"units"`
	Items    money `json:"items"`
	Discount money `json:"discount"`
	Shipping money `json:"shipping"`
	Tax      money `json:"tax"`
	Net      money `json:"net"`
	Paid     struct {
		tally
		Refunded     money `json:"refunded"`
		NetCollected money `json:"net_collected"`
	} `json:"paid"`
	Outstanding tally `json:"outstanding"`
	Refunded    tally `json:"refunded"`
	Excluded    struct {
		Pending   tally `json:"pending"`
		Cancelled tally `json:"cancelled"`
	} `json:"excluded"`
}

type tally struct {
	Orders int64 `json:"orders"`
	Total  money `json:"total"`
}

func (t *tally) count(total money) {
	t.Orders++
	t.Total += total
}

// sale is the columns of an order that a report adds up.
type sale struct {
	status                                          orderStatus
	payment                                         paymentStatus
	at, units                                       int64
	items, discount, shipping, tax, total, refunded money
}

func (f *figures) add(s sale) {
	if s.status == pending {
		f.Excluded.Pending.count(s.total)
		return
	}
	if s.status == cancelled {
		f.Excluded.Cancelled.count(s.total)
		return
	}
	f.count(s.total)
	f.Units += s.units
	f.Items += s.items
	f.Discount += s.discount
	f.Shipping += s.shipping
	f.Tax += s.tax
	f.Net += s.items - s.discount
	switch s.payment {
	case paid:
		f.Paid.count(s.total)
		f.Paid.Refunded += s.refunded
		f.Paid.NetCollected += s.total - s.refunded
	case refunded:
		f.Refunded.count(s.total)
	default:
		f.Outstanding.count(s.total)
	}
}

// reportWindow defaults to the 30 days up to now, in UTC.
func (c *call) reportWindow() (from, to time.Time, zone *time.Location) {
	zone, err := loadZone(c.query.Get("tz"))
	if err != nil {
		c.fail(err)
		zone = time.UTC
	}
	to = c.timeParam("to", c.now, zone)
	if from = c.timeParam("from", to.AddDate(0, 0, -30), zone); !from.Before(to) {
		c.fail(invalid("from must be before to"))
	}
	return from, to, zone
}

func reportSales(c *call) (reply, error) {
	from, to, zone := c.reportWindow()
	if c.err != nil {
		return reply{}, c.err
	}
	report := salesReport{From: from, To: to, GroupBy: cmp.Or(c.query.Get("group_by"), "day"), TimeZone: zone.String()}
	buckets, err := splitWindow(from, to, report.GroupBy, zone)
	if err != nil {
		return reply{}, err
	}
	sales := currencySales{Currency: currencyMark, Buckets: buckets}
	var s sale
	c.each(`SELECT status, payment_status, created_at, units, subtotal, discount, shipping, tax, total, refunded
		FROM orders WHERE created_at >= ? AND created_at < ?`, []any{from.UnixMicro(), to.UnixMicro()},
		[]any{&s.status, &s.payment, &s.at, &s.units, &s.items, &s.discount, &s.shipping, &s.tax, &s.total, &s.refunded}, func() {
			i := sort.Search(len(buckets), func(i int) bool { return s.at < buckets[i].End.UnixMicro() })
			buckets[i].add(s)
			sales.Totals.add(s)
		})
	if n := money(sales.Totals.Orders); n > 0 {
		sales.Totals.AverageOrder = (2*sales.Totals.Total + n) / (2 * n) // rounds half up
	}
	report.Currencies = []currencySales{sales}
	return record(report), nil
}
