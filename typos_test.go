package gocommercemcp_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"gopkg.in/yaml.v3"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// plainKeys hold prose, names or data. Any other key is searched for
// expressions, so that a new one is covered without being named here.
var plainKeys = []string{
	"name", "title", "description", "message", "service", "rights", "arguments", "output", "sensitive",
	"tool", "args", "reply", "error", "find",
}

// scalars returns the values under node that may be expressions.
func scalars(node *yaml.Node, inInput bool) (found []*yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		return []*yaml.Node{node}
	}
	for i, child := range node.Content {
		switch {
		case node.Kind != yaml.MappingNode:
			found = append(found, scalars(child, inInput)...)
		case i%2 == 0:
		case inInput || !slices.Contains(plainKeys, node.Content[i-1].Value):
			found = append(found, scalars(child, inInput || node.Content[i-1].Value == "input")...)
		}
	}
	return found
}

// fieldNames collects the nodes that name a field, without our checker's help.
type fieldNames struct {
	all, untyped []*ast.StringNode
}

func (f *fieldNames) Visit(node *ast.Node) {
	var names []ast.Node
	switch n := (*node).(type) {
	case *ast.MemberNode:
		names = []ast.Node{n.Property}
		if text, ok := n.Property.(*ast.StringNode); ok && (n.Method || hasNoType(n.Node) || isDataKey(text.Value)) {
			f.untyped = append(f.untyped, text)
		}
	case *ast.BuiltinNode:
		if len(n.Arguments) < 2 {
			break
		}
		// The rows of a list that has no type have none either.
		if list, ok := n.Arguments[0].(*ast.BinaryNode); ok && isComputedKey(list.Left) {
			var inside fieldNames
			ast.Walk(&n.Arguments[1], &inside)
			f.untyped = append(f.untyped, inside.all...)
		}
	case *ast.CallNode:
		if callee := n.Callee.String(); callee == "pick" || callee == "omit" {
			names = n.Arguments[1:]
		}
	}
	for _, name := range names {
		if text, ok := name.(*ast.StringNode); ok && !slices.Contains(f.all, text) {
			f.all = append(f.all, text)
		}
	}
}

// hasNoType knows the values whose fields are not checked: the body and query of
// a test's request, and what is found under a key that is worked out at run time.
func hasNoType(value ast.Node) bool {
	return nil != ast.Find(value, func(node ast.Node) bool {
		member, ok := node.(*ast.MemberNode)
		return isComputedKey(node) || (ok && slices.Contains([]string{`"body"`, `"query"`}, member.Property.String()))
	})
}

func isComputedKey(node ast.Node) bool {
	member, ok := node.(*ast.MemberNode)
	if !ok {
		return false
	}
	switch member.Property.(type) {
	case *ast.StringNode, *ast.IntegerNode, *ast.UnaryNode, *ast.PointerNode:
		return false
	}
	return true
}

// isDataKey tells a key such as a SKU from a field, which never has a hyphen.
func isDataKey(name string) bool { return strings.Contains(name, "-") }

// A reference is a field's name in a file.
type reference struct {
	name string
	// start is the byte at which its token begins, and at the byte of the name itself.
	start, at int
	untyped   bool
}

func references(t *testing.T, text string) (found []reference) {
	t.Helper()
	var root yaml.Node
	kit.Check(t, yaml.Unmarshal([]byte(text), &root))
	for _, scalar := range scalars(&root, false) {
		tree, err := parser.Parse(scalar.Value)
		if err != nil {
			continue // prose: the file would not load with a broken expression
		}
		var names fieldNames
		ast.Walk(&tree.Node, &names)
		for _, name := range names.all {
			r := locate(text, scalar, name)
			r.untyped = slices.Contains(names.untyped, name)
			found = append(found, r)
		}
	}
	return found
}

