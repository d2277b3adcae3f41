package registry

import (
	"cmp"
	"regexp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/bom"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// mayDeclare spares parsing every file twice, or keeping all their trees.
func mayDeclare(text []byte) bool { return declaringKind.Match(text) || declaringKey.Match(text) }

// Each starts with plain text, which makes it many times quicker than one for both.
var (
	declaringKind = regexp.MustCompile(`(?s)kind["']?\s*:.{0,12}?(service|measure)`)
	declaringKey  = regexp.MustCompile(`\n(route|services|unit):`)
)

// readDeclarations parses the files of services and measures, which all the others can name.
func readDeclarations(opts Options, from folder, paths []string) (declaring []*loader, others []string) {
	for _, path := range paths {
		// A file that cannot be read is reported with the others.
		text, _ := readFile(from.files, path)
		if store.IsBuiltinFile(text) {
			continue
		}
		if mayDeclare(bom.Decode(text)) {
			if l := parseFile(opts, from, path); l.isUnread() || l.is("service") || l.is("measure") {
				declaring = append(declaring, l)
				continue
			}
		}
		others = append(others, path)
	}
	return declaring, others
}

// DeclaringFiles returns the text of each file of services or measures, by its path in the folder.
func (opts Options) DeclaringFiles() map[string][]byte {
	from, texts := opts.folder(), map[string][]byte{}
	paths, _ := listFiles(from.files, from.dir) // a folder that is not there declares nothing
	for _, path := range paths {
		if declaring, _ := readDeclarations(opts, from, []string{path}); len(declaring) > 0 {
			texts[path], _ = readFile(from.files, path) // a load reports the empty file
		}
	}
	return texts
}

// isUnread is for a file that is no YAML, or of no known kind.
func (l *loader) isUnread() bool { return l.root == nil || l.kind() == "" }

func (l *loader) is(kind string) bool { return l.root.Get("kind").AsWritten() == kind }

// offlineCatalogue is that of the folder, without its tools.
func (opts Options) offlineCatalogue() (*catalogue, Findings) {
	from := opts.folder()
	paths, _ := listFiles(from.files, from.dir) // a folder that is not there declares nothing
	files, _ := readDeclarations(opts, from, paths)
	cat, findings := newCatalogue(opts, nil, files)
	for _, l := range files {
		findings = append(findings, l.file.Findings...)
	}
	return cat, findings
}

func declaredServices(files []*loader) *store.Catalogue {
	var roots []*toolfile.Node
	for _, l := range files {
		if l.is("service") {
			roots = append(roots, l.root)
		}
	}
	return store.WithFiles(roots)
}

// checkDeclared checks what a service file says of other services, measures and rights.
func (cat *catalogue) checkDeclared(files []*loader) {
	for _, e := range cat.declared.Entries {
		if e.Node == nil {
			continue
		}
		for _, item := range e.Node.Get("rights").Items("rights") {
			isRight(item)
		}
		if _, err := cat.find(e.RowsOf); e.RowsOf != "" && err != nil {
			e.Node.Get("rows_of").Errorf("%v", err)
		}
		c, err := cat.find(e.Name)
		if err == nil && c.Effect != nil && !c.Embedded {
			_, faults := compileEffect(c, cat)
			faults.reportIn(e.Node.Get("effect"))
		}
		for _, l := range files {
			if l.file.Name != e.Node.FileName() {
				continue
			}
			if err != nil && l.file.Findings.Errors() == 0 {
				e.Node.Errorf("%v", err)
			}
			cat.broken[e.Name] = l.file.Findings.Errors() > 0
		}
	}
}

func declaredMeasures(files []*loader) measure.Table {
	table, declaredIn := measure.Table{}, map[measure.Name]string{}
	for _, l := range files {
		if !l.is("measure") {
			continue
		}
		name, meaning := l.readMeasure()
		if earlier := declaredIn[name]; earlier != "" {
			l.root.Get("name").Errorf("the name %q is taken by %s; rename one of them", name, earlier)
		} else if name != "" {
			table[name], declaredIn[name] = meaning, l.file.Name
		}
	}
	return table
}

// readMeasure gives a meaning even after a fault, so that what names the measure has none.
func (l *loader) readMeasure() (measure.Name, measure.Meaning) {
	measureFileForm.Check(l.root, "a measure")
	name, unit := measure.Name(l.name()), l.root.Get("unit")
	builtin := measure.Builtin.Of(name)
	meaning := measure.Meaning{
		Unit:   measure.Unit(choice(unit, "unit", string(measure.Count), string(measure.Money), string(measure.Units))),
		Noun:   cmp.Or(l.root.Get("label").Text("label"), string(name)),
		Record: cmp.Or(l.root.Get("record").Text("record"), builtin.Record, "record"),
	}
	if builtin.Unit != "" && meaning.Unit != "" && meaning.Unit != builtin.Unit {
		unit.Errorf("the built-in services give %s in the unit %s; keep that, or choose another name", name, builtin.Unit)
	}
	meaning.Unit = cmp.Or(builtin.Unit, meaning.Unit, measure.Count)
	return name, meaning
}
