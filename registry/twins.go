package registry

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

var placeholders = regexp.MustCompile(`\{\w+\}`)

// warnOfWaysRound finds a tool that does freely what another on its service does under policy.
// The guards of a tool with steps are about its own arguments, so no twin is held to them.
func warnOfWaysRound(files []*loader) {
	guarded := map[string][]*Tool{}
	for _, l := range files {
		for _, name := range servicesOf(l.tool) {
			if l.tool.Guarded() && !l.tool.Composite && l.file.Findings.Errors() == 0 {
				guarded[name] = append(guarded[name], l.tool)
			}
		}
	}
	for _, l := range files {
		l.warnOfWayRound(guarded)
	}
}

func servicesOf(t *Tool) (names []string) {
	for _, r := range t.Sends() {
		if r != nil && r.Service != nil {
			names = append(names, placeholders.ReplaceAllString(r.Service.Name, "{}"))
		}
	}
	return names
}

func (l *loader) warnOfWayRound(guarded map[string][]*Tool) {
	for _, name := range servicesOf(l.tool) {
		for _, other := range guarded[name] {
			if lacks := l.tool.lacks(other.Policy); lacks != "" {
				l.file.Report(l.marks["service"], toolfile.Warning, "%s is guarded in %s but not here: this tool lacks %s, so an agent can go round that policy; add it here, or move it to a profile",
					other.Request.Service.Name, other.File, lacks)
				return
			}
		}
	}
}

// lacks names a part of another policy that has no counterpart in p, or returns "".
// Twins name their arguments as they like, so the same message counts as the same check.
func (p Policy) lacks(other Policy) string {
	for _, theirs := range other.Budgets {
		if !slices.ContainsFunc(p.Budgets, func(b Budget) bool { return b.Measure == theirs.Measure && (theirs.Approvable || !b.Approvable) }) {
			return theirs.Subject()
		}
	}
	for _, theirs := range other.Guards {
		if !slices.ContainsFunc(p.Guards, func(g Guard) bool { return g.Message == theirs.Message || sameSource(g.Require, theirs.Require) }) {
			return fmt.Sprintf("the guard %q", theirs.Message)
		}
	}
	for _, theirs := range other.Rules {
		isSame := func(ours Rule) bool {
			return (ours.Message == theirs.Message && ours.Message != defaultApprovalMessage) || sameSource(ours.When, theirs.When)
		}
		if !slices.ContainsFunc(p.Rules, isSame) {
			return "its approval rule"
		}
	}
	return ""
}

func sameSource(a, b *expression.Program) bool { return a != nil && b != nil && a.Source == b.Source }
