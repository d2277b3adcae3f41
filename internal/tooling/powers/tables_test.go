package powers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
)

func TestExplainNamesTheTablesOfAProfileThatCanQuery(t *testing.T) {
	for tools, want := range map[string]string{
		"query, get_order": "orders order_lines refunds parcels returns sales customers",
		"get_order":        "",
		"query":            "",
	} {
		e := explain(t, tools, "")
		testkit.Equal(t, tools, strings.Join(e.Tables, " "), want)
		hasSection := slices.ContainsFunc(e.Sections(), func(s powers.Section) bool { return s.Title == "Tables" })
		testkit.Equal(t, tools+" has the section", hasSection, want != "")
	}
}

func TestAGainedTableOrColumnIsWider(t *testing.T) {
	withColumns := func(columns string) powers.Powers {
		var files []string
		if columns != "" {
			files = append(files, "{kind: service, sources: {own: {service: orders.list, tables: {own: {columns: {"+columns+"}}}}}}")
		}
		return powers.Of(profileWith(t, "query, get_order", "hide: [email]", files...))
	}
	for _, c := range [][3]string{
		{"", "id: id", "+gains the table own"},
		{"id: id", "", "-loses the table own"},
		{"id: id", "id: id, a: name, b: phone", "+gains the columns own.a and own.b"},
		{"id: id, a: name", "id: id", "-loses the column own.a"},
		{"id: id", "id: id, a: email", ""},
		{"id: id, a: status", "id: id, a: name", "+fills the table own in another way, which might show more"},
	} {
		var lines []string
		for _, change := range powers.Diff(withColumns(c[0]), withColumns(c[1])) {
			lines = append(lines, map[bool]string{true: "+", false: "-"}[change.Wider]+change.Message)
		}
		testkit.Equal(t, c[0]+" → "+c[1], strings.Join(lines, "|"), c[2])
	}
}
