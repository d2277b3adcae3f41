package registry

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// resolveProfiles gives each profile its tools, and checks what depends on them.
func resolveProfiles(files []*loader, tools []*Tool) (profiles []*Profile) {
	// The rest of a broken tool cannot be relied on, and its own faults come first.
	if slices.ContainsFunc(files, func(l *loader) bool { return l.profile == nil && l.file.Findings.Errors() > 0 }) {
		return nil
	}
	byName := map[string]*Profile{}
	family := newLineage(files, tools)
	for _, l := range files {
		if l.profile == nil {
			continue
		}
		family.resolve(l)
		if earlier := byName[l.profile.Name]; earlier != nil && earlier.Name != "" {
			l.file.Report(l.marks["name"], toolfile.Error, "the name %q is taken by %s; rename one of them", earlier.Name, earlier.File)
		}
		byName[l.profile.Name] = l.profile
	}
	for _, l := range files {
		if l.tool != nil {
			l.tool.Cases = l.withoutStaleCases(l.tool.Cases)
			l.checkProfilesOfCases(byName)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Profile) int { return cmp.Compare(a.Name, b.Name) })
}

func (l *loader) checkProfilesOfCases(profiles map[string]*Profile) {
	for _, c := range l.tool.Cases {
		if c.Profile != "" && profiles[c.Profile] == nil {
			l.file.Report(l.marks["profile "+c.Profile], toolfile.Error, "there is no profile %q%s", c.Profile, suggest.HintKey(c.Profile, profiles))
		}
	}
}

// saysAll reports whether a key has the word all in place of a list.
func saysAll(node *toolfile.Node) bool { return node != nil && node.Value() == "all" }

func (l *loader) resolveProfile(parent *Profile, all []*Tool) {
	p := l.profile
	p.inheritMask(parent)
	l.chooseTools(parent, all)
	for _, tool := range p.Tools {
		p.Rights = append(p.Rights, tool.usableRights()...)
	}
	p.Rights = append([]string{}, sortedSet(p.Rights)...)
	l.unmeasured()
	l.waive()
	if l.changed == nil && !p.AllTools && l.file.Findings.Errors() == 0 {
		l.warnOfIdlePolicy()
	}
	p.inheritPolicy(parent)
	if !l.onlyParent {
		l.profileCases(all)
	}
}

// chooseTools adds the file's tools to the parent's, and takes away those under without.
func (l *loader) chooseTools(parent *Profile, all []*Tool) {
	p, node := l.profile, l.root.Get("tools")
	// from has the place that gives each tool.
	from := map[*Tool]*toolfile.Node{}
	p.AllTools = parent.AllTools || saysAll(node)
	for _, tool := range all {
		if parent.Has(tool.Name) || (parent.AllTools && !slices.Contains(parent.Without, tool.Name)) {
			from[tool] = l.root.Get("extends")
		}
		if saysAll(node) {
			from[tool] = node
		}
	}
	if !saysAll(node) {
		for _, item := range node.Items("tools") {
			named := l.toolsNamed(item, all)
			if parent.AllTools && named != nil && !slices.ContainsFunc(named, func(t *Tool) bool { return from[t] == nil }) {
				item.Warnf("%s has whichever tools the server serves, so this adds nothing; to have fewer, use without", parent.Name)
			}
			for _, tool := range named {
				from[tool] = item
			}
		}
	}
	l.without(from, all)
	for _, tool := range all {
		switch {
		case p.AllTools && from[tool] == nil:
			p.Without = append(p.Without, tool.Name)
		case from[tool] == nil, p.AllTools && !l.opts.serves(tool):
		default:
			l.checkMaskable(from[tool], tool)
			p.Tools = append(p.Tools, tool)
		}
	}
}

// without takes tools out of chosen. Here a * matches writers too, since it only narrows.
func (l *loader) without(chosen map[*Tool]*toolfile.Node, all []*Tool) {
	before := maps.Clone(chosen)
	for _, item := range l.root.Get("without").Items("without") {
		pattern := item.Text("a tool's name")
		found := false
		for tool := range before {
			if matches, _ := path.Match(pattern, tool.Name); matches {
				delete(chosen, tool)
				found = true
			}
		}
		switch {
		case found || pattern == "":
		case strings.Contains(pattern, "*") || find(all, pattern) != nil:
			item.Warnf("the profile has no tool %q, so this takes nothing away", pattern)
		default:
			l.reportUnknownTool(item, pattern, all)
		}
	}
}

func (l *loader) profileCases(all []*Tool) {
	p := l.profile
	p.Cases = l.cases(profileTestForm, func(test *toolfile.Node) *Tool {
		name := test.Get("tool").Text("tool")
		tool := find(all, name)
		if name == "" || (l.changed != nil && l.changed(name)) {
			return nil
		}
		if tool == nil {
			l.reportUnknownTool(test.Get("tool"), name, all)
		}
		return tool
	})
	p.Cases = l.withoutStaleCases(p.Cases)
	for i := range p.Cases {
		p.Cases[i].Profile = p.Name
	}
}

