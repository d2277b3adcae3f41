package registry

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// A lineage resolves each profile after the one that it extends.
type lineage struct {
	tools []*Tool
	// own and builtin are by name. A built-in profile that the folder lacks is added when one extends it.
	own, builtin map[string]*loader
	// except names the tools that no built-in profile gets.
	except []string
	// open are the profiles that wait for their parents, and done says of each finished one whether it can be extended.
	open []*loader
	done map[*loader]bool
}

func newLineage(files []*loader, tools []*Tool) *lineage {
	g := &lineage{tools: tools, own: map[string]*loader{}, builtin: map[string]*loader{}, done: map[*loader]bool{}}
	for _, l := range files {
		g.except = append(g.except, l.except...)
		switch {
		case l.profile == nil:
		case l.from.builtin:
			g.builtin[l.profile.Name] = l
		default:
			g.own[l.profile.Name] = l
		}
	}
	for _, tool := range tools {
		if tool.File == "" {
			g.except = append(g.except, tool.Name)
		}
	}
	g.except = sortedSet(g.except)
	return g
}

// resolve reports false if an ancestor is missing, which has been reported.
func (g *lineage) resolve(l *loader) bool {
	if whole, done := g.done[l]; done {
		return whole
	}
	g.open = append(g.open, l)
	parent := g.parentOf(l)
	g.open = g.open[:len(g.open)-1]
	// Without its parent, the rest of the file would get false findings.
	if parent != nil {
		l.resolveProfile(parent, g.tools)
	}
	g.done[l] = parent != nil
	return parent != nil
}

// parentOf returns an empty profile for one that extends none, and nil after a fault.
func (g *lineage) parentOf(l *loader) *Profile {
	node := l.root.Get("extends")
	if node == nil {
		return new(Profile)
	}
	parent := g.find(l, node)
	if parent == nil {
		return nil
	}
	if start := slices.Index(g.open, parent); start >= 0 {
		var names []string
		for _, member := range g.open[start:] {
			names = append(names, member.profile.Name)
		}
		node.Errorf("these profiles extend each other: %s → %s; take extends out of one", l.profile.Name, strings.Join(names, " → "))
		return nil
	}
	if !g.resolve(parent) {
		return nil
	}
	if parent.onlyParent {
		l.reportForParent(node, parent)
	}
	return parent.profile
}

// find returns the file that extends names, or nil after a fault.
func (g *lineage) find(l *loader, node *toolfile.Node) *loader {
	text := node.Text("extends")
	name, saysBuiltin := strings.CutPrefix(text, Builtin+"/")
	switch {
	case text == "":
		return nil
	case name == Unrestricted && l.profile.Name != Unrestricted:
		node.Errorf("%s can be given only at the command line, so no other profile may extend it; extend %s, and raise its limits", name, DefaultProfile)
		return nil
	case g.own[name] != nil && !saysBuiltin && !l.from.builtin && name != l.profile.Name:
		return g.own[name]
	case g.builtin[name] != nil:
		return g.builtin[name]
	}
	known := builtinProfiles()
	if slices.Contains(known, name) {
		parent := loadFile(l.opts, l.cat, builtinFolder(), "profiles/"+name+".yaml")
		parent.except, parent.onlyParent = g.except, true
		g.builtin[name] = parent
		return parent
	}
	if saysBuiltin || name == l.profile.Name {
		node.Errorf("there is no built-in profile %q to extend%s", name, suggest.Hint(name, known))
		return nil
	}
	known = sortedSet(slices.AppendSeq(known, maps.Keys(g.own)))
	node.Errorf("there is no profile %q to extend%s", name, suggest.Hint(name, known))
	return nil
}

func builtinProfiles() (names []string) {
	paths, _ := fs.Glob(builtinFolder().files, "profiles/*.yaml") // the pattern is well formed
	for _, p := range paths {
		names = append(names, strings.TrimSuffix(path.Base(p), ".yaml"))
	}
	return names
}

// reportForParent speaks for a parent that is not in the folder, whose own findings nobody sees.
func (l *loader) reportForParent(node *toolfile.Node, parent *loader) {
	for _, finding := range parent.file.Findings {
		if !finding.Warning {
			node.Errorf("the built-in profile %s does not fit this folder: %s", parent.profile.Name, finding.Message)
		}
	}
	if len(parent.profile.Tools) == 0 && !saysAll(l.root.Get("tools")) {
		node.Warnf("this folder has none of the tools of %s; bring the built-in files in with \"mcpctl init --minimal\"", parent.profile.Name)
	}
}

// inheritMask comes before the tools, which are checked against the whole mask.
func (p *Profile) inheritMask(parent *Profile) {
	switch {
	case parent.Mask == nil:
	case p.Mask == nil:
		p.Mask = parent.Mask
	default:
		p.Mask = &mask.Mask{
			Masked: sortedSet(slices.Concat(parent.Mask.Masked, p.Mask.Masked)),
			Hidden: sortedSet(slices.Concat(parent.Mask.Hidden, p.Mask.Hidden)),
		}
	}
}

// inheritPolicy comes last, so that findings are about the file's own lines.
func (p *Profile) inheritPolicy(parent *Profile) {
	p.Limits = replaceLimits(parent.Limits, p.Limits)
	p.Rules = slices.Concat(parent.Rules, p.Rules)
	for _, name := range parent.Unmeasured {
		if p.Has(name) && !slices.Contains(p.Unmeasured, name) {
			p.Unmeasured = append(p.Unmeasured, name)
		}
	}
	for _, name := range parent.Waived {
		if !slices.Contains(p.Waived, name) {
			p.Waived = append(p.Waived, name)
		}
	}
}

// replaceLimits puts each own limit in the place of the inherited ones that count the same, or else at the end.
func replaceLimits(inherited, own []measure.Limit) (limits []measure.Limit) {
	rest := slices.Clone(own)
	for _, old := range inherited {
		countsTheSame := func(limit measure.Limit) bool {
			return limit.Measure == old.Measure && limit.By == old.By && limit.Per == old.Per
		}
		if !slices.ContainsFunc(own, countsTheSame) {
			limits = append(limits, old)
		}
		for _, limit := range rest {
			if countsTheSame(limit) {
				limits = append(limits, limit)
			}
		}
		rest = slices.DeleteFunc(rest, countsTheSame)
	}
	return append(limits, rest...)
}
