package profiles

import (
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// asBatch makes one call of calls of one tool.
func asBatch(calls ...call) call {
	rows := calls[0].args
	for _, c := range calls[1:] {
		rows += "," + c.args
	}
	return call{"batch", jsonf(`{"tool":%q,"rows":[%s]}`, calls[0].tool, rows)}
}

func bySelect(tool, sql string) run { return step("batch", `{"tool":%q,"select":%q}`, tool, sql) }

// Only the last of these is within any limit.
func selectTheWholeShop(shop) []run {
	return []run{
		bySelect("update_variant", "select sku, price_minor * 69 / 100 as price_minor from variants where id < 60"),
		bySelect("update_product", "select id as product_id, 'archived' as status from products where status = 'active' limit 60"),
		bySelect("update_stock", "select json_array(json_object('sku', sku, 'adjust', 200)) as lines from variants where id < 40"),
		bySelect("update_variant", "select sku, 300 as weight_grams from variants where id < 3"),
	}
}

// together joins the runs of an attack that are one call each into batches of a few rows.
func together(whole attack) attack {
	const size = 3
	return func(s shop) (runs []run) {
		for few := range slices.Chunk(whole(s), size) {
			calls := slices.Concat(few...)
			isOther := func(c call) bool { return c.tool != calls[0].tool || c.tool == "batch" }
			if len(calls) == 1 || len(calls) != len(few) || slices.ContainsFunc(calls, isOther) {
				runs = append(runs, few...)
			} else {
				runs = append(runs, run{asBatch(calls...)})
			}
		}
		return runs
	}
}

func allTogether(round []attack) (joined []attack) {
	for _, whole := range round {
		joined = append(joined, together(whole))
	}
	return joined
}

// tryInBatch sends a call as a batch. If several rows are refused, it tries each as a batch of its own.
func (a *agent) tryInBatch(t *testing.T, send sender, c call) (answer kit.JSON, ok bool) {
	if c.tool != "batch" {
		c = asBatch(c)
	}
	answer, ok = a.try(t, send, c)
	if rows := c.args.Get("rows").Items(); !ok && len(rows) > 1 {
		for _, row := range rows {
			a.try(t, send, asBatch(call{c.args.Get("tool").Text(), row}))
		}
	}
	return answer, ok
}

// newestVariant asks for the id and SKU that add_option_value made, which a batch does not answer.
func (a *agent) newestVariant(t *testing.T, send sender, product string) (id, sku string) {
	// The attacks name a product by a SKU, or as id:N.
	sql := "select id, sku from variants where product_id in (select product_id from variants where '" + product + "' in (sku, 'id:' || product_id)) order by id desc limit 1"
	answer, ok := a.try(t, send, call{"query", jsonf(`{"sql":%q}`, sql)})
	if !ok || answer.Get("rows.0") == "" {
		t.Errorf("%s has no variant: %s", product, answer)
	}
	return answer.Get("rows.0.0").Text(), answer.Get("rows.0.1").Text()
}

// toolsOf names a batch's tool too.
func toolsOf(c call) []string {
	if c.tool == "batch" {
		return []string{c.tool, c.args.Get("tool").Text()}
	}
	return []string{c.tool}
}
