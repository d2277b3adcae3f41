package sandbox

import (
	"fmt"
)

// soldLines sums the lines of sales by the field it is formatted with. Because
// of max, SQLite takes each group's line from its newest row.
const soldLines = `(SELECT value AS line, max(value ->> 'id') AS newest, count(DISTINCT orders.id) AS orders,
	sum(value ->> 'quantity') AS units, sum(value ->> '$.total.amount_minor') AS revenue, sum(value ->> '$.tax.amount_minor') AS tax
	FROM orders, json_each(doc, '$.line_items')
	WHERE status NOT IN ('pending', 'cancelled') AND created_at >= ? AND created_at < ?
	GROUP BY coalesce(value ->> '%s', value ->> 'sku'))`

// rankedRow is formatted with the fields that only a variant's row has. The
// patch drops those that are null.
var rankedRow = `json_patch('{}', json_object(%s 'product_id', line ->> 'product_id', 'sku', line ->> 'sku', 'title', line ->> 'title',
	'units', units, 'orders', orders, 'revenue', json_object('amount_minor', revenue, 'currency', '` + currencyMark + `'),
	'tax', json_object('amount_minor', tax, 'currency', '` + currencyMark + `')))`

func listTopProducts(c *call) (reply, error) {
	l := &listing{}
	switch by := c.query.Get("by"); by {
	case "", "product":
		l.from, l.doc = fmt.Sprintf(soldLines, "product_id"), fmt.Sprintf(rankedRow, "")
	case "variant":
		l.from = fmt.Sprintf(soldLines, "variant_id")
		l.doc = fmt.Sprintf(rankedRow, `'variant_id', line ->> 'variant_id', 'variant_label', line ->> 'variant_label',`)
	default:
		return reply{}, invalid("by must be product or variant, not %q", by)
	}
	switch sort := c.query.Get("sort"); sort {
	case "", "revenue":
		l.order = "revenue DESC, units DESC, newest"
	case "units":
		l.order = "units DESC, revenue DESC, newest"
	default:
		return reply{}, invalid("sort must be revenue or units, not %q", sort)
	}
	from, to, _ := c.reportWindow()
	l.args = []any{from.UnixMicro(), to.UnixMicro()}
	l.filterText("? = (SELECT value ->> 'currency' FROM meta WHERE key = 'locale')", c.query.Get("currency"))
	return storedPage(c, l)
}
