// Package mcp is the GoCommerce module that serves a store's tools to agents.
// It takes the place of GoCommerce's own ext/mcp, and has the same Go surface:
//
//	app, err := gocommerce.New(cfg, mcp.New(mcp.Config{ServerName: "example-store"}))
//
// Tools call the app's admin API in process, with the caller's credential.
//
// It needs an engine newer than the release v1.2.0; docs/embedding.md names the commit.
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
	app.RegisterNotifyTemplate(noticeTemplate)
	mount(app, srv, m.cfg.routes())
	return nil
}
