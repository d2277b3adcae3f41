package powers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
)

// A Change is one thing that a profile gains or loses.
type Change struct {
	Profile string `json:"profile"`
	// Wider says that a power grew, or that a changed expression might have let it.
	Wider   bool   `json:"wider"`
	Message string `json:"message"`
	// File is where to look, in the new folder if it is there.
	File string `json:"file,omitempty"`
	// Neutral says that no power grew or shrank.
	Neutral bool `json:"-"`
}

func (c Change) String() string { return c.Profile + ": " + c.Message }

// DiffSets compares two results of OfSet.
func DiffSets(before, after []Powers) (changes []Change) {
	for _, p := range after {
		if at := slices.IndexFunc(before, func(old Powers) bool { return old.Name == p.Name }); at >= 0 {
			changes = append(changes, Diff(before[at], p)...)
		} else {
			changes = append(changes, Change{Profile: p.Name, Wider: true, Message: fmt.Sprintf("a new profile, with %d tools", len(p.Tools)), File: p.File})
		}
	}
	for _, old := range before {
		if !slices.ContainsFunc(after, func(p Powers) bool { return p.Name == old.Name }) {
			changes = append(changes, Change{Profile: old.Name, Message: "the profile is gone, so its agent keys are refused", File: old.File})
		}
	}
	return changes
}

// A comparison collects the changes of one profile.
type comparison struct {
	before, after Powers
	changes       []Change
}

// Diff compares two versions of a profile. Unless a change is Wider, the new
// one stops every call that the old one stopped, and shows no more.
func Diff(before, after Powers) []Change {
	c := &comparison{before: before, after: after}
	c.tools()
	c.services()
	c.units()
	c.masks()
	c.tables()
	c.limits()
	c.locks()
	c.rules()
	c.offerings()
	for _, name := range missingFrom(before.Unmeasured, after.Unmeasured) {
		c.report(true, "%s runs without a person, although its effect is not known", name)
	}
	for _, name := range missingFrom(after.Unmeasured, before.Unmeasured) {
		c.report(false, "%s is no longer let through unmeasured", name)
	}
	for _, name := range missingFrom(before.Waived, after.Waived) {
		c.report(true, "waives the hold %s", name)
	}
	for _, name := range missingFrom(after.Waived, before.Waived) {
		c.report(false, "no longer waives the hold %s", name)
	}
	return c.changes
}

func (c *comparison) report(wider bool, format string, args ...any) {
	c.reportIn(c.after.File, wider, format, args...)
}

func (c *comparison) reportIn(file string, wider bool, format string, args ...any) {
	c.changes = append(c.changes, Change{Profile: c.after.Name, Wider: wider, Message: fmt.Sprintf(format, args...), File: file})
}

// note reports a change by which no power grew or shrank.
func (c *comparison) note(file, message string) {
	c.changes = append(c.changes, Change{Profile: c.after.Name, Message: message, File: file, Neutral: true})
}

// missingFrom returns the items that list lacks.
func missingFrom[T comparable](list, items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(list, item) })
}

// offerings never widen: a prompt or a resource reaches only tools that the caller has.
func (c *comparison) offerings() {
	for _, name := range slices.Sorted(maps.Keys(c.after.Offerings)) {
		if old, existed := c.before.Offerings[name]; !existed {
			c.note(c.after.File, "gains "+name)
		} else if old != c.after.Offerings[name] {
			c.note(c.after.File, name+" has changed")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.before.Offerings)) {
		if _, kept := c.after.Offerings[name]; !kept {
			c.note(c.after.File, "loses "+name)
		}
	}
}

func (c *comparison) masks() {
	var names []string
	for _, m := range []*mask.Mask{c.before.Mask, c.after.Mask} {
		if m != nil {
			names = slices.Concat(names, m.Masked, m.Hidden)
		}
	}
	words := map[mask.Treatment]string{mask.Shown: "shown", mask.Masked: "masked", mask.Hidden: "hidden"}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if was, is := c.before.Mask.Of(name), c.after.Mask.Of(name); was != is {
			c.report(is < was, "%s %s → %s", name, words[was], words[is])
		}
	}
}

// covers reports whether r stops all that other does, at least as firmly.
func (r Rule) covers(other Rule) bool {
	return r.Subject == other.Subject && (r.When == "" || r.When == other.When) && (other.Approvable || !r.Approvable)
}

func (r Rule) String() string {
	text := "refuses " + r.Subject
	if r.Approvable {
		text = "holds " + r.Subject
	}
	if r.When != "" {
		text += " when " + oneLine(r.When)
	}
	return text
}

func oneLine(source string) string { return strings.Join(strings.Fields(source), " ") }

func (c *comparison) rules() {
	for _, old := range c.before.Rules {
		if !slices.ContainsFunc(c.after.Rules, func(r Rule) bool { return r.covers(old) }) {
			c.report(true, "no longer %s", old)
		}
	}
	for _, r := range c.after.Rules {
		if !slices.ContainsFunc(c.before.Rules, func(old Rule) bool { return old.covers(r) }) {
			c.report(false, "now %s", r)
		}
	}
	readsCaller := slices.ContainsFunc(c.after.Rules, func(r Rule) bool { return r.UsesCaller }) ||
		slices.ContainsFunc(c.after.Tools, func(t Tool) bool { return t.UsesCaller })
	if readsCaller && !slices.Equal(c.before.Rights, c.after.Rights) {
		c.report(true, "its rights changed, and an expression reads caller, which might allow more")
	}
}
