// Package gocommerce stands in for the engine in tests. It has the signatures
// and rules that a module meets, a sandbox for each store and a real
// PostgreSQL. It shares no code with the engine, and proves nothing about it.
//
// It exports only names that the engine has. What tests need besides is in package standin.
package gocommerce

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// Config has the engine's fields that the module, the example and the tests use.
type Config struct {
	DBURL, Addr, DefaultStore string
	AdminTokens               []string
	AdminAuth                 func(http.Handler) http.Handler
	Dev                       bool
	Logger                    *slog.Logger
}

// A Module extends an App.
type Module interface {
	Name() string
	Migrations() []Migration
	Register(app *App) error
}

// An OpenAPIContributor documents its routes.
type OpenAPIContributor interface{ OpenAPI() []byte }

// An App is an install. Its shops are in memory, and fresh at each New.
type App struct {
	cfg    Config
	db     *sql.DB
	mux    *http.ServeMux
	shops  map[string]*sandbox.Store
	owner  string // the module being registered
	faults error
	routes []Route
	rights []Right
	onStop []func(context.Context) error

	controls *standin.Controls
}

// New runs every migration, mounts the core routes and registers the modules.
func New(cfg Config, mods ...Module) (*App, error) {
	if slices.Contains(cfg.AdminTokens, "") || len(cfg.AdminTokens) == 0 && !cfg.Dev {
		return nil, errors.New("stand-in: an admin token is required")
	}
	a := &App{cfg: cfg, mux: http.NewServeMux(), shops: map[string]*sandbox.Store{}}
	a.controls = standin.Attach(a, a.shops)
	var err error
	if a.db, err = openDB(cfg); err != nil {
		return nil, err
	}
	if err := a.assemble(context.Background(), mods); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

var moduleName = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func (a *App) assemble(ctx context.Context, mods []Module) error {
	if err := a.migrate(ctx, "core", coreMigrations); err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, m := range mods {
		if !moduleName.MatchString(m.Name()) || taken[m.Name()] {
			return fmt.Errorf("stand-in: the module name %q is malformed or taken", m.Name())
		}
		taken[m.Name()] = true
		if err := a.migrate(ctx, m.Name(), m.Migrations()); err != nil {
			return err
		}
	}
	if err := a.openShops(ctx); err != nil {
		return err
	}
	a.mux.Handle("/api/admin/", a.authenticate(http.HandlerFunc(a.serveShop)))
	a.mux.HandleFunc("POST /api/admin/auth-with-password", a.serveShop)
	a.mux.HandleFunc("GET /health/ready", a.serveShop)
	a.mux.HandleFunc("GET /api/variants/{id}", a.serveShop)
	for _, m := range mods {
		a.owner = m.Name()
		if err := errors.Join(m.Register(a), a.faults); err != nil {
			return fmt.Errorf("stand-in: module %s: %w", m.Name(), err)
		}
	}
	return nil
}

// Config returns what New was given.
func (a *App) Config() Config { return a.cfg }

// DB returns the pool, whose statements run in their context's store.
func (a *App) DB() *sql.DB { return a.db }

// Log returns the app's logger.
func (a *App) Log() *slog.Logger { return cmp.Or(a.cfg.Logger, slog.Default()) }

// OnStop adds a hook. Close runs them in reverse.
func (a *App) OnStop(fn func(context.Context) error) { a.onStop = append(a.onStop, fn) }

// ListenAndServe serves until SIGTERM.
func (a *App) ListenAndServe() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	srv, failed := &http.Server{Addr: a.cfg.Addr, Handler: a.Handler()}, make(chan error, 1)
	go func() { failed <- srv.ListenAndServe() }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return srv.Shutdown(context.Background())
	}
}

// Close runs the stop hooks, then closes the databases.
func (a *App) Close() (err error) {
	for _, hook := range slices.Backward(a.onStop) {
		err = errors.Join(err, hook(context.Background()))
	}
	a.onStop = nil
	for _, shop := range a.shops {
		err = errors.Join(err, shop.Close())
	}
	return errors.Join(err, a.db.Close())
}
