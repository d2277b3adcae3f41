package batch

import (
	"fmt"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	toteCost = `{"sku":"TOTE-001","cost_minor":1600}`
	mugCost  = `{"sku":"MUG-001","cost_minor":950}`
	aRefund  = `{"order_id":6,"amount_minor":100}`
)

func TestABatchAddsNoPower(t *testing.T) {
	t.Parallel()
	s := newShop(t, profile("no_sql", "tools: [batch, update_variant]\n"))
	s.agent(t, "merchandiser").batch(t, ofRows("refund_order", aRefund)).Refused(t, "refund_order")
	s.agent(t, "manager", "--rights", "orders.read,catalog.read").batch(t, ofRows("refund_order", aRefund)).Refused(t, "lacks the right orders.refund")

	// This key has the right, and lacks only the tool.
	noSQL := s.agent(t, "no_sql")
	noSQL.batch(t, ofRows("update_product", `{"product_id":1,"vendor":"Other"}`)).Refused(t, "update_product", "profile")
	noSQL.batch(t, ofSelect("update_variant", "select 'MUG-001' as sku, count(*) as cost_minor from variants")).Refused(t, "select needs a tool that runs SQL")
	kit.Equal(t, "writes", s.Writes(), 0)
	noSQL.batch(t, ofRows("update_variant", mugCost)).OK(t)
}

func TestWhatIsReadOnlyMakesNoBatch(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	reader, writer := s.newKey(t, "reader", "--profile", "manager", "--read-only"), s.newKey(t, "writer", "--profile", "manager")
	for _, c := range []kit.Client{s.serve(t).As(reader), s.serve(t, "--read-only").As(writer)} {
		lacks(t, fmt.Sprint(kit.Tools(t, c).Column("name")), "batch")
		kit.Contains(t, string(c.Call(t, "batch", ofRows("update_variant", mugCost)).JSON), "read-only")
	}
	kit.Equal(t, "writes", s.Writes(), 0)
}

func TestABadBatchChangesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	variants := func(rows ...string) kit.JSON { return ofRows("update_variant", rows...) }
	selected := func(sql string) kit.JSON { return ofSelect("update_variant", sql) }
	const returned = `{"number":"GC-00000%d","lines":[{"sku":"%s","quantity":1}]}`
	const many = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 10001) "
	for name, c := range map[string]struct {
		arguments kit.JSON
		says      []string
	}{
		"an unknown tool":    {ofRows("update_variantt", mugCost), []string{"update_variant"}},
		"a tool that reads":  {ofRows("get_order", `{"id":1}`), []string{"changes nothing"}},
		"a batch of batches": {ofRows("batch", string(variants(mugCost))), []string{"cannot be batched"}},
		"a batch of undos":   {ofRows("undo_change", `{"row":1}`), []string{"cannot be batched"}},
		"no rows":            {variants(), []string{"either rows or select"}},
		"rows and a select":  {with(variants(mugCost), `"select":"select 1"`), []string{"either rows or select"}},
		"rows that are bad in different ways": {
			variants(`{"sku":"NO-SUCH","cost_minor":1}`, mugCost, `{"sku":"TOTE-001","cost":1}`, `{"cost_minor":1}`),
			[]string{"3 of 4 rows are bad", "Row 1", "NO-SUCH", "Row 3", "Row 4"},
		},
		"rows that fail a guard and a lookup": {
			ofRows("refund_return", fmt.Sprintf(returned, 7, "MUG-001"), fmt.Sprintf(returned, 6, "TOTE-001"), fmt.Sprintf(returned, 0, "TOTE-001")),
			[]string{"2 of 3 rows are bad", "Row 1", "Cash on delivery", "Row 3"},
		},
		"one field twice":          {variants(mugCost, toteCost, `{"sku":"mug-001","cost_minor":1}`), []string{"Row 3", "row 1 sets cost_minor"}},
		"one order by two names":   {ofRows("refund_order", aRefund, `{"number":"GC-000006"}`), []string{"Row 2", "row 1"}},
		"a dry run in a row":       {variants(toteCost, `{"sku":"MUG-001","cost_minor":1,"dry_run":true}`), []string{"Row 2", "belong to the batch"}},
		"a key in a row":           {variants(`{"sku":"MUG-001","cost_minor":1,"idempotency_key":"k"}`), []string{"Row 1", "belong to the batch"}},
		"a select that is cut":     {selected(many + "select 'MUG-001' as sku, i as cost_minor from n"), []string{"was cut", "Split it"}},
		"a select without rows":    {selected("select sku, 1 as cost_minor from variants where id < 0"), []string{"no rows"}},
		"a select that writes":     {selected("delete from variants"), []string{"SELECT"}},
		"a wrong column":           {selected("select sku, 1 as cost_minr from variants"), []string{"cost_minr", "not an argument", "cost_minor"}},
		"a column twice":           {selected("select sku, 1 as cost_minor, 2 as cost_minor from variants"), []string{"two columns"}},
		"a control as a column":    {selected("select sku, 1 as cost_minor, 1 as dry_run from variants"), []string{"dry_run"}},
		"a fraction":               {selected("select sku, 10.5 as cost_minor from variants where id = 1"), []string{"TOTE-001", "cost_minor"}},
		"NULL for a required one":  {selected("select null as sku, 1 as cost_minor"), []string{"sku is NULL"}},
		"NULL for a refund's size": {ofSelect("refund_order", "select 6 as order_id, null as amount_minor"), []string{"amount_minor is NULL"}},
	} {
		t.Run(name, func(t *testing.T) {
			reply := manager.batch(t, c.arguments)
			t.Log(kit.TextOf(reply))
			reply.Refused(t, c.says...)
			kit.Equal(t, "writes", s.Writes(), 0)
		})
	}
}

