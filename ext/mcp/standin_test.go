package mcp_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A name that only the stand-in has would let code pass here that cannot compile for a store.
func TestStandInExportsOnlyTheEnginesNames(t *testing.T) {
	var inEngine []string
	for line := range strings.Lines(read(t, "testdata/engine-names.txt")) {
		if !strings.HasPrefix(line, "#") {
			inEngine = append(inEngine, strings.Fields(line)...)
		}
	}
	exported := exportedNames(t, "testdata/gocommerce/core")
	for _, name := range exported {
		if !slices.Contains(inEngine, name) {
			t.Errorf("the stand-in exports %s; list it in testdata/engine-names.txt only if the engine's source has it", name)
		}
	}
	for _, name := range inEngine {
		if !slices.Contains(exported, name) {
			t.Errorf("%s is listed, but the stand-in does not export it", name)
		}
	}
}

// exportedNames returns a package's names, with fields and methods as Type.Name.
func exportedNames(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(dir + "/*.go")
	testkit.Check(t, err)
	var names []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		testkit.Check(t, err)
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				names = append(names, funcNames(node)...)
				return false
			case *ast.TypeSpec:
				names = append(names, typeNames(node)...)
				return false
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names = append(names, name.Name)
				}
				return false
			}
			return true
		})
	}
	return names
}

func funcNames(fn *ast.FuncDecl) []string {
	if fn.Recv == nil {
		return []string{fn.Name.Name}
	}
	receiver := typeName(fn.Recv.List[0].Type)
	if !token.IsExported(receiver) {
		return nil
	}
	return []string{receiver + "." + fn.Name.Name}
}

func typeNames(spec *ast.TypeSpec) []string {
	var members []*ast.Field
	switch body := spec.Type.(type) {
	case *ast.StructType:
		members = body.Fields.List
	case *ast.InterfaceType:
		members = body.Methods.List
	}
	names := []string{spec.Name.Name}
	for _, member := range members {
		if len(member.Names) == 0 {
			names = append(names, spec.Name.Name+"."+typeName(member.Type))
		}
		for _, name := range member.Names {
			names = append(names, spec.Name.Name+"."+name.Name)
		}
	}
	return names
}

func typeName(expr ast.Expr) string {
	return strings.TrimPrefix(types.ExprString(expr), "*")
}
