package registry

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
)

// Reveals reports whether an expression's value may come from a sensitive
// argument, directly or through a lookup that was made with one.
func (t *Tool) Reveals(p *expression.Program) bool { return t.reveals(p, t.Lookups) }

func (t *Tool) reveals(p *expression.Program, lookups []Lookup) bool {
	if slices.ContainsFunc(t.Sensitive, func(name string) bool { return p.Reads("args", name) }) {
		return true
	}
	for i, l := range lookups {
		if p.Uses(l.Name) && slices.ContainsFunc(l.Programs(), func(p *expression.Program) bool { return t.reveals(p, lookups[:i]) }) {
			return true
		}
	}
	return false
}

// SensitiveFields returns the fields of the request that may come from a sensitive argument.
func (t *Tool) SensitiveFields() (names []string) {
	if t.Request.byName || len(t.Sensitive) == 0 {
		return t.Sensitive
	}
	for _, f := range t.Request.fields {
		if t.Reveals(f.program) {
			names = append(names, f.name)
		}
	}
	return names
}