func TestEveryOneOfManyBadRowsIsNamed(t *testing.T) {
	t.Parallel()
	var rows []string
	for i := range 30 {
		good := fmt.Sprintf(`{"product_id":%d,"vendor":"Other"}`, i+1)
		rows = append(rows, good, fmt.Sprintf(`{"product":"NO-SUCH-%d0000","vendor":"Other"}`, i))
	}
	reply := newShop(t).agent(t, "manager").batch(t, ofRows("update_product", rows...))
	reply.Refused(t, "30 of 60 rows are bad")
	for i := range 30 {
		kit.Find(t, fmt.Sprintf(`\b(%d)\b`, 2*i+2), reply)
	}
}

const setPhone = `name: set_phone
description: Set an order's phone.
service: orders.update
rights: [orders.write]
mutating: true
sensitive: [phone]
arguments:
  type: object
  required: [id, phone]
  properties: {id: {type: integer}, phone: {type: string}}
`

func TestASensitiveArgumentNeverReachesTheTrail(t *testing.T) {
	t.Parallel()
	const secret = "5550177999"
	const row = `{"id":6,"phone":"` + secret + `"}`
	s := newShop(t, setPhone, profile("phones", "extends: manager\ntools: [batch, query, set_phone]\n"))
	a := s.agent(t, "phones")
	a.batch(t, ofRows("set_phone", row)).Refused(t, "cannot be batched")
	for _, arguments := range []kit.JSON{
		ofRows("set_fone", row),
		ofSelect("set_phone", "select 6 as id, '"+secret+"' as phone"),
		with(ofRows("set_phone", row), `"surplus":1`),
		with(ofRows("set_phone", row), `"dry_run":true`),
		`{"rows":[` + row + `]}`,
		`{"tool":"set_phone","rows":` + row + `}`,
		`{"tool":"set_phone","row":[` + row + `]}`,
		`{"tool":"set_phone","id":6,"phone":"` + secret + `"}`,
		ofRows("batch", string(ofRows("set_phone", row))),
	} {
		a.batch(t, arguments).Refused(t)
	}
	s.agent(t, "merchandiser").batch(t, ofRows("set_phone", row)).Refused(t)
	trail := s.run(t, "audit", "export", "--format=jsonl").Stdout
	kit.Contains(t, trail, "batch")
	for line := range strings.Lines(trail) {
		lacks(t, line, secret)
	}
	kit.Equal(t, "writes", s.Writes(), 0)
}
