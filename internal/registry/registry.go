// Package registry turns tool files and services into a checked, immutable set
// of tools, or into findings. Start-up, reload and "mcpctl validate" all call Load.
package registry

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Options say what to load and what it may bind.
type Options struct {
	Files fs.FS
	// Dir is put before file names in findings.
	Dir string
	// Catalogue holds the store's services, and Services the program's own.
	Catalogue, Services []service.Service
	// Self holds the services about the caller.
	Self []service.Service
	// Traits has what else is known of the store's services, by name.
	Traits map[string]Traits
	// BuiltinFiles come with the server. They are loaded if Files is nil, or includes them.
	BuiltinFiles fs.FS
	// Route makes a service of a file's own route, or refuses to.
	Route func(Route) (Binding, error)
	// Wire shows what a service's input becomes on its way to the store, as a
	// JSON object, or says why it cannot be sent. It is nil for a Go service.
	Wire func(service string, query []string) func(input map[string]any) (map[string]any, error)
	// Shop asks the store about itself.
	Shop func(context.Context) (Shop, error)
	// Rights are those known to exist, beside the services' own.
	Rights  []string
	GoTools []service.Tool
	// Toolsets names the subfolders to serve, or "all". Disable names tools to leave out.
	Toolsets, Disable []string
}

// Traits are what only the store's own services can declare.
type Traits struct {
	// Query says what the input of a list looks into.
	Query mask.Query
	// RowsOf names the service that reads by its id a record which this one gives, or is "".
	RowsOf string
	// Module is the one of the store that serves the route, or "".
	Module string
}

// A Route is a tool file's binding to a route.
type Route struct {
	// Pattern is "METHOD /path".
	Pattern string
	// Query names the fields that go in the query even when there is a body.
	Query    []string
	Mutating bool
}

// A Binding is the service for a Route.
type Binding struct {
	service.Service
	// Overlaps names the catalogued services that the route is, or could become.
	Overlaps []string
	// AsService is set if the route is exactly that of Overlaps[0], and rewrites an input for it.
	AsService func(input map[string]any) map[string]any
	// Danger says why no agent should have the route, or is "".
	Danger string
}

// Builtin names the built-in files where a folder is expected.
const Builtin = "builtin"

// AllToolsets in Options.Toolsets serves every toolset.
const AllToolsets = "all"

// Load reads and checks every tool. The Set is nil if any finding is an error.
func Load(opts Options) (*Set, toolfile.Findings) {
	cat, findings := newCatalogue(opts)
	from := folder{files: opts.Files, dir: opts.Dir}
	if opts.Files == nil {
		from, opts.Dir = opts.builtinFolder(), Builtin
	}
	files, more := loadFolder(opts, cat, from)
	findings = append(findings, more...)
	files = withIncluded(opts, cat, files)

	tools, more := addGoTools(crossCheck(files), opts)
	findings = append(findings, more...)
	exceptGoTools(files, opts.GoTools)
	profiles := resolveProfiles(files, tools)
	prompts, resources := resolveOfferings(files, tools)
	for _, l := range files {
		findings = append(findings, l.findings...)
	}
	slices.SortStableFunc(findings, func(a, b toolfile.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if findings.Count(toolfile.Error) > 0 {
		return nil, findings
	}
	set, more := newSet(tools, profiles, opts, cat)
	if set != nil {
		set.prompts, set.resources = prompts, resources
	}
	return set, append(findings, more...)
}

func (opts Options) builtinFolder() folder {
	return folder{files: opts.BuiltinFiles, dir: Builtin, builtin: true}
}

func loadFolder(opts Options, cat *catalogue, from folder) ([]*loader, toolfile.Findings) {
	paths, findings := listFiles(from.files, from.dir)
	files := make([]*loader, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			files[i] = loadFile(opts, cat, from, path)
			return nil
		})
	}
	_ = group.Wait() // faults are findings, never errors
	return files, findings
}

// crossCheck finds what no file shows alone, and returns the named tools.
func crossCheck(files []*loader) []*Tool {
	files = slices.DeleteFunc(slices.Clone(files), func(l *loader) bool { return l.tool == nil })
	var tools []*Tool
	byName := map[string]*Tool{}
	for _, l := range files {
		switch earlier := byName[l.tool.Name]; {
		case l.tool.Name == "":
		case earlier != nil:
			l.later(l.marks["name"], toolfile.Error, "the name %q is taken by %s; rename one of them", l.tool.Name, earlier.File)
		default:
			byName[l.tool.Name] = l.tool
			tools = append(tools, l.tool)
		}
	}
	checkSharedBudgets(files)
	warnOfWaysRound(files)
	return tools
}

func newSet(tools []*Tool, profiles []*Profile, opts Options, cat *catalogue) (*Set, toolfile.Findings) {
	slices.SortFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.Name, b.Name) })
	set := &Set{all: tools, rights: slices.Clone(cat.rights), services: cat, shop: opts.Shop, byName: map[string]*Tool{}, profiles: profiles}
	names, toolsets := []string{}, []string{AllToolsets}
	for _, t := range tools {
		names, toolsets = append(names, t.Name), append(toolsets, t.Toolset)
		set.rights = append(set.rights, t.Rights...)
		if !slices.Contains(opts.Disable, t.Name) {
			set.byName[t.Name] = t
		}
		switch {
		case t.Toolset != "" && !slices.Contains(opts.Toolsets, t.Toolset) && !slices.Contains(opts.Toolsets, AllToolsets):
			set.off = append(set.off, t.Toolset)
		case !slices.Contains(opts.Disable, t.Name):
			set.served = append(set.served, t)
		}
	}
	set.off, set.rights = sortedSet(set.off), sortedSet(set.rights)

	// A misspelt --disable would leave a tool on that was meant to be off.
	var findings toolfile.Findings
	unknown := func(what string, chosen, known []string) {
		for _, name := range chosen {
			if !slices.Contains(known, name) {
				findings = append(findings, general(opts.Dir, "there is no %s %q%s", what, name, suggest.Hint(name, known)))
			}
		}
	}
	unknown("toolset", opts.Toolsets, sortedSet(toolsets))
	unknown("tool to disable named", opts.Disable, names)
	if findings != nil {
		return nil, findings
	}
	return set, nil
}

func sortedSet(names []string) []string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// general makes an error that has no line.
func general(subject, format string, args ...any) toolfile.Finding {
	return toolfile.Finding{File: subject, Severity: toolfile.Error, Message: fmt.Sprintf(format, args...)}
}
