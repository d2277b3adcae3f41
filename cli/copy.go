package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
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
	if extendable(from, path, text) {
		text = extension(name, from)
	}
	if name == from {
		return a.writeNewFiles(source, "", scaffold.File{Path: path, Text: text})
	}
	if err := scaffold.CheckName(registry.KindOf(text), name, source); err != nil {
		return misuseError{err}
	}
	text = nameLine.ReplaceAllLiteral(text, []byte("name: "+strconv.Quote(name)))
	return a.writeNewFiles(source, "", scaffold.File{Path: name + ".yaml", Text: schemaLine.ReplaceAllLiteral(text, []byte("$schema="))})
}

// extendable reports whether a file is a profile that extends can name. A program's own built-in ones are not.
func extendable(name, path string, text []byte) bool {
	released, err := fs.ReadFile(gocommercemcp.Tools(), path)
	return err == nil && bytes.Equal(text, released) && registry.KindOf(text) == "profile" && name != registry.Unrestricted
}

const extensionText = `# yaml-language-server: $schema=../%s
kind: profile
name: %s
extends: %s
# Write only what differs. "mcpctl explain %[2]s" shows the whole profile.
tools: []
without: []
# A limit replaces the inherited one that has the same measure, by and per.
limits: []
`

// extension is a profile that has what a built-in one has, now and after each upgrade.
func extension(name, parent string) []byte {
	return fmt.Appendf(nil, extensionText, registry.SchemaFile, name, registry.Builtin+"/"+parent)
}
