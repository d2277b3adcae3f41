package gocommercemcp_test

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"gopkg.in/yaml.v3"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/tooltest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// builtinFiles returns the text of every file, toolsets included, by path.
func builtinFiles(t testing.TB) map[string]string {
	t.Helper()
	files := map[string]string{}
	kit.Check(t, fs.WalkDir(gocommercemcp.Tools(), ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || (ext != ".yaml" && ext != ".yml") {
			return err
		}
		data, err := fs.ReadFile(gocommercemcp.Tools(), name)
		files[name] = string(data)
		return err
	}))
	if len(files) == 0 {
		t.Fatal("there is no built-in tool file")
	}
	return files
}

// toolsAndProfiles leaves out the kinds of file that have no tests.
func toolsAndProfiles(t testing.TB) map[string]string {
	t.Helper()
	files := builtinFiles(t)
	maps.DeleteFunc(files, func(_, text string) bool {
		return slices.Contains([]string{"prompt", "resource", "service"}, registry.KindOf([]byte(text)))
	})
	return files
}

func TestEveryBuiltInFilePassesItsOwnTests(t *testing.T) {
	t.Parallel()
	runner, findings := tooltest.New(registry.Options{})
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	kit.Equal(t, "suites", len(runner.Suites()), len(toolsAndProfiles(t)))
	for _, suite := range runner.Suites() {
		t.Run(suite.Name, func(t *testing.T) {
			t.Parallel()
			kit.Equal(t, "tests a success", slices.ContainsFunc(suite.Cases, func(c registry.Case) bool { return len(c.Expect) > 0 }), true)
			kit.Equal(t, "tests a refusal", slices.ContainsFunc(suite.Cases, func(c registry.Case) bool { return c.Error != "" }), suite.Name != registry.Unrestricted)
			for _, c := range suite.Cases {
				failure, err := runner.Run(t.Context(), c)
				kit.Check(t, err)
				if failure != nil {
					t.Errorf("%s:%d: %s\nexpected %s\nactual   %s", suite.File, failure.Line, c.Name, failure.Expected, failure.Actual)
				}
			}
		})
	}
}

func TestEveryBuiltInFileFitsTheEditorSchema(t *testing.T) {
	t.Parallel()
	text, err := fs.ReadFile(gocommercemcp.Tools(), registry.SchemaFile)
	kit.Check(t, err)
	schema, err := jsonschema.CompileString(registry.SchemaFile, string(text))
	kit.Check(t, err)
	for name, text := range builtinFiles(t) {
		first, _, _ := strings.Cut(text, "\n")
		kit.Equal(t, name, first, "# yaml-language-server: $schema="+strings.Repeat("../", strings.Count(name, "/"))+registry.SchemaFile)
		var doc map[string]any
		kit.Check(t, yaml.Unmarshal([]byte(text), &doc))
		if err := schema.Validate(doc); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		doc["reslut"] = "data"
		kit.Equal(t, name+" is refused with a misspelt key", schema.Validate(doc) != nil, true)
	}
}
