package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Set is the result of one load. Nothing changes it.
type Set struct {
	served, all []*Tool
	off, rights []string
	// byName has the tools that a profile can offer: all but the disabled ones.
	byName    map[string]*Tool
	services  *catalogue
	profiles  []*Profile
	prompts   []*Prompt
	resources []*Resource
	// profile is the one that the set is listed for.
	profile  *Profile
	shop     func(context.Context) (Shop, error)
	visiting bool
	// caller is nil unless the set is listed for one.
	caller *service.Caller
}

// Tool returns the served tool of that name, or nil.
func (s *Set) Tool(name string) *Tool { return find(s.served, name) }

func compareNames(a, b *Tool) int { return cmp.Compare(a.Name, b.Name) }

// find searches tools that are sorted by name.
func find(tools []*Tool, name string) *Tool {
	if at, found := slices.BinarySearchFunc(tools, name, func(t *Tool, name string) int { return cmp.Compare(t.Name, name) }); found {
		return tools[at]
	}
	return nil
}

// Loaded returns a tool of that name, even a disabled one, or nil. s may be nil.
func (s *Set) Loaded(name string) *Tool {
	if s == nil {
		return nil
	}
	return find(s.all, name)
}

// Enabled returns a tool that is served, or that a profile could offer, or nil.
func (s *Set) Enabled(name string) *Tool { return s.byName[name] }

// Service returns the one of that name.
func (s *Set) Service(name string) (*Contract, error) { return s.services.find(name) }

// Services returns them all, by name.
func (s *Set) Services() []*Contract { return s.services.all() }

// Measures returns those that the folder's files declare.
func (s *Set) Measures() measure.Table { return s.services.measures }

// CountDeclared returns how many services and measures the folder's own files declare.
func (s *Set) CountDeclared() (services, measures int) {
	for _, e := range s.services.declared.Entries {
		if e.Node != nil {
			services++
		}
	}
	return services, len(s.services.measures)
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

// For returns the set as a profile offers it.
func (s *Set) For(p *Profile) *Set {
	subset := *s
	subset.profile = p
	subset.served = slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return s.byName[t.Name] == nil })
	return &subset
}

// ForCaller returns the set as it is listed for a caller of its profile.
func (s *Set) ForCaller(caller service.Caller) *Set {
	listed := *s
	listed.caller = &caller
	return &listed
}

func (s *Set) hasAll(rights []string) bool {
	return s.profile.hasAll(rights) && (s.caller == nil || s.caller.HasAll(rights))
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
	visiting.served, visiting.all = nil, nil
	visiting.visiting = true
	return &visiting
}

// IsVisiting reports whether the set came from Visiting.
func (s *Set) IsVisiting() bool { return s.visiting }

// Only returns the set with just those served tools that keep accepts.
func (s *Set) Only(keep func(*Tool) bool) *Set {
	subset := *s
	subset.served = slices.DeleteFunc(slices.Clone(s.served), func(t *Tool) bool { return !keep(t) })
	return &subset
}
