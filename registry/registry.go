// Package registry loads a folder of tool files and checks it. The result is an
// immutable set of tools, or findings. Start-up, reload and "mcpctl validate" all use it.
package registry

import (
	"io/fs"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Options say what to load, and what the tools may call.
// Write it with field names: later releases may add fields.
type Options struct {
	// Files holds the tool files. If it is nil they are read from Dir, and if
	// that is empty too, the built-in ones are loaded.
	Files fs.FS
	// Dir is also put before file names in findings.
	Dir string
	// Toolsets names the subfolders to serve as well, or "all". Disable names tools to leave out.
	Toolsets, Disable []string
	// Services are offered to tool files beside the store's.
	Services []service.Service
	// GoTools are served beside the tool files.
	GoTools []service.Tool
	// Rights are those that modules declare, so that naming one is no warning.
	Rights []string

	// StoreURL is the store's address, and StoreHandler the store itself. With
	// neither, tools on the store's services are checked but cannot be called.
	StoreURL     string
	StoreHandler http.Handler
	// AdminToken is the credential that the store gets with every call.
	AdminToken string
}

// Builtin names the built-in files where a folder is expected.
const Builtin = "builtin"

// AllToolsets in Options.Toolsets serves every toolset.
const AllToolsets = "all"

// A Finding is one thing wrong with a file. It has the File, the Line and Column
// counted from 1, and a Message. A Warning does not stop the tools from loading.
type Finding = toolfile.Finding

// Findings are in the order of file, line and column.
type Findings = toolfile.Findings

// Load checks every tool file, and returns all that it finds. Unless every
// finding is a warning, the Set is nil and the error lists them.
func Load(opts Options) (*Set, []Finding, error) {
	var client *store.Client
	if opts.StoreURL != "" || opts.StoreHandler != nil {
		var err error
		client, err = store.New(store.Config{URL: opts.StoreURL, Handler: opts.StoreHandler, Token: opts.AdminToken})
		if err != nil {
			return nil, nil, err
		}
	}
	set, findings := opts.Load(client)
	return set, findings, findings.Err()
}

// Contracts returns every service that the folder's tools can bind, by name, to look at but
// not to call. It checks no tool, so the findings are only those of services and measures.
func (opts Options) Contracts() ([]*Contract, Findings) {
	cat, findings := opts.offlineCatalogue()
	return cat.all(), findings
}