// toolsNamed returns the tools that one entry of a profile's list stands for.
func (l *loader) toolsNamed(item *toolfile.Node, all []*Tool) (tools []*Tool) {
	name := item.Text("a tool's name")
	if strings.Contains(name, "*") {
		return l.toolsMatching(item, name, all)
	}
	tool := find(all, name)
	switch {
	case name == "" || slices.Contains(l.except, name):
		return nil
	case tool == nil && l.onlyParent:
		return nil
	case tool == nil:
		l.reportUnknownTool(item, name, all)
		return nil
	}
	return []*Tool{tool}
}

func (l *loader) checkMaskable(at *toolfile.Node, tool *Tool) {
	// Whoever extends it is checked, and may go without the tool.
	if l.profile.Mask == nil || l.onlyParent {
		return
	}
	l.checkSQL(at, tool)
	if s := unmaskable(tool); s != nil {
		at.Errorf("the reply of %s has no known fields, so it cannot be masked; "+
			"take %s out of this profile, or give the service an Output schema", s.Name, tool.Name)
	}
}

// toolsMatching never gives a writer, or a tool whose reach nobody has stated.
func (l *loader) toolsMatching(item *toolfile.Node, pattern string, all []*Tool) (tools []*Tool) {
	var passedOver []string
	for _, tool := range all {
		switch matches, _ := path.Match(pattern, tool.Name); {
		case !matches || slices.Contains(l.except, tool.Name):
		case tool.Mutating || tool.File == "" || tool.Uncatalogued() || (l.profile.Mask != nil && unmaskable(tool) != nil):
			passedOver = append(passedOver, tool.Name)
		default:
			tools = append(tools, tool)
		}
	}
	switch {
	case tools != nil || l.changed != nil:
	case passedOver != nil:
		item.Errorf("a * matches only tools that read through a service; name each of the others, such as %s", passedOver[0])
	default:
		item.Warnf("%q matches no tool", pattern)
	}
	return tools
}

// unmaskable returns a service of the tool whose reply has no type, or nil.
func unmaskable(t *Tool) *Contract {
	for _, r := range t.Requests() {
		s := r.Service
		data := cmp.Or(s.DataType.Elem, s.DataType)
		if !data.Known() || (data.Kinds&(schema.Object|schema.Array) != 0 && len(data.Fields) == 0) {
			return s
		}
	}
	return nil
}

func (l *loader) reportUnknownTool(node *toolfile.Node, name string, all []*Tool) {
	// Deleting a built-in tool's file is a way to switch it off, and only narrows a profile.
	if isBuiltinTool(gocommercemcp.Tools(), name) {
		node.Warnf("the built-in tool %s is not in this folder; remove it here, or bring the built-in files in with \"mcpctl init --minimal\"", name)
		return
	}
	var names []string
	for _, tool := range all {
		names = append(names, tool.Name)
	}
	node.Errorf("there is no tool %q%s", name, suggest.Hint(name, names))
}

func (l *loader) unmeasured() {
	if saysAll(l.root.Get("unmeasured")) {
		for _, tool := range l.profile.Tools {
			if tool.HasUnknownEffect() {
				l.profile.Unmeasured = append(l.profile.Unmeasured, tool.Name)
			}
		}
		return
	}
	for _, item := range l.root.Get("unmeasured").Items("unmeasured") {
		name := item.Text("a tool's name")
		switch tool := find(l.profile.Tools, name); {
		case name == "":
		case tool == nil:
			item.Errorf("%q is not one of this profile's tools; list it under tools too", name)
		case !tool.HasUnknownEffect():
			item.Warnf("%s has no unknown effect, so this changes nothing; remove it", name)
		default:
			l.profile.Unmeasured = append(l.profile.Unmeasured, name)
		}
	}
}

func (l *loader) waive() {
	node := l.root.Get("waive")
	if saysAll(node) {
		l.profile.Waived = sortedSet(l.cat.holds)
		return
	}
	for _, item := range node.Items("waive") {
		name := item.Text("a hold's name")
		if name != "" && !slices.Contains(l.cat.holds, name) {
			item.Errorf("no service has the hold %q%s", name, suggest.Hint(name, sortedSet(l.cat.holds)))
		}
		l.profile.Waived = append(l.profile.Waived, name)
	}
}

// warnOfIdlePolicy finds a limit or rule that binds nothing, which is often the wrong one.
func (l *loader) warnOfIdlePolicy() {
	p := l.profile
	for i, limit := range p.Limits {
		if !slices.ContainsFunc(p.Tools, func(t *Tool) bool { return p.Moves(t, limit.Measure) }) {
			l.file.Report(l.marks[fmt.Sprint("limit ", i)], toolfile.Warning, "no tool of this profile moves %s, so this limit binds nothing", limit.Measure)
		}
	}
	for i, rule := range p.Rules {
		if !slices.ContainsFunc(p.Tools, func(t *Tool) bool { return slices.ContainsFunc(p.Writes(t), rule.Binds) }) {
			l.file.Report(l.marks[fmt.Sprint("rule ", i)], toolfile.Warning, "no tool of this profile has such an effect, so this rule binds nothing")
		}
	}
}
