package cli

import (
	"cmp"
	"log/slog"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// The environment. Credentials are never flags, which other users can read.
const (
	envURL     = "GOCOMMERCE_URL"
	envToken   = "GOCOMMERCE_ADMIN_TOKEN"
	envKey     = "MCPCTL_KEY"
	envSMTP    = "MCPCTL_SMTP"
	envWebhook = "MCPCTL_APPROVAL_WEBHOOK"
	// envDatabase is not read for the sandbox, whose trail never mixes with a real store's.
	envDatabase = "MCPCTL_DB"
)

const defaultToolsDir = "tools.d"

// flags are those that several commands share. Most go straight into the one
// server.Config, so that no transport can miss a setting.
type flags struct {
	server.Config
	sandbox, reset   bool
	currency, zone   string // the sandbox's
	products, orders int    // the sandbox's
	rate             uint
	noWatch          bool
	keepsRunning     bool // the command is a server
	tools, data      string
	logLevel         string
	logFormat        string
}

// storeFlags say which store, and so which trail.
func (a *app) storeFlags(cmd *cobra.Command) {
	a.trailFlags(cmd)
	a.localeFlags(cmd)
}

// trailFlags are storeFlags for a command that has a --currency of its own.
func (a *app) trailFlags(cmd *cobra.Command) {
	f, set := &a.flags, cmd.Flags()
	set.StringVar(&f.StoreURL, "store", "", "the store's `URL` (default $"+envURL+")")
	set.BoolVar(&f.sandbox, "sandbox", false, "use the built-in practice store")
	set.StringVar(&f.data, "data", "", "keep the trail in this `folder` (default: one per store in your data folder)")
	set.StringVar(&f.StoreID, "store-id", "", "the store's `id`, on an install with several")
	set.StringVar(&f.DatabaseURL, "db", "", "keep the trail in PostgreSQL at this `URL` (default $"+envDatabase+"); put its password in $PGPASSWORD")
	cmd.MarkFlagsMutuallyExclusive("store", "sandbox")
	cmd.MarkFlagsMutuallyExclusive("store-id", "sandbox")
}

// localeFlags say where the practice store trades.
func (a *app) localeFlags(cmd *cobra.Command) {
	f, set := &a.flags, cmd.Flags()
	set.StringVar(&f.currency, "currency", "", "seed the sandbox in the currency of this `code` (default USD)")
	set.StringVar(&f.zone, "timezone", "", "seed the sandbox in this IANA time `zone` (default UTC)")
}

// toolFlags say which tools.
func (a *app) toolFlags(cmd *cobra.Command) {
	f, set := &a.flags, cmd.Flags()
	a.toolFolderFlag(cmd)
	set.StringSliceVar(&f.Toolsets, "toolsets", nil, "also serve these subfolders (`names`, or \"all\")")
	set.StringSliceVar(&f.Disable, "disable", nil, "leave out this `tool`; repeatable")
	set.StringVar(&f.Profile, "profile", "", "the `name` of the profile that binds every caller who has no other (default \"default\"; \"unrestricted\" has no limit)")
	set.BoolVar(&f.ReadOnly, "read-only", false, "withhold every tool that writes")
	set.StringSliceVar(&f.Rights, "rights", nil, "cap every caller at these `rights`, the admin token and stdio too")
}

func (a *app) toolFolderFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.tools, "tools", "", "the tool `folder`, or \"builtin\" (default ./tools.d if it exists, else builtin)")
}

// dispatchFlags are for the commands that run calls.
func (a *app) dispatchFlags(cmd *cobra.Command) {
	a.storeFlags(cmd)
	a.toolFlags(cmd)
	f, set := &a.flags, cmd.Flags()
	set.StringVar(&f.Name, "name", "gocommerce", "the server's `name`, as clients see it")
	set.BoolVar(&f.Rebind, "rebind", false, "accept a trail made when the store had another address")
	set.StringSliceVar(&f.IgnoreArguments, "ignore-argument", nil, "drop this argument `name` instead of refusing it; repeatable")
	set.StringVar(&f.ApprovalWebhook, "approval-webhook", "", "POST to this `URL` when a call is held (default $"+envWebhook+")")
	set.StringVar(&f.ApprovalWebhookFormat, "approval-webhook-format", "", "the webhook's `format`: slack, discord, teams or ntfy (default: by its host)")
	set.StringSliceVar(&f.WebhookEvents, "webhook-events", nil, "the `events` that the webhook is told: held, doubt, limit, key, digest or all (default held)")
	set.StringVar(&f.SMTP, "smtp", "", "email people's notices through the mail server at this `URL` (default $"+envSMTP+", the place for one with a password)")
	set.StringVar(&f.PublicURL, "public-url", "", "where people and hosted clients reach the server; this `URL` switches OAuth on, and gives held calls a link")
	set.IntVar(&f.MaxResult, "max-result", 0, "refuse a result of more `bytes` than this (default 100000)")
	set.StringVar(&f.PanelURL, "panel-url", "", "link to records in the store's admin panel at this `URL`")
	a.gateFlags(cmd)
	set.StringVar(&f.logLevel, "log-level", "", "log from this `level` up: debug, info, warn or error (default info; warn for call)")
	set.StringVar(&f.logFormat, "log-format", "text", "the `format` of the log on stderr: text or json")
}

