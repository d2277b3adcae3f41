package cli

import (
	"io/fs"
	"regexp"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/scaffold"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var (
	nameLine   = regexp.MustCompile(`(?m)^name:.*$`)
	schemaLine = regexp.MustCompile(`\$schema=(\.\./)+`)
)

// copyBuiltin writes a built-in file into the folder. Under its own name it
// stays in its toolset, and under another it is served at once.
func (a *app) copyBuiltin(name, from string, source registry.Options) error {
	paths := registry.BuiltinPaths(a.builtinFiles())
	path := paths[from]
	if path == "" {
		return misusef("there is no built-in tool, profile, prompt or resource %q%s", from, suggest.HintKey(from, paths))
	}
	text, err := fs.ReadFile(a.builtinFiles(), path)
	if err != nil {
		return err
	}
	if name == from {
		return a.writeNewFile(source, path, text, "")
	}
	if err := scaffold.CheckName(registry.KindOf(text), name, source); err != nil {
		return misuseError{err}
	}
	text = nameLine.ReplaceAllLiteral(text, []byte("name: "+strconv.Quote(name)))
	return a.writeNewFile(source, name+".yaml", schemaLine.ReplaceAllLiteral(text, []byte("$schema=")), "")
}
