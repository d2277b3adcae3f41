package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// A target is the store that the flags name, as the start of a server.Config.
type target struct {
	server.Config
	sandbox *sandbox.Store // nil for a real store
}

func (t *target) close() error {
	if t.sandbox == nil {
		return nil
	}
	return t.sandbox.Close()
}

func (a *app) token() string { return strings.TrimSpace(a.Getenv(envToken)) }

func (a *app) openTarget() (*target, error) {
	t := &target{Config: a.flags.Config}
	t.AdminToken = a.token()
	var err error
	if a.flags.sandbox {
		if t.sandbox, t.DataDir, err = a.openSandbox(false); err != nil {
			return nil, err
		}
		t.StoreHandler, t.StoreID, t.AdminToken = t.sandbox, cmp.Or(t.StoreID, t.sandbox.ID()), t.sandbox.Token()
		return t, nil
	}
	url := cmp.Or(t.StoreURL, a.Getenv(envURL))
	switch {
	case url == "":
		return nil, misusef("name a store with --store URL or $%s, or use the practice store with --sandbox", envURL)
	case a.flags.reset:
		return nil, misusef("--reset goes with --sandbox")
	}
	if t.StoreURL, err = store.CleanURL(url); err != nil {
		return nil, misuseError{err}
	}
	if t.DataDir = a.flags.data; t.DataDir == "" {
		home, err := a.dataHome()
		if err != nil {
			return nil, err
		}
		t.DataDir = filepath.Join(home, folderName(t.StoreURL, t.StoreID))
	}
	return t, nil
}

// openSandbox keeps the practice store and its trail in a subfolder, apart from any real store's.
func (a *app) openSandbox(mcpModule bool) (shop *sandbox.Store, dir string, err error) {
	if dir = a.flags.data; dir == "" {
		if dir, err = a.dataHome(); err != nil {
			return nil, "", err
		}
	}
	dir = filepath.Join(dir, "sandbox")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, "", err
	}
	shop, err = sandbox.Open(sandbox.Config{Path: filepath.Join(dir, "shop.db"), Token: a.token(), MCPModule: mcpModule})
	if err == nil && a.flags.reset {
		if err = shop.Reset(); err != nil {
			err = errors.Join(err, shop.Close())
		}
	}
	return shop, dir, err
}

func (a *app) dataHome() (string, error) {
	const product = "gocommerce-mcp"
	home := a.Getenv("HOME")
	switch {
	case filepath.IsAbs(a.Getenv("XDG_DATA_HOME")):
		return filepath.Join(a.Getenv("XDG_DATA_HOME"), product), nil
	case runtime.GOOS == "windows" && a.Getenv("LOCALAPPDATA") != "":
		return filepath.Join(a.Getenv("LOCALAPPDATA"), product), nil
	case home == "":
		return "", misusef("there is no home folder to keep data in; pass --data DIR")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", product), nil
	}
	return filepath.Join(home, ".local", "share", product), nil
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9.]+`)

// folderName is part of the stored format: a change would hide existing trails.
func folderName(url, storeID string) string {
	_, address, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(address, "/")
	sum := sha256.Sum256([]byte(url + "\n" + storeID))
	return fmt.Sprintf("%s-%x", strings.Trim(unsafeInName.ReplaceAllString(host, "-"), "-"), sum[:4])
}

// withServer runs f with a server for the flags, and closes it afterwards.
func (a *app) withServer(ctx context.Context, level slog.Level, f func(*server.Server, *target) error) (err error) {
	log, err := a.logger(level)
	if err != nil {
		return err
	}
	t, err := a.openTarget()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	if t.sandbox == nil && !t.ReadOnly && a.flags.tools == "" {
		return misusef("a server that can write to a real store must name its tools, so that it never falls back to unguarded ones: " +
			"pass --tools DIR or --tools builtin, or --read-only")
	}
	source := a.toolSource(a.flags.tools)
	t.Tools, t.ToolsDir, t.Services, t.Logger = source.Files, source.Dir, source.Services, log
	srv, err := server.New(ctx, t.Config)
	if err != nil {
		return err
	}
	return errors.Join(f(srv, t), srv.Close())
}

// withTrail runs f on the store's trail. It needs no credential and no running
// store: whoever can open the database may read it.
func (a *app) withTrail(ctx context.Context, f func(*audit.Trail, *target) error) (err error) {
	t, err := a.openTarget()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	trail, err := audit.Open(ctx, audit.Options{Dir: t.DataDir, Store: audit.Store{URL: t.StoreURL, ID: t.StoreID}, Rebind: t.Rebind})
	if err != nil {
		return err
	}
	return errors.Join(f(trail, t), trail.Close())
}
