package registry

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// Load checks every file and binds the tools to client, which is nil offline.
// The Set is nil if any finding is an error.
func (opts Options) Load(client *store.Client) (*Set, Findings) { return opts.load(client, true) }

// LoadServices is Load for the folder's services and measures alone, so that a fault in a tool is none here.
func (opts Options) LoadServices(client *store.Client) (*Set, Findings) {
	opts.GoTools, opts.Toolsets, opts.Disable = nil, nil, nil
	return opts.load(client, false)
}

func (opts Options) load(client *store.Client, withTools bool) (*Set, Findings) {
	from := opts.folder()
	opts.Dir = from.dir
	paths, findings := listFiles(from.files, from.dir)
	declaring, others := readDeclarations(opts, from, paths)
	cat, more := newCatalogue(opts, client, declaring)
	findings = append(findings, more...)
	// What such a file declares is not known, so all that names it would have a fault too.
	if !withTools || slices.ContainsFunc(declaring, (*loader).isUnread) {
		others = nil
	}
	files := slices.Concat(declaring, loadFiles(opts, cat, from, others))
	files = withStandardProfiles(opts, cat, withIncluded(opts, cat, files))

	tools, more := addGoTools(crossCheck(files), opts)
	findings = append(findings, more...)
	slices.SortFunc(tools, compareNames)
	exceptGoTools(files, opts.GoTools)
	profiles := resolveProfiles(files, tools)
	prompts, resources := resolveOfferings(files, tools)
	for _, l := range files {
		findings = append(findings, l.file.Findings...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if findings.Errors() > 0 {
		return nil, findings
	}
	set, more := newSet(tools, profiles, opts, cat)
	if set != nil {
		set.prompts, set.resources = prompts, resources
	}
	return set, append(findings, more...)
}

func (opts Options) folder() folder {
	switch {
	case opts.Files != nil:
		return folder{files: opts.Files, dir: cmp.Or(opts.Dir, "tools")}
	case opts.Dir != "":
		return folder{files: os.DirFS(opts.Dir), dir: opts.Dir}
	}
	return builtinFolder()
}

func builtinFolder() folder {
	return folder{files: gocommercemcp.Tools(), dir: Builtin, builtin: true}
}

// loadFiles loads those that need the catalogue.
func loadFiles(opts Options, cat *catalogue, from folder, paths []string) []*loader {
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
	return files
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
			l.file.Report(l.marks["name"], toolfile.Error, "the name %q is taken by %s; rename one of them", l.tool.Name, earlier.File)
		default:
			byName[l.tool.Name] = l.tool
			tools = append(tools, l.tool)
		}
	}
	checkSharedBudgets(files)
	warnOfWaysRound(files)
	return tools
}

func newSet(tools []*Tool, profiles []*Profile, opts Options, cat *catalogue) (*Set, Findings) {
	set := &Set{all: tools, rights: slices.Clone(cat.rights), services: cat, shop: cat.shop, byName: map[string]*Tool{}, profiles: profiles}
	names, toolsets := []string{}, []string{AllToolsets}
	for _, t := range tools {
		names, toolsets = append(names, t.Name), append(toolsets, t.Toolset)
		set.rights = append(set.rights, t.Rights...)
		if !slices.Contains(opts.Disable, t.Name) {
			set.byName[t.Name] = t
		}
		if !opts.hasToolset(t.Toolset) {
			set.off = append(set.off, t.Toolset)
		}
		if opts.serves(t) {
			set.served = append(set.served, t)
		}
	}
	set.off, set.rights = sortedSet(set.off), sortedSet(set.rights)
	set.profile, _ = set.Profile(DefaultProfile) // every folder has it

	// A misspelt --disable would leave a tool on that was meant to be off.
	var findings Findings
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

func (opts Options) hasToolset(name string) bool {
	return name == "" || slices.Contains(opts.Toolsets, name) || slices.Contains(opts.Toolsets, AllToolsets)
}

func (opts Options) serves(t *Tool) bool {
	return opts.hasToolset(t.Toolset) && !slices.Contains(opts.Disable, t.Name)
}

func sortedSet(names []string) []string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// general makes an error that has no line.
func general(subject, format string, args ...any) Finding {
	return Finding{File: subject, Message: fmt.Sprintf(format, args...)}
}
