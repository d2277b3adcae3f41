package query

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// Origins has, for each column of each table and view, a hash of where its values come from.
func (l *Layout) Origins() map[string]map[string]string {
	origins := map[string]map[string]string{}
	for _, t := range l.tables {
		origins[t.Name] = map[string]string{}
		for _, c := range l.columns[t] {
			origins[t.Name][c.Name] = jsonvalue.Hash(t.Source.List.Name, t.Source.Input, fmt.Sprint(t.each, c.start, c.path, c.function, c.IsPublic))[:8]
		}
	}
	for _, view := range l.views {
		origins[view.Name] = map[string]string{}
		for i, name := range view.columns() {
			origins[view.Name][name] = jsonvalue.Hash(view.Select[i], view.From)[:8]
		}
	}
	return origins
}
