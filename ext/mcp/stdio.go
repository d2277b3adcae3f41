package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	gocommerce "github.com/itswadesh/gocommerce/core"
)

// ServeStdio speaks MCP on standard input and output, in place of
// app.ListenAndServe. It works in the app's DefaultStore, or else its only
// active store, with the rights of Config.AdminToken.
//
// It returns when input ends or on SIGINT or SIGTERM, once the running calls
// have finished and the trail is written. The module is closed by then.
func ServeStdio(app *gocommerce.App, m *Module) error {
	if m.app == nil || m.app != app {
		return errors.New("mcp: pass the module to gocommerce.New, and that app to ServeStdio")
	}
	if m.cfg.adminToken(app) == "" {
		return errors.New("mcp: stdio needs a token to call the store with: set the app's AdminTokens or mcp.Config.AdminToken")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	store, err := stdioStore(ctx, app)
	if err != nil {
		return err
	}
	err = m.server.ServeStdio(gocommerce.WithStore(ctx, store), os.Stdin, os.Stdout)
	return errors.Join(err, m.server.Close())
}

func stdioStore(ctx context.Context, app *gocommerce.App) (string, error) {
	if id := app.DefaultStore(); id != "" {
		return id, nil
	}
	active, err := app.Stores().Active(ctx)
	if err != nil {
		return "", fmt.Errorf("mcp: list the stores: %w", err)
	}
	if len(active) != 1 {
		return "", fmt.Errorf("mcp: stdio serves one store and %d are active: name it in the app's DefaultStore", len(active))
	}
	return active[0].ID, nil
}
