package store

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// Tables has what service files declare for SQL. It is read when it is first needed.
type Tables struct{ Feeds, Sources, Views []toolfile.Entry }

// Tables returns the built-in declarations with the operator's.
func (c *Catalogue) Tables() Tables { return c.tables }

func tablesIn(root *toolfile.Node) Tables {
	return Tables{root.Get("feeds").Entries("feeds"), root.Get("sources").Entries("sources"), root.Get("views").Entries("views")}
}

// with returns t with the files' declarations, in place of any of the same name.
func (t Tables) with(files []serviceFile) Tables {
	var own Tables
	for _, file := range files {
		own = Tables{added(own.Feeds, file.tables.Feeds), added(own.Sources, file.tables.Sources), added(own.Views, file.tables.Views)}
	}
	return Tables{replaced(t.Feeds, own.Feeds), replaced(t.Sources, own.Sources), replaced(t.Views, own.Views)}
}

func indexOf(entries []toolfile.Entry, name string) int {
	return slices.IndexFunc(entries, func(e toolfile.Entry) bool { return e.Name == name })
}

func added(entries, more []toolfile.Entry) []toolfile.Entry {
	for _, e := range more {
		if at := indexOf(entries, e.Name); at >= 0 {
			e.Key.Errorf("the name %q is taken by %s; rename one of them", e.Name, entries[at].Key.FileName())
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}

func replaced(builtin, own []toolfile.Entry) []toolfile.Entry {
	return append(slices.DeleteFunc(slices.Clone(builtin), func(e toolfile.Entry) bool { return indexOf(own, e.Name) >= 0 }), own...)
}
