package registry

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

const badName = "a tool's name is 1 to 64 of A-Z, a-z, 0-9, _ and -, with no accents or spaces"

// A loader checks one file. It carries on after a fault: what could not be
// read becomes the unknown type, so the rest is still checked.
type loader struct {
	opts Options
	cat  *catalogue
	from folder
	file *toolfile.File
	root *toolfile.Node
	// One of these is set, unless the file's kind is unknown.
	tool     *Tool
	profile  *Profile
	prompt   *Prompt
	resource *Resource
	include  *include
	// For an included file, except has the names that are left out, and changed
	// reports those that are left out or replaced.
	except  []string
	changed func(name string) bool
	// onlyParent marks a built-in profile that is loaded only because another extends it.
	onlyParent bool
	// types is what expressions may use at this point of the file.
	types expression.Types
	// programs are all the expressions that run in a call.
	programs []*expression.Program
	// effort is shared by the file's expressions, since aliases repeat them cheaply.
	effort expression.Effort

	// marks keep the places that checks across files report at.
	marks map[string]toolfile.Span
}

// parseFile leaves the root nil if the file cannot be read.
func parseFile(opts Options, from folder, path string) *loader {
	name := displayPath(from.dir, path)
	l := &loader{opts: opts, from: from, marks: map[string]toolfile.Span{}}
	// The embedded files cannot change, and a test gives them the checks that this spares.
	l.effort.Trusted = from.builtin
	data, err := readFile(from.files, path)
	if err != nil {
		l.file = &toolfile.File{Name: name, Findings: Findings{general(name, "the file cannot be read: %v", err)}}
		return l
	}
	l.file = toolfile.Parse(name, data)
	l.root = l.file.Root
	return l
}

func loadFile(opts Options, cat *catalogue, from folder, path string) *loader {
	l := parseFile(opts, from, path)
	l.cat = cat
	if l.root == nil {
		return l
	}
	switch kind := l.kind(); kind {
	case "service", "measure":
		l.root.Get("kind").Errorf("write \"kind: %s\" plainly, on one line", kind)
	case "tool":
		l.tool = &Tool{File: l.file.Name, Toolset: toolsetOf(path), Source: l.file.Text, Behaviour: behaviourOf(l.root), Builtin: from.builtin}
		var needed []string
		if !l.isComposite() {
			needed = []string{"service"}
		}
		if toolForm.Check(l.root, "a tool file", needed...) {
			l.load()
			l.tool.restOnServices()
		}
		// A big folder's trees would otherwise all stay in memory until the end.
		l.root, l.file.Root = nil, nil
	case "profile":
		l.loadProfile()
	case "prompt":
		l.loadPrompt()
	case "resource":
		l.loadResource()
	case "include":
		l.loadInclude()
	}
	return l
}

// kind returns "" after a fault.
func (l *loader) kind() string {
	node, misspelt := l.root.Get("kind"), cmp.Or(l.root.Key("Kind"), l.root.Key("KIND"))
	switch {
	case node != nil:
		return choice(node, "kind", "include", "measure", "profile", "prompt", "resource", "service", "tool")
	case misspelt != nil:
		misspelt.Errorf("write \"kind\" in small letters")
		return ""
	case l.root.Get("mutating") == nil && cmp.Or(l.root.Get("route"), l.root.Get("services")) != nil:
		l.root.Errorf("this looks like a service; start the file with \"kind: service\"")
		return ""
	case l.root.Get("mutating") == nil && l.root.Get("unit") != nil:
		l.root.Errorf("this looks like a measure; start the file with \"kind: measure\"")
		return ""
	case l.root.Get("mutating") == nil && l.root.Get("text") != nil:
		l.root.Errorf("this looks like a prompt; start the file with \"kind: prompt\"")
		return ""
	case l.root.Get("mutating") == nil && l.root.Get("uri") != nil:
		l.root.Errorf("this looks like a resource; start the file with \"kind: resource\"")
		return ""
	case cmp.Or(l.root.Get("tools"), l.root.Get("extends")) != nil && l.root.Get("service") == nil && l.root.Get("mutating") == nil:
		l.root.Errorf("this looks like a profile; start the file with \"kind: profile\"")
		return ""
	}
	return "tool"
}

func (l *loader) load() {
	l.identity()
	if l.isComposite() {
		l.loadComposite()
		return
	}
	contract := l.bind()
	l.rights(contract)
	l.hints(contract)
	l.arguments()
	l.lookups()
	l.tool.Request = l.request(contract, l.root, true)
	if l.tool.Mutating && contract != nil && !contract.MakesPlan() {
		l.tool.Steps = []Step{{Request: l.tool.Request}}
	}
	l.policy()
	l.tool.resultType = l.result(contract)
	l.unusedArguments(l.tool.Request)
	l.finds()
	if contract != nil && contract.isSelf(self.Batch) {
		l.batch()
	}
	l.tool.Cases = l.cases(testForm, func(*toolfile.Node) *Tool { return l.tool })
}

func (l *loader) name() string {
	node := l.root.Get("name")
	name := node.Text("name")
	if toolName.MatchString(name) {
		l.marks["name"] = node.Span()
		return name
	}
	if name != "" {
		node.Errorf("%q cannot be a name: %s", name, badName)
	}
	return ""
}

