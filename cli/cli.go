// Package cli is the mcpctl command line. A program that has services of its
// own calls Main with them, and gets every command with those services known.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Config customises the command line. The zero value is mcpctl itself.
// Write it with field names: later releases may add fields.
type Config struct {
	// Name is the command's name in help and messages. Default "mcpctl".
	Name string
	// Tools replaces the built-in tools, wherever those would be used.
	Tools fs.FS
	// Services are offered to tool files beside the store's.
	Services []service.Service
	// GoTools are served beside the tool files.
	GoTools []service.Tool

	// Stdin, Stdout and Stderr default to the process's own, and Getenv to os.Getenv.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// The exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitMisuse  = 2
)

// Main runs the command in os.Args and exits. SIGINT and SIGTERM let running
// calls finish; a second one ends the process at once. GOGC defaults to 200,
// and GOMEMLIMIT to 112 MiB plus twice what the loaded tools take.
func Main(cfg Config) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	// Otherwise a client that closes our output would kill a write halfway.
	signal.Ignore(syscall.SIGPIPE)
	collectLessOften()
	os.Exit(run(ctx, cfg, os.Args[1:], true))
}

// Run runs one command and returns its exit code: 0, 1 for a failure or
// findings, 2 for misuse. A server stops when ctx is done.
func Run(ctx context.Context, cfg Config, args []string) int { return run(ctx, cfg, args, false) }

func run(ctx context.Context, cfg Config, args []string, ownsProcess bool) int {
	cfg.Name = cmp.Or(cfg.Name, "mcpctl")
	cfg.Stdin = cmp.Or[io.Reader](cfg.Stdin, os.Stdin)
	cfg.Stdout, cfg.Stderr = cmp.Or[io.Writer](cfg.Stdout, os.Stdout), cmp.Or[io.Writer](cfg.Stderr, os.Stderr)
	a := &app{Config: cfg, ownsProcess: ownsProcess, lookupEnv: os.LookupEnv}
	if cfg.Getenv == nil {
		a.Getenv = os.Getenv
	} else {
		a.lookupEnv = func(name string) (string, bool) { return cfg.Getenv(name), cfg.Getenv(name) != "" }
	}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	var misuse misuseError
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errReported), errors.Is(err, syscall.EPIPE):
		return exitFailure
	case !a.started || errors.As(err, &misuse):
		a.warnf("%s: %v\nRun \"%s --help\" for usage.\n", a.Name, err, cmd.CommandPath())
		return exitMisuse
	case a.flags.logFormat == "json":
		slog.New(slog.NewJSONHandler(a.Stderr, nil)).Error("failed", "error", err)
	default:
		a.warnf("%s: %v\n", a.Name, err)
	}
	return exitFailure
}

// An app is one run of the command line.
type app struct {
	Config
	flags     flags
	lookupEnv func(name string) (value string, isSet bool)
	// started tells a command's own errors from those of parsing it.
	started bool
	// ownsProcess allows settings of the Go runtime.
	ownsProcess bool
}

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("failed")

type misuseError struct{ error }

func misusef(format string, args ...any) error { return misuseError{fmt.Errorf(format, args...)} }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   a.Name,
		Short: "Let AI agents run a GoCommerce shop through tools written in YAML",
		Long: "Let AI agents run a GoCommerce shop through tools written in YAML.\n\n" +
			"Try it on the practice store with \"" + a.Name + " serve --sandbox\".\n" +
			"For a real store, pass --store URL and --tools DIR. Commands that call the store\n" +
			"themselves take its credential from " + envToken + ".",
		Version: version.Current(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			a.started = err == nil
			return errors.Join(err, a.flags.tidy(cmd))
		},
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	add("Serve:", a.serveCommand(), a.stdioCommand(), a.callCommand(), a.queryCommand(), a.sandboxCommand())
	add("Write tools:", a.initCommand(), a.newCommand(), a.servicesCommand(), a.validateCommand(), a.testCommand(), a.listCommand(), a.schemaCommand())
	add("Oversee:", a.explainCommand(), a.diffCommand(), a.replayCommand(), a.limitsCommand(),
		a.keysCommand(), a.grantsCommand(), a.approvalsCommand(), a.undoCommand(), a.auditCommand(), a.doctorCommand())
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { a.printf("%s %s\n", a.Name, version.Current()) },
	})
	a.addCompletions(root)
	return root
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// examples indents command lines and puts the program's name before each.
func (a *app) examples(lines ...string) string {
	return "  " + a.Name + " " + strings.Join(lines, "\n  "+a.Name+" ")
}
