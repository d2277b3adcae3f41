package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// A Set is the result of one load. Nothing changes it. It has no exported
// field, because the public registry.Set is defined on it.
type Set struct {
	served, all []*Tool
	off, rights []string
	// byName has the tools that a profile can offer: all but the disabled ones.
	byName    map[string]*Tool
	services  *catalogue
	profiles  []*Profile
	prompts   []*Prompt
	resources []*Resource
	// profile is the one that the set was narrowed to, or nil.
	profile *Profile
	shop    func(context.Context) (Shop, error)
}

// Tool returns the served tool of that name, or nil.
func (s *Set) Tool(name string) *Tool { return find(s.served, name) }

// find searches tools that are sorted by name.
func find(tools []*Tool, name string) *Tool {
	if at, found := slices.BinarySearchFunc(tools, name, func(t *Tool, name string) int { return cmp.Compare(t.Name, name) }); found {
		return tools[at]
	}
	return nil
}

// Enabled returns a tool that is served, or that a profile could offer, or nil.
func (s *Set) Enabled(name string) *Tool { return s.byName[name] }

// Service returns one of ours, or one that the program has written.
func (s *Set) Service(name string, embedded bool) (*Contract, error) {
	if embedded {
		return s.services.contracts.find(name)
	}
	return s.services.store.find(name)
}

// Profiles returns them all, by name.
func (s *Set) Profiles() []*Profile { return s.profiles }

// Profile returns the one of that name, or an error that lists the others.
func (s *Set) Profile(name string) (*Profile, error) {
	var names []string
	for _, p := range s.profiles {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("there is no profile %q%s", name, suggest.Hint(name, names))
}

// For returns the set as a profile offers it. p is nil for a caller without one.
func (s *Set) For(p *Profile) *Set {
	subset := *s
	if subset.profile = p; p != nil {
		subset.served = slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return s.byName[t.Name] == nil })
	}
	return &subset
}

// Asking returns the set with another way to learn about the shop.
func (s *Set) Asking(shop func(context.Context) (Shop, error)) *Set {
	asking := *s
	asking.shop = shop
	return &asking
}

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

// Shop asks the store that the tools are bound to.
func (s *Set) Shop(ctx context.Context) (Shop, error) { return s.shop(ctx) }

// Visiting returns a set that serves nothing, for a process that uses only the
// services. The ledger's approvals and profiles are not brought in line with it.
func (s *Set) Visiting() *Set {
	visiting := *s
	visiting.served, visiting.all, visiting.profiles = nil, nil, nil
	return &visiting
}

// Only returns the set with just those served tools that keep accepts.
func (s *Set) Only(keep func(*Tool) bool) *Set {
	subset := *s
	subset.served = nil
	for _, tool := range s.served {
		if keep(tool) {
			subset.served = append(subset.served, tool)
		}
	}
	return &subset
}