func (l *loader) identity() {
	l.tool.Name = l.name()
	l.marks["service"] = cmp.Or(l.root.Get("service"), l.root).Span()
	l.tool.Title = l.root.Get("title").Text("title")
	l.tool.Description = l.root.Get("description").Text("description")
}

func (l *loader) hints(contract *Contract) {
	t := l.tool
	t.Destructive, t.Idempotent = t.Mutating, !t.Mutating
	if contract != nil && contract.Mutating {
		t.Destructive, t.Idempotent = contract.Destructive, contract.Idempotent
	}
	if value, ok := l.root.Get("destructive").Bool("destructive"); ok {
		t.Destructive = value
	}
	if value, ok := l.root.Get("idempotent").Bool("idempotent"); ok {
		t.Idempotent = value
	}
}

func (l *loader) arguments() {
	t := l.tool
	l.types = expression.Types{"args": schema.Unknown(), "caller": callerType}
	if node := l.root.Get("arguments"); node == nil {
		t.Arguments, _ = schema.New(map[string]any{"type": "object"})
	} else if t.Arguments = l.schema(node, "arguments"); t.Arguments == nil {
		return
	}
	for _, p := range t.Arguments.LintPublished() {
		l.root.Get("arguments").Find(p.Path, p.Key).Warnf("%s", p.Message)
	}
	l.types["args"] = t.Arguments.Type("args")
	for _, name := range Controls().Names() {
		if t.Mutating && t.Arguments.Declares(name) {
			l.root.Find([]string{"arguments", "properties", name}, true).Errorf("every mutating tool takes %s by itself; remove or rename this argument", name)
		}
	}
	for _, item := range l.root.Get("sensitive").Items("sensitive") {
		name := item.Text("an argument's name")
		if name != "" && !t.Arguments.Declares(name) && !l.file.Full() {
			item.Errorf("%q is not an argument%s", name, suggest.Hint(name, t.Arguments.Names()))
		}
		t.Sensitive = append(t.Sensitive, name)
	}
}

// schema compiles the JSON Schema at node, or returns nil.
func (l *loader) schema(node *toolfile.Node, what string) *schema.Schema {
	doc, ok := node.Value().(map[string]any)
	if !ok {
		node.Errorf("%s must be a JSON Schema, starting with \"type: object\"", what)
		return nil
	}
	if l.from.builtin {
		return schema.Trusted(doc)
	}
	compiled, problems := schema.Check(doc)
	for _, p := range problems {
		l.file.Report(node.Find(p.Path, p.Key).Span(), severity(p.Warning), "%s", p.Message)
		if !p.Warning && len(p.Path) <= 1 {
			compiled = nil
		}
	}
	return compiled
}

func severity(warning bool) toolfile.Severity {
	if warning {
		return toolfile.Warning
	}
	return toolfile.Error
}

// compile checks the expression at node against types, or returns nil.
func (l *loader) compile(node *toolfile.Node, what string, types expression.Types, ignore func(expression.Problem) bool) *expression.Program {
	source, ok := node.Expression(what)
	if !ok || l.effort.Exhausted() {
		return nil
	}
	program, problems := l.effort.Compile(source, types)
	if ignore != nil {
		problems = slices.DeleteFunc(problems, ignore)
	}
	for _, p := range problems {
		l.file.Report(node.SpanAt(p.Offset, p.Length), severity(p.Warning), "%s", p.Message)
	}
	return program
}

// expression compiles an expression that runs in a call, or returns nil.
func (l *loader) expression(node *toolfile.Node, what string) *expression.Program {
	program := l.compile(node, what, l.types, nil)
	if program != nil {
		l.programs = append(l.programs, program)
		l.tool.UsesCaller = l.tool.UsesCaller || program.Uses("caller")
	}
	return program
}

// result checks the result and output keys, and returns the result's type.
func (l *loader) result(contract *Contract) *schema.Type {
	typ := planType
	if !l.tool.Composite {
		l.types["data"], l.types["meta"] = schema.Unknown(), schema.Unknown()
		if contract != nil {
			l.types["data"], l.types["meta"] = contract.DataType, contract.MetaType
		}
		typ = l.types["data"]
	}
	if node := l.root.Get("result"); node != nil {
		typ = schema.Unknown()
		if l.tool.Result = l.expression(node, "result"); l.tool.Result != nil {
			typ = l.tool.Result.Type
		}
	}
	if node := l.root.Get("output"); node != nil {
		if key := node.Key("x-publish"); key != nil {
			key.Errorf("x-publish is for arguments only; remove it")
		}
		if l.tool.Output = l.schema(node, "output"); l.tool.Output != nil {
			l.resultFits(typ)
		}
	}
	return typ
}

func (l *loader) resultFits(typ *schema.Type) {
	if typ.Kinds&schema.Object == 0 {
		typ = &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{"result": typ}}
	}
	if err := typ.Fits(l.tool.Output.OpenType()); err != nil {
		l.root.Key("output").Errorf("the result does not fit: output %v", err)
	}
}