// serverFlags are for the commands that keep running.
func (a *app) serverFlags(cmd *cobra.Command) {
	a.dispatchFlags(cmd)
	f, set := &a.flags, cmd.Flags()
	set.BoolVar(&f.noWatch, "no-watch", false, "reload the tool folder on SIGHUP only, not whenever it changes")
	set.UintVar(&f.rate, "rate", server.DefaultRate, "`calls` a minute for each caller; 0 for no limit")
	f.KeepReads = server.DefaultKeepReads
	set.Var(durationFlag{&f.KeepReads}, "keep-reads", "how long the trail keeps reads; 0 for ever")
	f.KeepUndo = server.DefaultKeepUndo
	set.Var(durationFlag{&f.KeepUndo}, "keep-undo", "how long a change can be undone; 0 for ever")
}

// tidy turns the flags of the command that runs into the Config's terms.
func (f *flags) tidy(cmd *cobra.Command) error {
	// An empty value, as from an unset variable, must not stand for the default.
	for _, name := range []string{"profile", "store", "store-id", "data", "db", "tools"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return misusef("--%s is empty; give it a value, or leave it out", name)
		}
	}
	f.Profile = strings.TrimSpace(f.Profile)
	if cmd.Flags().Lookup("sandbox") != nil && !f.sandbox && (f.currency != "" || f.zone != "") {
		return misusef("--currency and --timezone go with --sandbox; a real store has its own")
	}
	f.Toolsets, f.Disable, f.Rights, f.IgnoreArguments = trimmed(f.Toolsets), trimmed(f.Disable), trimmed(f.Rights), trimmed(f.IgnoreArguments)
	// An empty --rights, as from an unset variable, grants nothing rather than everything.
	if cmd.Flags().Changed("rights") && f.Rights == nil {
		f.Rights = []string{}
	}
	keepsRunning := cmd.Flags().Lookup("no-watch") != nil
	f.keepsRunning = keepsRunning
	f.Watch, f.Rate = keepsRunning && !f.noWatch, cmp.Or(int(min(f.rate, math.MaxInt32)), -1)
	if !keepsRunning || f.KeepReads == 0 {
		f.KeepReads = -1
	}
	if !keepsRunning || f.KeepUndo == 0 {
		f.KeepUndo = -1
	}
	return nil
}

// setting reads a variable for which being empty, as after a command that failed, must not stand for being unset.
func (a *app) setting(name string) (string, error) {
	value, isSet := a.lookupEnv(name)
	if value = strings.TrimSpace(value); isSet && value == "" {
		return "", misusef("$%s is set but empty; give it a value, or unset it", name)
	}
	return value, nil
}

func (a *app) gateFlags(cmd *cobra.Command) {
	f, set := &a.flags, cmd.Flags()
	set.StringVar(&f.DispatchRight, "dispatch-right", "", "the `right` to call tools on a store without the mcp module (default store.operate)")
	set.StringVar(&f.AuditRight, "audit-right", "", "the `right` to read the trail on such a store (default store.operate)")
}

func (a *app) logger(level slog.Level) (*slog.Logger, error) {
	if a.flags.logLevel != "" && level.UnmarshalText([]byte(a.flags.logLevel)) != nil {
		return nil, misusef("--log-level must be debug, info, warn or error")
	}
	opts := &slog.HandlerOptions{Level: level}
	switch a.flags.logFormat {
	case "text", "":
		return slog.New(slog.NewTextHandler(a.Stderr, opts)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(a.Stderr, opts)), nil
	}
	return nil, misusef("--log-format must be text or json")
}

// toolSource resolves a choice of folder, which may be empty or "builtin".
func (a *app) toolSource(choice string) registry.Options {
	source := registry.Options{Dir: choice, Services: a.Services, GoTools: a.GoTools, Toolsets: a.flags.Toolsets, Disable: a.flags.Disable}
	if _, err := os.Lstat(defaultToolsDir); choice == "" && err == nil {
		source.Dir = defaultToolsDir
	}
	if source.Dir == "" || source.Dir == registry.Builtin {
		source.Dir, source.Files = "", a.Tools
	}
	return source
}

// loadProfile is loadTools for a profile that an argument names.
func (a *app) loadProfile(name string) (*registry.Set, *registry.Profile, error) {
	if a.flags.Profile = name; name == "" {
		return nil, nil, misusef("name a profile")
	}
	return a.loadTools()
}

// loadTools checks the folder that the flags name, offline, and finds --profile in it.
// The profile is nil if the flag was not given.
func (a *app) loadTools() (*registry.Set, *registry.Profile, error) {
	source := a.toolSource(a.flags.tools)
	set, findings := source.Load(nil)
	if set == nil || a.flags.Profile == "" {
		return set, nil, findings.Err()
	}
	profile, err := set.Profile(a.flags.Profile)
	if err != nil {
		return nil, nil, misusef("%s: %w; if it is in another folder, pass --tools", cmp.Or(source.Dir, registry.Builtin), err)
	}
	return set, profile, nil
}
