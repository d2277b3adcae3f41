package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A place is a value's type, and the fields that lead to it from a service's reply.
type place struct {
	typ     *schema.Type
	through []field
}

func pathOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '.' })
}

// follow returns a nil type after a fault. A number picks an item of a list.
func follow(at *toolfile.Node, from *schema.Type, path []string) (_ *schema.Type, through []field) {
	for _, name := range path {
		if _, err := strconv.Atoi(name); err == nil && from.Elem != nil {
			from = from.Elem
			continue
		}
		if from.Fields[name] == nil {
			at.Errorf("there is no field %q here%s", name, suggest.HintKey(name, from.Fields))
			return nil, nil
		}
		from, through = from.Fields[name], append(through, field{from, name})
	}
	return from, through
}

func (p place) follow(at *toolfile.Node, path []string) place {
	typ, through := follow(at, p.typ, path)
	return place{typ, slices.Concat(p.through, through)}
}

// readTable adds the table to its source, unless it has a fault.
func readTable(s *Source, e toolfile.Entry, root place) {
	node := e.Value
	t := &Table{Name: e.Name, About: node.Get("about").Text("about"), Source: s}
	starts := map[start]place{atItem: root, atParent: root, atRoot: root}
	if s.ForEach != nil {
		starts[atOuter] = place{typ: s.ForEach.Data.Elem}
	}
	for _, name := range pathOf(node.Get("each").Text("each")) {
		list := starts[atItem].follow(node.Get("each"), []string{name})
		if list.typ == nil {
			return
		}
		if list.typ.Elem == nil {
			node.Get("each").Errorf("%s is no list", name)
			return
		}
		starts[atParent], starts[atItem] = starts[atItem], place{list.typ.Elem, list.through}
		t.each = append(t.each, name)
	}
	for _, column := range node.Get("columns").Entries("columns") {
		if c := readColumn(column, starts); c != nil && isPlainName(column.Key, column.Name) {
			c.Table, t.Columns = t, append(t.Columns, c)
			if c.function == "" && slices.Equal(c.path, s.key) && (c.start == atRoot || (c.start == atItem && t.each == nil)) {
				t.key = c
			}
		}
	}
	if t.key == nil || t.key.typ.Kinds&schema.Int == 0 {
		e.Key.Errorf("the table needs a column with the record's id, a whole number, as in \"id: root.%s\"", strings.Join(s.key, "."))
		return
	}
	for _, c := range t.named(node, "public") {
		c.IsPublic = true
	}
	for _, c := range t.named(node, "indexes") {
		t.indexes = append(t.indexes, c.Name)
	}
	s.Tables = append(s.Tables, t)
}

// named says nothing of a column that was left out for a fault of its own.
func (t *Table) named(table *toolfile.Node, key string) (columns []*Column) {
	for _, item := range table.Get(key).Items("a list of columns") {
		if name := item.Text("a column"); t.column(name) != nil {
			columns = append(columns, t.column(name))
		} else if name != "" && table.Get("columns").Get(name) == nil {
			item.Errorf("the table has no column %q%s", name, suggest.Hint(name, namesOf(t.Columns)))
		}
	}
	return columns
}

func namesOf(columns []*Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

var (
	call       = regexp.MustCompile(`^(` + asCount + `|` + asTime + `|` + asDay + `|` + asPseudonym + `)\((.*)\)$`)
	startNames = map[string]start{"item": atItem, "parent": atParent, "root": atRoot, "outer": atOuter}
)

func readColumn(e toolfile.Entry, starts map[start]place) *Column {
	c, text := &Column{Name: e.Name}, e.Value.Text("a field")
	if parts := call.FindStringSubmatch(text); parts != nil {
		c.function, text = parts[1], strings.TrimSpace(parts[2])
	}
	if c.path = pathOf(text); len(c.path) == 0 {
		return nil
	}
	if named, isStart := startNames[c.path[0]]; isStart && starts[named].typ != nil {
		c.start, c.path = named, c.path[1:]
	}
	found := starts[c.start].follow(e.Value, c.path)
	if found.typ == nil {
		return nil
	}
	// What lies inside a larger value could have a class of its own.
	if !found.typ.Known() || found.typ.Kinds&(schema.Object|schema.Array) != 0 {
		e.Value.Errorf("a column takes a text, a number or true or false; for money, add .amount_minor")
		return nil
	}
	c.typ, c.through = found.typ, found.through
	// A pseudonym shows nothing of its field.
	if c.function == asPseudonym && len(c.path) > 0 && len(c.through) > 0 {
		c.through = c.through[:len(c.through)-1]
	}
	// A row of a concealed list would tell that there is one, whichever fields it has.
	c.through = slices.Concat(c.through, starts[atItem].through)
	return c
}

// sqlType has true and false as 1 and 0.
func (c *Column) sqlType() string {
	switch {
	case c.typ.Kinds&schema.String != 0 || (c.function != "" && c.function != asCount):
		return "TEXT"
	case c.typ.Kinds&schema.Float != 0:
		return "REAL"
	}
	return "INTEGER"
}
