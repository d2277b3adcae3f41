package registry

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// An include brings the built-in files into a folder.
type include struct{ except []*toolfile.Node }

func (l *loader) loadInclude() {
	includeForm.Check(l.root, "an include")
	choice(l.root.Get("from"), "from", Builtin)
	l.include = &include{l.root.Get("except").Items("except")}
}

// key is the kind and name, by which a file replaces a built-in one.
func (l *loader) key() [2]string {
	switch {
	case l.tool != nil:
		return [2]string{"tool", l.tool.Name}
	case l.profile != nil:
		return [2]string{"profile", l.profile.Name}
	case l.prompt != nil:
		return [2]string{"prompt", l.prompt.Name}
	case l.resource != nil:
		return [2]string{"resource", l.resource.Name}
	}
	return [2]string{}
}

// withIncluded adds the built-in files, if one of the folder's asks for them.
func withIncluded(opts Options, cat *catalogue, own []*loader) []*loader {
	var includer *loader
	replaced := map[[2]string]bool{}
	for _, l := range own {
		replaced[l.key()] = true
		if l.resource != nil {
			replaced[[2]string{"uri", l.resource.place()}] = true
		}
		switch {
		case l.include == nil:
		case includer != nil:
			l.file.Report(l.root.Span(), toolfile.Error, "%s includes the built-in files already; keep one include", includer.file.Name)
		default:
			includer = l
		}
	}
	if includer == nil {
		return own
	}
	// A test checks the built-in folder.
	from := builtinFolder()
	paths, _ := listFiles(from.files, from.dir)
	_, others := readDeclarations(opts, from, paths)
	builtin := loadFiles(opts, cat, from, others)
	except := includer.exceptions(builtin)
	changed := func(name string) bool {
		return slices.Contains(except, name) || replaced[[2]string{"tool", name}] || replaced[[2]string{"profile", name}]
	}
	for _, l := range builtin {
		lostItsURI := l.resource != nil && replaced[[2]string{"uri", l.resource.place()}]
		if key := l.key(); !replaced[key] && !lostItsURI && !slices.Contains(except, key[1]) {
			l.except, l.changed = except, changed
			own = append(own, l)
		}
	}
	return own
}

var standardProfiles = []string{DefaultProfile, Unrestricted}

// withStandardProfiles adds those that every folder has, unless it has its own of that name.
func withStandardProfiles(opts Options, cat *catalogue, files []*loader) []*loader {
	for _, name := range standardProfiles {
		if !slices.ContainsFunc(files, func(l *loader) bool { return l.key() == [2]string{"profile", name} }) {
			added := loadFile(opts, cat, builtinFolder(), "profiles/"+name+".yaml")
			// Its tests call built-in tools, which this folder may lack.
			added.changed = func(string) bool { return true }
			files = append(files, added)
		}
	}
	return files
}

func (l *loader) exceptions(builtin []*loader) (except []string) {
	var known []string
	for _, b := range builtin {
		known = append(known, b.key()[1])
	}
	for _, item := range l.include.except {
		name := item.Text("a name")
		if name != "" && !slices.Contains(known, name) {
			item.Errorf("there is no built-in tool, profile, prompt or resource %q%s", name, suggest.Hint(name, known))
		}
		if slices.Contains(standardProfiles, name) {
			item.Errorf("every folder has the profile %s; to change it, write your own of that name", name)
		}
		except = append(except, name)
	}
	return except
}

// withoutStaleCases drops an included file's tests of what the folder has replaced or left out.
func (l *loader) withoutStaleCases(cases []Case) []Case {
	if l.changed == nil {
		return cases
	}
	return slices.DeleteFunc(cases, func(c Case) bool {
		var batch struct{ Tool string }
		_ = json.Unmarshal(c.Arguments, &batch) // only a batch's arguments name a tool
		return l.changed(c.Tool) || l.changed(c.Profile) || l.changed(batch.Tool) ||
			slices.ContainsFunc(c.Setup, func(call SetupCall) bool { return l.changed(call.Tool) })
	})
}

// BuiltinPaths returns where each built-in file lies, by its name.
func BuiltinPaths(builtin fs.FS) map[string]string {
	paths, _ := listFiles(builtin, "")
	byName := map[string]string{}
	for _, p := range paths {
		name := path.Base(p)
		// Such a file has several services, and its name is none of theirs.
		if path.Dir(p) == "services" {
			name = p
		}
		byName[strings.TrimSuffix(name, path.Ext(p))] = p
	}
	return byName
}

// KindOf returns the kind that a file's text declares.
func KindOf(text []byte) string {
	return cmp.Or(toolfile.Parse("", text).Root.Get("kind").Text("kind"), "tool")
}

func isBuiltinTool(builtin fs.FS, name string) bool {
	text, err := fs.ReadFile(builtin, BuiltinPaths(builtin)[name])
	return err == nil && KindOf(text) == "tool"
}
