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

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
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

// visitTrail opens the trail without claiming it: a mistyped address must not lock the server out.
func (a *app) visitTrail(ctx context.Context, t *target, mustExist bool) (*audit.Trail, error) {
	log, err := a.logger(slog.LevelWarn)
	if err != nil {
		return nil, err
	}
	return audit.OpenWith(ctx, audit.Settings{Options: db.Options{
		URL: t.DatabaseURL, Dir: t.DataDir, Store: db.Store{URL: t.StoreURL, ID: t.StoreID}, Visit: true, MustExist: mustExist, Logger: log,
	}})
}

func (a *app) token() string { return strings.TrimSpace(a.Getenv(envToken)) }

func (a *app) openTarget() (*target, error) {
	t, err := a.locateTarget()
	if err != nil {
		return nil, err
	}
	return t, a.connect(t)
}

// connect opens the sandbox, if that is the store.
func (a *app) connect(t *target) (err error) {
	if !a.flags.sandbox {
		return nil
	}
	if t.sandbox, err = a.openSandbox(t.DataDir, false); err == nil {
		t.StoreHandler, t.StoreID, t.AdminToken = t.sandbox, t.sandbox.ID(), t.sandbox.Token()
	}
	return err
}

// locateTarget reads the flags and touches nothing.
func (a *app) locateTarget() (t *target, err error) {
	t = &target{Config: a.flags.Config}
	t.AdminToken = a.token()
	if a.flags.sandbox {
		t.DataDir, err = a.sandboxDir()
		return t, err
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
	if t.DatabaseURL == "" {
		if t.DatabaseURL, err = a.setting(envDatabase); err != nil {
			return nil, err
		}
	}
	if t.DataDir = a.flags.data; t.DataDir == "" && t.DatabaseURL == "" {
		home, err := a.dataHome()
		if err != nil {
			return nil, err
		}
		t.DataDir = filepath.Join(home, folderName(t.StoreURL, t.StoreID))
	}
	return t, nil
}

// sandboxDir keeps the practice store and its trail in a subfolder, apart from any real store's.
func (a *app) sandboxDir() (dir string, err error) {
	if dir = a.flags.data; dir == "" {
		dir, err = a.dataHome()
	}
	return filepath.Join(dir, "sandbox"), err
}

func (a *app) openSandbox(dir string, mcpModule bool) (*sandbox.Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return sandbox.Open(sandbox.Config{
		Path: filepath.Join(dir, "shop.db"), Token: a.token(), MCPModule: mcpModule,
		Currency: a.flags.currency, TimeZone: a.flags.zone, Reset: a.flags.reset,
		Products: a.flags.products, Orders: a.flags.orders,
	})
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
	key, err := a.setting(envKey)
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
	if !a.flags.keepsRunning {
		if err := a.checkTrailIsServed(t); err != nil {
			return err
		}
	}
	source := a.toolSource(a.flags.tools)
	t.Tools, t.ToolsDir, t.Services, t.GoTools, t.Logger = source.Files, source.Dir, source.Services, source.GoTools, log
	t.Key, t.ApprovalWebhook = key, cmp.Or(t.ApprovalWebhook, a.Getenv(envWebhook))
	t.SMTP = cmp.Or(t.SMTP, a.Getenv(envSMTP))
	a.warnOfUnknownRights(t.Rights)
	t.StoreTransport = a.storeTransport()
	stopTracing, err := a.exportTraces(ctx, t)
	if err != nil {
		return err
	}
	defer stopTracing()
	srv, err := server.New(ctx, t.Config)
	if err != nil {
		return err
	}
	if a.flags.keepsRunning {
		defer a.announce(t)()
	}
	if a.ownsProcess {
		limitMemory()
	}
	return errors.Join(f(srv, t), srv.Close())
}

// An access says what a command does with the trail.
type access int

const (
	toRead access = iota
	toAct
	// toCreate starts a trail if there is none. For the others that is an error,
	// since an empty list would say that nothing happened.
	toCreate
)

// withTrail runs f on the store's trail. It needs no credential and no running
// store: whoever can open the database may read it.
func (a *app) withTrail(ctx context.Context, how access, f func(*audit.Trail, *target) error) (err error) {
	t, err := a.locateTarget()
	if err != nil {
		return err
	}
	// A backup may be read while the server runs.
	if err := a.checkTrailIsServed(t); err != nil && (how != toRead || a.flags.data+t.DatabaseURL == "") {
		return err
	} else if err != nil {
		a.warnf("warning: %v\n", err)
	}
	create := how == toCreate
	if _, err := os.Stat(filepath.Join(t.DataDir, db.FileName)); err != nil && !create && t.DatabaseURL == "" {
		return fmt.Errorf("there is no trail in %s; pass --store, --store-id, --data and --db as the server has them", t.DataDir)
	}
	if err := a.connect(t); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	rows, err := a.visitTrail(ctx, t, !create)
	if err != nil {
		return err
	}
	return errors.Join(f(rows, t), rows.Close())
}

// withAdmin is withTrail for approvals and agent keys.
func (a *app) withAdmin(ctx context.Context, how access, f func(*admin.Admin, *target) error) error {
	return a.withTrail(ctx, how, func(rows *audit.Trail, t *target) error { return f(admin.New(rows), t) })
}

// asPerson is withAdmin for an act. Whoever can write to the trail's database has every right over it.
func (a *app) asPerson(ctx context.Context, how access, f func(*admin.Admin, auth.Caller, *target) error) error {
	if err := a.checkPerson(); err != nil {
		return err
	}
	by := auth.Caller{Caller: auth.ShellUser(), Transport: "cli"}
	by.AllRights = true
	return a.withAdmin(ctx, how, func(people *admin.Admin, t *target) error { return f(people, by, t) })
}

// checkPerson refuses to act for an agent.
func (a *app) checkPerson() error {
	if _, isSet := a.lookupEnv(envKey); isSet {
		return misusef("$%s is set, and an agent key can neither decide nor manage agent keys; unset it", envKey)
	}
	return nil
}
