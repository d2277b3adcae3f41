// Package gocommercemcp holds the built-in tool files. The server itself is
// in the server package, and the command line in cli.
package gocommercemcp

import (
	"embed"
	"io/fs"
)

//go:embed tools.d
var files embed.FS

// Tools returns the built-in tool folder.
func Tools() fs.FS {
	// Sub fails only on a malformed name.
	tools, _ := fs.Sub(files, "tools.d")
	return tools
}
