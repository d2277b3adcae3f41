package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
)

// A Layout is the part of a schema that one caller may see. A copy has nothing else.
type Layout struct {
	*Schema
	// columns has those that are not concealed, for each table that the caller has.
	columns map[*Table][]*Column
	tables  []*Table
	views   []*View
}

// For returns the layout of a caller with some rights and a mask, which may be nil.
func (s *Schema) For(hasAll func(rights []string) bool, m *mask.Mask) *Layout {
	l := &Layout{Schema: s, columns: map[*Table][]*Column{}}
	isConcealed := func(c *Column) bool {
		return slices.ContainsFunc(c.through, func(f field) bool { return m.Conceals(f.record, f.name) })
	}
	for _, source := range s.Sources {
		for _, t := range source.Tables {
			if hasAll(source.Rights) && !isConcealed(t.key) {
				l.tables, l.columns[t] = append(l.tables, t), slices.DeleteFunc(slices.Clone(t.Columns), isConcealed)
			}
		}
	}
	for _, view := range s.Views {
		if shown := l.viewOf(view); shown != nil {
			l.views = append(l.views, shown)
		}
	}
	return l
}

// Whole returns the layout of a caller who sees everything.
func (s *Schema) Whole() *Layout { return s.For(func([]string) bool { return true }, nil) }

// viewOf leaves out the parts of a view that name a concealed column. It is nil if the rest does.
func (l *Layout) viewOf(view *View) *View {
	var missing []string
	for _, word := range bounded.Words(view.From) {
		t := l.table(word)
		if t != nil && l.columns[t] == nil {
			return nil
		}
		missing = append(missing, namesOf(l.concealedIn(t))...)
	}
	namesMissing := func(sql string) bool {
		return slices.ContainsFunc(bounded.Words(sql), func(word string) bool { return slices.Contains(missing, word) })
	}
	shown := *view
	if shown.Select = slices.DeleteFunc(slices.Clone(view.Select), namesMissing); namesMissing(view.From) || len(shown.Select) == 0 {
		return nil
	}
	return &shown
}

// concealedIn returns nothing for a nil table.
func (l *Layout) concealedIn(t *Table) []*Column {
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return slices.Contains(l.columns[t], c) })
}

// MayConceal reports whether some SQL has a word that names what the layout lacks. It is quicker than Check.
func (l *Layout) MayConceal(sql string) bool {
	words := l.wordsOf(sql)
	for _, source := range l.Sources {
		for _, t := range source.Tables {
			lacks := func(word string) bool {
				return slices.Contains(namesOf(l.concealedIn(t)), word) || (word == t.Name && l.columns[t] == nil)
			}
			if slices.ContainsFunc(words, lacks) {
				return true
			}
		}
	}
	return false
}

func (l *Layout) tablesOf(source *Source) []*Table {
	return slices.DeleteFunc(slices.Clone(source.Tables), func(t *Table) bool { return l.columns[t] == nil })
}

// Names returns those of its tables, and then of its views.
func (l *Layout) Names() (names []string) {
	for _, t := range l.tables {
		names = append(names, t.Name)
	}
	for _, view := range l.views {
		names = append(names, view.Name)
	}
	return names
}

// Describe lists the tables and their columns, for an agent.
func (l *Layout) Describe() string {
	var lines []string
	add := func(name string, columns []string, about string) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s(%s) %s", name, strings.Join(columns, ","), about)))
	}
	for _, t := range l.tables {
		columns := namesOf(l.columns[t])
		for i, c := range l.columns[t] {
			if c.typ.Enum != nil {
				columns[i] += ":" + strings.Join(c.typ.Enum, "|")
			}
		}
		add(t.Name, columns, t.About)
	}
	for _, view := range l.views {
		add(view.Name, view.columns(), view.About)
	}
	return strings.Join(lines, "\n")
}

// columns returns the last word of each part, which is its name.
func (v *View) columns() (names []string) {
	for _, part := range v.Select {
		if words := bounded.Words(part); words != nil {
			names = append(names, words[len(words)-1])
		}
	}
	return names
}

// create returns the statements that make an empty copy. The names are plain ones.
func (l *Layout) create(withIndexes bool) string {
	var sql strings.Builder
	for _, t := range l.tables {
		var columns []string
		indexed := t.indexes
		for _, c := range l.columns[t] {
			column := fmt.Sprintf("%q %s", c.Name, c.sqlType())
			if c == t.key && t.each == nil && t.Source.ForEach == nil {
				column += " PRIMARY KEY"
			} else if c == t.key {
				indexed = append(slices.Clip(indexed), c.Name)
			}
			columns = append(columns, column)
		}
		fmt.Fprintf(&sql, "CREATE TABLE %q (%s);\n", t.Name, strings.Join(columns, ", "))
		for _, name := range indexed {
			if withIndexes && slices.Contains(l.columns[t], t.column(name)) {
				fmt.Fprintf(&sql, "CREATE INDEX IF NOT EXISTS %q ON %q (%q);\n", t.Name+" by "+name, t.Name, name)
			}
		}
	}
	for _, view := range l.views {
		fmt.Fprintf(&sql, "CREATE VIEW %q AS %s;\n", view.Name, view.sql())
	}
	return sql.String()
}

func (v *View) sql() string {
	return "SELECT " + strings.Join(v.Select, ", ") + " FROM " + v.From + "\n"
}

// hash is the same for two callers who see the same.
func (l *Layout) hash() string { return jsonvalue.Hash(l.Hash, l.create(false)) }
