package registry

import (
	"cmp"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// resolveOfferings gives prompts and resources their tools. One that needs a
// built-in tool which the folder has left out is dropped with it.
func resolveOfferings(files []*loader, tools []*Tool) (prompts []*Prompt, resources []*Resource) {
	// A broken tool's own faults come first.
	if slices.ContainsFunc(files, func(l *loader) bool { return l.tool != nil && l.file.Findings.Errors() > 0 }) {
		return nil, nil
	}
	taken := map[[2]string]string{}
	for _, l := range files {
		switch {
		case l.prompt != nil:
			l.claim(taken, l.key(), l.marks["name"])
			items := l.root.Get("tools").Items("tools")
			if l.prompt.Tools = l.toolsOf(items, tools, func(*toolfile.Node, *Tool) {}); len(l.prompt.Tools) == len(items) {
				prompts = append(prompts, l.prompt)
			}
		case l.resource != nil:
			l.claim(taken, l.key(), l.marks["name"])
			if l.resource.URI != "" {
				l.claim(taken, [2]string{"uri", l.resource.place()}, l.root.Get("uri").Span())
			}
			items := []*toolfile.Node{l.root.Get("tool")}
			if items[0].IsList() {
				items = items[0].Items("tool")
			}
			if len(items) == 0 {
				l.root.Get("tool").Errorf("name the tool that reads this resource")
			}
			if l.resource.Tools = l.toolsOf(items, tools, l.checkResourceTool); len(l.resource.Tools) > 0 {
				resources = append(resources, l.resource)
			}
		}
	}
	slices.SortFunc(prompts, func(a, b *Prompt) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(resources, func(a, b *Resource) int { return cmp.Compare(a.Name, b.Name) })
	return prompts, resources
}

func (l *loader) claim(taken map[[2]string]string, key [2]string, at toolfile.Span) {
	if earlier := taken[key]; earlier != "" && key[1] != "" {
		l.file.Report(at, toolfile.Error, "the %s %q is taken by %s; change one of them", key[0], key[1], earlier)
	}
	taken[key] = l.file.Name
}

func (l *loader) toolsOf(items []*toolfile.Node, all []*Tool, check func(*toolfile.Node, *Tool)) (names []string) {
	for _, item := range items {
		name := item.Text("a tool's name")
		switch tool := find(all, name); {
		case name == "" || slices.Contains(l.except, name):
		case tool == nil:
			l.reportUnknownTool(item, name, all)
		case l.from.builtin && !tool.Builtin && l.resource != nil && (tool.Mutating || l.resource.misfits(tool) != nil):
			// The folder's own tool of that name is not what the built-in file was written for.
		default:
			check(item, tool)
			names = append(names, name)
		}
	}
	return names
}

// Prompts returns those whose tools are all served.
func (s *Set) Prompts() []*Prompt {
	return slices.DeleteFunc(slices.Clone(s.prompts), func(p *Prompt) bool {
		return slices.ContainsFunc(p.Tools, func(name string) bool { return s.Tool(name) == nil })
	})
}

// Resources returns those that have a served tool.
func (s *Set) Resources() []*Resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r *Resource) bool { return s.ToolOf(r) == "" })
}

// ToolOf names the served tool that reads the resource, or returns "".
func (s *Set) ToolOf(r *Resource) string {
	if at := slices.IndexFunc(r.Tools, func(name string) bool { return s.Tool(name) != nil }); at >= 0 {
		return r.Tools[at]
	}
	return ""
}

// Resolve returns the call that reads a URI, or no tool. A plain URI wins over a template.
func (s *Set) Resolve(uri string) (tool string, arguments map[string]any) {
	for _, r := range s.Resources() {
		if matched := r.match(uri); matched != nil && (tool == "" || !r.IsTemplate()) {
			tool, arguments = s.ToolOf(r), matched
		}
	}
	return tool, arguments
}

// CountOfferings counts the prompts and resources, whoever may use them.
func (s *Set) CountOfferings() (prompts, resources int) { return len(s.prompts), len(s.resources) }

// Everything returns the set with every tool served, whatever its toolset.
func (s *Set) Everything() *Set {
	whole := *s
	whole.served = s.all
	return &whole
}
