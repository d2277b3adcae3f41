package registry_test

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// sqlTool has a lookup named found.
func sqlTool(lookup, result string) string {
	return "name: a\ndescription: d\nservice: orders.get\nrights: [orders.read]\nmutating: false\ninput: {id: 1}\nresult: " + result + "\nlookups:\n  found: " + lookup + "\n"
}

func TestFindingsInAnSQLLookup(t *testing.T) {
	for lookup, message := range map[string]string{
		`{sql: select ‸stauts from orders}`:                                      `did you mean "status"?`,
		`{sql: "select id from orders where ‸total > 1"}`:                        `did you mean "total_minor"?`,
		"\n    sql: |\n      select id\n      from orders\n      where ‸sku = 1": "it is in order_lines, variants",
		"\n    sql: >-\n      select id\n      from orders\n      where ‸= 1":    "syntax error",
		`{sql: ‸select id from ordres}`:                                          `did you mean "orders"?`,
		`{sql: ‸delete from orders}`:                                             "must be one SELECT",
		`{sql: select id from orders; ‸select 2}`:                                "one statement at a time",
		`{sql: ‸select name from sqlite_schema}`:                                 "can only read the shop's tables",
		`{sql: ‸select count(*) from orders}`:                                    "write AS and a name after count(*)",
		`{sql: "select id from orders where id = ‸?"}`:                           "a parameter as :name",
		"\n    sql: ‸select id from orders where id = :id":                       "the parameter :id needs an expression",
		`{sql: select id from orders, input: {‸id: 1}}`:                          "id",
		`‸{sql: select id from orders, service: orders.list}`:                    "either a service or sql",
	} {
		wantFindingHere(t, sqlTool(lookup, "found"), message)
	}
}

func TestTheRowsOfAnSQLLookupHaveTypes(t *testing.T) {
	const lookup = `{sql: "select number, total_minor, count(*) as n from orders"}`
	mustLoad(t, sqlTool(lookup, `upper(found[0].number) + string(found[0].total_minor + found[0].n)`))
	for result, message := range map[string]string{
		`found[0].nmber`:              `did you mean "number"?`,
		`found[0].number * 2`:         "string",
		`upper(found[0].total_minor)`: "int",
	} {
		_, findings := loadText(sqlTool(lookup, result))
		wantFinding(t, findings, message)
	}
}

func TestAProfileMustNotConcealWhatALookupReads(t *testing.T) {
	for _, tc := range []struct{ sql, hidden, message string }{
		{"select email from orders", "email", "conceals the column orders.email"},
		{"select city from sales", "address", "conceals the column orders.city"},
		{"select id from refunds", "Order.refunds", "you cannot read the table refunds"},
		{"select spent_minor from customers", "Order.total", "spent_minor"},
		{"select id from sales", "Order.status", "you cannot read the view sales"},
		{"select customer from customers", "email", ""},
		{"select name from price_lists", "name", ""},
	} {
		profile := "kind: profile\nname: p\ndescription: d\ntools: [a]\nhide: [" + tc.hidden + "]\n"
		_, findings := folderOf(sqlTool("{sql: "+tc.sql+"}", "found"), profile).Load(nil)
		if tc.message == "" {
			testkit.Equal(t, tc.sql, strings.Contains(findings.String(), "cannot run"), false)
			continue
		}
		testkit.Contains(t, findings.String(), "b.yaml:4:9: a cannot run under this profile", tc.message)
	}
}

const ownTables = `kind: service
feeds:
  changes: {service: audit.list, position: id, kind: entity_type, id: entity_id}
sources:
  mine:
    service: orders.list
    input: {sort: id}
    one: orders.get
    if: record.id > 0
    feeds: [changes]
    follows: {order: notes.order_id}
    tables:
      notes:
        each: line_items
        public: [note]
        columns: {order_id: root.id, note: title}
views:
  noted: {select: [note], from: notes}
`

func TestAnOperatorsTablesJoinTheBuiltInOnes(t *testing.T) {
	set, findings := folderOf(ownTables, sqlTool("{sql: select note from noted}", "found")).Load(nil)
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	testkit.Contains(t, set.Tables().Whole().Describe(), "notes(order_id,note)", "noted(note)", "orders(id,")
}

func TestFindingsInTables(t *testing.T) {
	// The view is left out where it would fail for the same fault.
	tables, _, _ := strings.Cut(ownTables, "views:")
	for _, tc := range []struct{ text, old, marked, message string }{
		{tables, "position: id", "position: ‸idd", `did you mean "id"?`},
		{tables, "{service: audit.list, position: id, kind: entity_type,", "‸{service: audit.list, position: id,", "either kind"},
		{tables, "service: orders.list", "service: ‸orders.lst", `did you mean "orders.list"?`},
		{tables, "service: orders.list", "service: ‸orders.cancel", "changes the store"},
		{tables, "service: orders.list", "service: ‸orders.get", "does not answer with a list"},
		{tables, "{sort: id}", "{‸srot: id}", `did you mean "sort"?`},
		{tables, "one: orders.get", "one: ‸orders.list", "has no such input field"},
		{tables, "record.id", "record.‸idd", `did you mean "id"?`},
		{tables, "[changes]", "[‸chagnes]", `did you mean "changes"?`},
		{tables, "order: notes.order_id", "order: ‸notes.order", "as table.column"},
		{tables, "each: line_items", "each: ‸total", "total is no list"},
		{tables, "[note]", "[‸nte]", `did you mean "note"?`},
		{tables, "note: title", "note: ‸titel", `did you mean "title"?`},
		{tables, "note: title", "note: title, total: ‸total", "add .amount_minor"},
		{tables, "note: title", "note: title, ‸Sku: sku", "cannot be a name in SQL"},
		{strings.Replace(tables, "root.id", "id", 1), "notes:", "‸notes:", "needs a column with the record's id"},
		{tables, "      notes:", "      ‸orders: {columns: {id: id}}\n      notes:", "has a table of this name"},
		{ownTables, "noted: {select: [note]", "‸noted: {select: [nte]", "no such column: nte"},
		{ownTables, "noted: {select: [note], from: notes", "‸noted: {select: [note], from: notez", `did you mean "notes"?`},
		{ownTables, "noted:", "‸orders:", "has a table of this name"},
	} {
		wantFindingHere(t, strings.Replace(tc.text, tc.old, tc.marked, 1), tc.message)
	}
}
