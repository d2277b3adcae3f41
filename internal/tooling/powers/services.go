package powers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Service is one that the operator's files declare or change, without its wording.
type Service struct {
	Name string `json:"name"`
	File string `json:"-"`
	// Origin says how it stands to the built-in services.
	Origin string `json:"-"`
	// Shadows names the built-in service whose route it takes.
	Shadows string `json:"shadows,omitempty"`
	// Parts has a hash of each part whose changes cannot be judged.
	Parts    map[string]string `json:"parts"`
	Refusals []service.Check   `json:"refusals,omitempty"`
	Holds    []service.Check   `json:"holds,omitempty"`
	// SeesConcealed says that its refusals and holds can test or quote a value which the profile conceals.
	SeesConcealed bool `json:"-"`
}

func (s Service) String() string { return s.Name + ", which " + s.Origin }

// reachedBy returns the tools' services, and all that their effects and undos go through, by name.
func reachedBy(tools []*registry.Tool) (reached []*registry.Contract) {
	var waiting []*registry.Contract
	for _, t := range tools {
		waiting = append(waiting, t.Services()...)
	}
	seen := map[string]bool{}
	for i := 0; i < len(waiting); i++ {
		if c := waiting[i]; !seen[c.Name] {
			seen[c.Name] = true
			reached = append(reached, c)
			waiting = append(waiting, c.Related()...)
		}
	}
	slices.SortFunc(reached, func(a, b *registry.Contract) int { return cmp.Compare(a.Name, b.Name) })
	return reached
}

func (powers *Powers) addServices(p *registry.Profile, tools []*registry.Tool) {
	powers.Units = map[measure.Name]measure.Unit{}
	for _, c := range reachedBy(tools) {
		powers.Reached = append(powers.Reached, c.Name)
		if c.Changed != "" {
			powers.Services = append(powers.Services, serviceOf(p, c))
		}
		for name := range cmp.Or(c.Effect, new(service.Effect)).Measures {
			if own, isOwn := p.Measures[measure.Name(name)]; isOwn {
				powers.Units[measure.Name(name)] = own.Unit
			}
		}
	}
}

func serviceOf(p *registry.Profile, c *registry.Contract) Service {
	effect := cmp.Or(c.Effect, new(service.Effect))
	return Service{
		Name: c.Name, File: c.File, Origin: originOf(c), Shadows: c.Shadows, Parts: c.Parts, Refusals: effect.Refusals, Holds: effect.Holds,
		SeesConcealed: slices.ContainsFunc(c.Related(), func(other *registry.Contract) bool {
			return !other.Mutating && p.Mask.ConcealsIn(other.DataType)
		}),
	}
}

func originOf(c *registry.Contract) string {
	switch {
	case c.File == "":
		return "is built in, but has a record of your own"
	case c.Shadows != "":
		return "takes the route of the built-in " + c.Shadows + ", without its refusals, limits and masks"
	case store.IsBuiltinName(c.Name):
		return "replaces the built-in one"
	}
	return "calls " + c.Route.Method + " " + c.Route.Path
}

func (c *comparison) services() {
	for _, s := range c.after.Services {
		if at := slices.IndexFunc(c.before.Services, func(old Service) bool { return old.Name == s.Name }); at >= 0 {
			c.service(c.before.Services[at], s)
		} else {
			c.reportIn(s.File, true, "uses the service %s", s)
		}
	}
	for _, old := range c.before.Services {
		isOwn := slices.ContainsFunc(c.after.Services, func(s Service) bool { return s.Name == old.Name })
		if !isOwn && slices.Contains(c.after.Reached, old.Name) {
			c.report(true, "the service %s is no longer your own, which might allow more", old.Name)
		}
	}
}

func (c *comparison) service(old, s Service) {
	for _, part := range slices.Sorted(maps.Keys(s.Parts)) {
		// Stored powers may be of a release that did not know the part.
		if was, known := old.Parts[part]; known && was != s.Parts[part] {
			c.reportIn(s.File, true, "the service %s has a changed %q, which might allow more", s.Name, part)
		}
	}
	if s.Shadows != "" && s.Shadows != old.Shadows {
		c.reportIn(s.File, true, "uses the service %s", s)
	}
	c.checks(s, "refuses", old.Refusals, s.Refusals)
	c.checks(s, "holds", old.Holds, s.Holds)
}

func (c *comparison) checks(s Service, verb string, before, after []service.Check) {
	conditions := func(checks []service.Check) (texts []string) {
		for _, check := range checks {
			text := verb + " when " + check.When
			if check.Name != "" {
				text = verb + " " + check.Name + " when " + check.When
			}
			texts = append(texts, text)
		}
		return texts
	}
	for _, lost := range missingFrom(conditions(after), conditions(before)) {
		c.reportIn(s.File, true, "the service %s no longer %s", s.Name, oneLine(lost))
	}
	for _, gained := range missingFrom(conditions(before), conditions(after)) {
		c.reportIn(s.File, false, "the service %s now %s", s.Name, oneLine(gained))
	}
	if s.SeesConcealed && len(missingFrom(before, after)) > 0 {
		c.reportIn(s.File, true, "the service %s has a new condition or message, which might give a concealed value away", s.Name)
	}
}

func (c *comparison) units() {
	for _, name := range slices.Sorted(maps.Keys(c.after.Units)) {
		if was, known := c.before.Units[name]; known && was != c.after.Units[name] {
			c.report(true, "the measure %s has another unit: %s → %s", name, was, c.after.Units[name])
		}
	}
}
