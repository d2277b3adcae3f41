package powers

import (
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// Tables has, for each column of each table that a caller's own SQL can read, a hash of where its values come from.
type Tables map[string]map[string]string

// beyond returns the tables that other lacks, and the columns that it lacks of the rest.
func (tables Tables) beyond(other Tables) (names, columns []string) {
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if other[name] == nil {
			names = append(names, name)
			continue
		}
		for _, column := range slices.Sorted(maps.Keys(tables[name])) {
			if other[name][column] == "" {
				columns = append(columns, name+"."+column)
			}
		}
	}
	return names, columns
}

func (c *comparison) tables() {
	report := func(wider bool, format, noun string, names []string) {
		if len(names) > 1 {
			noun += "s"
		}
		if len(names) > 0 {
			c.report(wider, format, noun, sentence.List(names))
		}
	}
	tables, columns := c.after.Tables.beyond(c.before.Tables)
	report(true, "gains the %s %s", "table", tables)
	report(true, "gains the %s %s", "column", columns)
	tables, columns = c.before.Tables.beyond(c.after.Tables)
	report(false, "loses the %s %s", "table", tables)
	report(false, "loses the %s %s", "column", columns)

	var changed []string
	for _, name := range slices.Sorted(maps.Keys(c.after.Tables)) {
		for column, origin := range c.after.Tables[name] {
			if was := c.before.Tables[name][column]; was != "" && was != origin {
				changed = append(changed, name)
				break
			}
		}
	}
	report(true, "fills the %s %s in another way, which might show more", "table", changed)
}
