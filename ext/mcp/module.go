// Package mcp is the GoCommerce module that serves a store's tools to agents.
// It takes the place of GoCommerce's own ext/mcp, and has the same Go surface:
//
//	app, err := gocommerce.New(cfg, mcp.New(mcp.Config{ServerName: "example-store"}))
//
// Tools call the app's admin API in process, with the caller's credential.
package mcp

import (
	"context"
	"errors"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// A Module serves MCP for all the stores of one app.
type Module struct {
	cfg    Config
	app    *gocommerce.App
	server *server.Server
}

var (
	_ gocommerce.Module             = (*Module)(nil)
	_ gocommerce.OpenAPIContributor = (*Module)(nil)
)

// New returns a module to pass to gocommerce.New, which reports what is wrong with cfg.
func New(cfg Config) *Module { return &Module{cfg: cfg} }

// Name returns "mcp", under which the panel and the migration ledger know the module.
func (*Module) Name() string { return "mcp" }

// Migrations returns the trail's schema. The first two ids are those of
// GoCommerce's own module, so a store that ran it keeps its table.
func (*Module) Migrations() []gocommerce.Migration {
	var steps []gocommerce.Migration
	for _, m := range server.Migrations() {
		step := gocommerce.Migration{ID: m.ID, SQL: m.SQL}
		if m.ID == "0002_store_scope" {
			// Only the engine knows all that scoping a table takes.
			step = gocommerce.ScopeMigration(m.ID, "mcp_audit")
		}
		steps = append(steps, step)
	}
	return steps
}

// Register checks the tools, declares the rights and mounts the routes.
// gocommerce.New calls it; a Module serves one app only.
func (m *Module) Register(app *gocommerce.App) error {
	if m.app != nil {
		return errors.New("this module already belongs to an app; call mcp.New for each")
	}
	srv, err := server.New(context.Background(), m.cfg.forServer(app))
	if err != nil {
		return err
	}
	m.app, m.server = app, srv
	app.OnStop(func(context.Context) error { return srv.Close() })
	mount(app, srv)
	return nil
}
