// Package registry loads a folder of tool files and checks it, as start-up and
// "mcpctl validate" do.
package registry

import (
	"io/fs"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	loaded "github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Options say what to load, and what the tools may call.
// Write it with field names: later releases may add fields.
type Options struct {
	// Files holds the tool files. Nil stands for the built-in tools.
	Files fs.FS
	// Toolsets names the subfolders to serve as well, or "all".
	Toolsets []string
	// Services are offered to tool files beside the store's.
	Services []service.Service

	// StoreURL is the store's address, and StoreHandler the store itself. With
	// neither, tools on the store's services are checked but cannot be called.
	StoreURL     string
	StoreHandler http.Handler
	// AdminToken is the credential that the store gets with every call.
	AdminToken string
}

// A Set is a checked set of tools, for a dispatcher to serve. Nothing changes it.
type Set loaded.Set

// Names returns those of the served tools, in order.
func (s *Set) Names() []string { return (*loaded.Set)(s).Names() }

// A Finding is one thing wrong with a tool file.
type Finding struct {
	File string
	// Line and Column count from 1. Both are 0 if the finding is not about one place.
	Line, Column int
	Message      string
	// Warning marks a finding that does not stop the tools from loading.
	Warning bool
}

// Load checks every tool file, and returns all that it finds. Unless every
// finding is a warning, the Set is nil and the error lists them.
func Load(opts Options) (*Set, []Finding, error) {
	var client *store.Client
	if opts.StoreURL != "" || opts.StoreHandler != nil {
		var err error
		if client, err = store.New(store.Config{URL: opts.StoreURL, Handler: opts.StoreHandler, Token: opts.AdminToken}); err != nil {
			return nil, nil, err
		}
	}
	set, found := assembly.Tools{Files: opts.Files, Toolsets: opts.Toolsets, Services: opts.Services}.Load(client)
	var findings []Finding
	for _, f := range found {
		findings = append(findings, Finding{File: f.File, Line: f.Line, Column: f.Column, Message: f.Message, Warning: f.Severity == toolfile.Warning})
	}
	return (*Set)(set), findings, found.Err()
}
