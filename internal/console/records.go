package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// telling are the fields by which a person knows a record, in the order shown.
var telling = []string{
	"number", "title", "sku", "label", "code", "name", "email", "status", "payment_status", "total", "refunded",
	"price", "compare_at_price", "stock_on_hand", "active", "tracking", "rating", "subject", "body", "address",
}

// facts describes a record. product is a variant's, or nil.
func (w wording) facts(record, product map[string]any) []field {
	facts := []field{}
	if title := product["title"]; title != nil && record["title"] == nil {
		facts = append(facts, field{Label: "Product", Value: w.value("title", title)})
	}
	for _, name := range telling {
		if v := record[name]; v != nil && v != "" {
			fact := field{Label: label(name), Value: w.value(name, v)}
			// A summary shows these unquoted too, if they are one plain word.
			if (name == "number" || name == "sku") && sentence.Word(fact.Value.Text) == fact.Value.Text {
				fact.Value.Theirs = false
			}
			facts = append(facts, fact)
		}
	}
	lines, _ := record["line_items"].([]any)
	var goods []any
	for _, line := range lines {
		item, _ := line.(map[string]any)
		goods = append(goods, fmt.Sprintf("%v × %v", item["quantity"], item["title"]))
	}
	if goods != nil {
		facts = append(facts, field{Label: "Goods", Value: w.value("goods", goods)})
	}
	return facts
}

// differences lists how a record has changed, but for its volatile fields.
func (w wording) differences(then, now map[string]any, volatile []string) []field {
	differences := []field{}
	if then == nil || now == nil {
		return differences
	}
	names := slices.Concat(slices.Collect(maps.Keys(then)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	steady := func(v any) string { return policy.Records{Before: v, Volatile: volatile}.Hash() }
	for _, name := range slices.Compact(names) {
		if slices.Contains(volatile, name) || steady(then[name]) == steady(now[name]) {
			continue
		}
		f := field{Label: label(name), Before: new(w.brief(name, then[name])), Value: w.brief(name, now[name])}
		if *f.Before == f.Value {
			f.Before, f.Value = nil, value{Text: "Changed"}
		}
		differences = append(differences, f)
	}
	return differences
}

// brief counts a list of records, such as an order's refunds.
func (w wording) brief(name string, v any) value {
	if list, _ := v.([]any); len(list) > 0 {
		if _, ofRecords := list[0].(map[string]any); ofRecords {
			return value{Text: strconv.Itoa(len(list))}
		}
	}
	return w.value(name, v)
}

// panelLink returns the page in the store's panel of a record such as "order 6", or "".
func (c *Console) panelLink(record string) string {
	kind, id, _ := strings.Cut(record, " ")
	base := c.Store.Panel()[kind+"s"]
	if _, err := strconv.Atoi(id); err != nil || base == "" {
		return ""
	}
	return base + id
}

// panelLinkOf falls back on the record that this one is a part of.
func (c *Console) panelLinkOf(name string, record, order map[string]any) string {
	return cmp.Or(c.panelLink(name), c.panelLink(fmt.Sprint("order ", cmp.Or(order["id"], record["order_id"]))), c.panelLink(fmt.Sprint("product ", record["product_id"])))
}
