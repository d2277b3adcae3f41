package powers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

const addsNoPower = "adds no power: each row is a call of another of its tools, under the same rules and limits"

func (c *comparison) tools() {
	for _, t := range c.after.Tools {
		at := slices.IndexFunc(c.before.Tools, func(old Tool) bool { return old.Name == t.Name })
		switch file := cmp.Or(c.after.File, t.File); {
		case at >= 0:
			c.tool(c.before.Tools[at], t)
		case t.OnlyBatches:
			c.note(file, "gains "+t.Name+", which "+addsNoPower)
		default:
			c.reportIn(file, true, "gains %s, which %s", t.Name, t.does())
		}
	}
	for _, old := range c.before.Tools {
		switch file := cmp.Or(c.after.File, old.File); {
		case slices.ContainsFunc(c.after.Tools, func(t Tool) bool { return t.Name == old.Name }):
		case old.OnlyBatches:
			c.note(file, "loses "+old.Name)
		default:
			c.reportIn(file, false, "loses %s", old.Name)
		}
	}
}

func (t Tool) does() string {
	if t.Mutating {
		return "writes through " + t.Service
	}
	return "reads through " + t.Service
}

func (c *comparison) tool(old, t Tool) {
	report := func(wider bool, format string, args ...any) {
		c.reportIn(t.File, wider, "%s %s", t.Name, fmt.Sprintf(format, args...))
	}
	if old.does() != t.does() {
		report(true, "is rebound: it %s → it %s", old.does(), t.does())
		return
	}
	for _, part := range slices.Sorted(maps.Keys(t.Parts)) {
		// Stored powers may be of a release that did not know the part.
		if was, known := old.Parts[part]; known && was != t.Parts[part] {
			report(true, "has a changed %q, which might allow more", part)
		}
	}
	if old.Toolset != t.Toolset {
		report(old.Toolset != "", "moves from the toolset %q to %q", old.Toolset, t.Toolset)
	}
	for _, right := range missingFrom(t.Rights, old.Rights) {
		report(true, "no longer needs the right %s", right)
	}
	for _, argument := range missingFrom(t.Sensitive, old.Sensitive) {
		report(true, "no longer keeps the argument %s off the trail", argument)
	}
	if t.SeesConcealed && gainsCondition(old, t) {
		report(true, "has a new condition, whose refusals might give a concealed value away")
	}
	for _, guard := range missingFrom(t.Guards, old.Guards) {
		report(true, "loses the guard %s", oneLine(guard))
	}
	for _, guard := range missingFrom(old.Guards, t.Guards) {
		report(false, "gains the guard %s", oneLine(guard))
	}
	switch old.Approval {
	case t.Approval:
	case "":
		report(false, "needs approval when %s", oneLine(t.Approval))
	default:
		report(true, "no longer needs approval when %s", oneLine(old.Approval))
	}
	if t.Lasts > old.Lasts {
		report(true, "has approvals that last %s → %s", old.Lasts, t.Lasts)
	}
	compareBudgets(old.Budgets, t.Budgets, report)
}

// gainsCondition reports whether the tool's own policy evaluates something new.
func gainsCondition(old, t Tool) bool {
	return len(missingFrom(old.Guards, t.Guards))+len(missingFrom(old.Budgets, t.Budgets)) > 0 || (t.Approval != "" && t.Approval != old.Approval)
}

func compareBudgets(before, after []Budget, report func(wider bool, format string, args ...any)) {
	for _, old := range before {
		at := slices.IndexFunc(after, func(b Budget) bool { return b.Name == old.Name })
		switch {
		case at < 0:
			report(true, "loses the budget %s", old.Name)
		case after[at] != old:
			report(!after[at].covers(old), "has the budget %s changed: %s → %s", old.Name, old, after[at])
		}
	}
	for _, b := range after {
		if !slices.ContainsFunc(before, func(old Budget) bool { return old.Name == b.Name }) {
			report(false, "gains the budget %s", b.Name)
		}
	}
}

func (b Budget) covers(other Budget) bool {
	return b.Amount == other.Amount && b.By == other.By && b.Max <= other.Max && spans(b.Per, other.Per) && (other.Approvable || !b.Approvable)
}

// spans reports whether a period is at least as long as another. 0 is for ever.
func spans(period, other time.Duration) bool { return period == 0 || (other != 0 && period >= other) }

func (b Budget) String() string {
	text := fmt.Sprintf("%d of %s", b.Max, oneLine(b.Amount))
	if b.Per > 0 {
		text += " " + measure.Period(b.Per)
	}
	if b.By != "" {
		text += " by " + oneLine(b.By)
	}
	if b.Approvable {
		text += ", more with approval"
	}
	return text
}
