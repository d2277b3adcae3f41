package registry

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
)

// A Set is the result of one load. Nothing changes it. It has no exported
// field, because the public registry.Set is defined on it.
type Set struct {
	served, all []*Tool
	off, rights []string
	byName      map[string]*Tool
	currency    func(context.Context) (money.Currency, error)
}

// Tool returns the served tool of that name, or nil.
func (s *Set) Tool(name string) *Tool { return s.byName[name] }

// Served returns the tools on offer, by name.
func (s *Set) Served() []*Tool { return s.served }

// All returns the served tools and those that are switched off.
func (s *Set) All() []*Tool { return s.all }

// Off names the toolsets that are checked but not served.
func (s *Set) Off() []string { return s.off }

// Rights lists every right that is known, or that a tool names.
func (s *Set) Rights() []string { return s.rights }

// Names returns those of the served tools.
func (s *Set) Names() (names []string) {
	for _, tool := range s.served {
		names = append(names, tool.Name)
	}
	return names
}

// Currency asks the store that the tools are bound to.
func (s *Set) Currency(ctx context.Context) (money.Currency, error) { return s.currency(ctx) }

// Only returns the set with just those served tools that keep accepts.
func (s *Set) Only(keep func(*Tool) bool) *Set {
	subset := *s
	subset.served, subset.byName = nil, map[string]*Tool{}
	for _, tool := range s.served {
		if keep(tool) {
			subset.served = append(subset.served, tool)
			subset.byName[tool.Name] = tool
		}
	}
	return &subset
}