// locate relies on a word's nth occurrence in a value being its nth in the source.
func locate(text string, scalar *yaml.Node, name *ast.StringNode) reference {
	lines, value := strings.SplitAfter(text, "\n"), []rune(scalar.Value)
	at := len(strings.Join(lines[:scalar.Line-1], "")) + len(string([]rune(lines[scalar.Line-1])[:scalar.Column-1]))
	if scalar.Anchor != "" {
		at += len("&" + scalar.Anchor)
	}
	from := name.Location().From
	for range strings.Count(string(value[:from]), name.Value) {
		at += strings.Index(text[at:], name.Value) + len(name.Value)
	}
	at += strings.Index(text[at:], name.Value)
	start := at
	if quote := value[from]; quote == '"' || quote == '\'' {
		start--
		if escaped := text[at-2 : at]; escaped == `\"` || escaped == "''" {
			start--
		}
	}
	return reference{name: name.Value, start: start, at: at}
}

func loadAlone(name, text string) registry.Findings {
	_, findings := registry.Options{Files: fstest.MapFS{name: {Data: []byte(text)}}}.Load(nil)
	return findings
}

// loadBuiltin brings the other built-in files in only for a profile, since that is slow.
func loadBuiltin(name, text string) registry.Findings {
	if !strings.Contains(text, "kind: profile") {
		return loadAlone(name, strings.ReplaceAll(text, "    profile: ", "    # profile: "))
	}
	files := fstest.MapFS{name: {Data: []byte(text)}, "include.yaml": {Data: []byte("{kind: include, from: builtin}")}}
	_, findings := registry.Options{Files: files}.Load(nil)
	return findings
}

func TestEveryMisspeltFieldIsCaughtWhereItStands(t *testing.T) {
	t.Parallel()
	var total atomic.Int64
	files := toolsAndProfiles(t)
	t.Cleanup(func() { t.Logf("misspelt %d references in %d files", total.Load(), len(files)) })
	for name, text := range files {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := references(t, text)
			if findings := loadBuiltin(name, text); len(findings) > 0 || len(found) == 0 {
				t.Fatalf("want a clean file with references; got %d, and:\n%s", len(found), findings)
			}
			total.Add(int64(len(found)))
			for _, r := range found {
				typo, above := r.name+"q", strings.Split(text[:r.start], "\n")
				line, column := len(above), len([]rune(above[len(above)-1]))+1
				findings := loadBuiltin(name, text[:r.at]+typo+text[r.at+len(r.name):])
				caught := slices.ContainsFunc(findings, func(f registry.Finding) bool {
					return f.Line == line && f.Column == column && strings.Contains(f.Message, typo)
				})
				if caught == r.untyped {
					t.Errorf("%s:%d:%d: %q: caught there is %t, want %t\n%s", name, line, column, typo, caught, !caught, findings)
				}
			}
		})
	}
}

// A search that missed references would let the test above pass.
func TestReferencesAreFoundInEveryForm(t *testing.T) {
	t.Parallel()
	const text = `service: orders.get
input: {name: args.a}
a_later_key:
  - when: 'data?.b == "data.x" && data["c"] > 0'
result: |
  {x: map(data.d, #.e), y: pick(data, "f", "g"), z: data | omit("h")}
`
	var names []string
	for _, r := range references(t, text) {
		names = append(names, r.name)
		kit.Contains(t, `."`, text[r.at-1:r.at])
	}
	slices.Sort(names)
	kit.Equal(t, "references", strings.Join(names, ""), "abcdefgh")
}

func TestSlipsGetTheRightSpelling(t *testing.T) {
	t.Parallel()
	const head = "name: a\ndescription: A.\nservice: products.list\nrights: [catalog.read]\nmutating: false\nresult: "
	for result, want := range map[string][]string{
		"data[0].category.title": {":6:26: warning: ", "write ?. here"},
		"'map(data, {a: #.id})'": {":6:20: ", "write map(xs, ({a: #.a}))"},
		"map(data, #.id)":        {":6:19: ", `write "result: |" and, indented on the next line, map(data, #.id)`},
	} {
		kit.Contains(t, loadAlone("a.yaml", head+result+"\n").String(), want...)
	}
	kit.Equal(t, "findings with ?.", loadAlone("a.yaml", head+"data[0].category?.title\n").String(), "")
}
