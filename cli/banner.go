package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/console"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

const sandboxSignIn = "owner@example.com, manager@example.com or staff@example.com, password \"sandbox\""

// A clientEntry is one server in an MCP client's settings.
type clientEntry struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

func (a *app) printBanner(cmd *cobra.Command, srv *server.Server, t *target, base string) error {
	a.printf("MCP      %s/mcp\nStore    %s\nTools    %s\n", base, describeStore(t), describeTools(srv, t))
	a.printf("         %s\n", wrap(srv.Tools(), "\n         "))
	a.printf("Trail    %s\nConsole  %s\n", describeTrail(t), base+console.Path)
	if public, err := oauth.CleanURL(t.PublicURL); err == nil {
		a.printf("OAuth    paste %s/mcp into a hosted chat client\n", public)
	}
	if limits := a.describeLimits(srv.Registry()); limits != "" {
		a.printf("Limits   %s\n", limits)
	}
	token, key := "<an agent key from '"+a.Name+" keys create'>", ""
	if t.sandbox != nil {
		token = a.shownToken(t.AdminToken)
		a.printf("Token    %s\nSign-in  %s\n", token, sandboxSignIn)
	}
	if a.printsPracticeKey(t) {
		var err error
		if key, err = a.practiceKey(cmd.Context(), t); err != nil {
			return err
		}
		token = key
		set, err := a.offered(cmd.Context(), srv.Registry(), practiceProfile)
		if err != nil {
			return err
		}
		a.printf("Key      %s (the profile %s, with %s; see \"%s explain %[2]s\")\n", key, practiceProfile, count(len(set.Served()), "tool"), a.Name)
	}
	show := func(title string, entry clientEntry) error {
		a.printf("\n%s\n", title)
		return printJSON(a.Stdout, map[string]map[string]clientEntry{"mcpServers": {t.Name: entry}})
	}
	err := show("Settings for a client that connects over HTTP:",
		clientEntry{Type: "http", URL: base + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + token}})
	program, _ := os.Executable()
	// "go run" builds into a place that will not be there tomorrow.
	if err != nil || program == "" || strings.Contains(program, "go-build") {
		return err
	}
	entry := clientEntry{Command: program, Args: a.stdioArguments(cmd, t)}
	if t.sandbox == nil {
		entry.Env = map[string]string{envToken: "<the admin token>", envKey: token}
	} else if key != "" {
		entry.Env = map[string]string{envKey: key}
	}
	switch {
	case t.DatabaseURL == "":
	case t.sandbox == nil:
		entry.Env[envDatabase] = "<the database URL>"
	default:
		entry.Args = append(entry.Args, "--db", "<the database URL>")
	}
	return show("Or for one that starts the server itself:", entry)
}

// describeLimits says which profile binds callers who have no other, and plainly what that leaves unbounded.
func (a *app) describeLimits(set *registry.Set) string {
	if a.flags.ReadOnly {
		return ""
	}
	// The server has refused a name that is not there.
	profile, _ := set.Profile(cmp.Or(a.flags.Profile, registry.DefaultProfile))
	text := "the profile " + profile.Name + " binds callers who have no other (see --profile)"
	if warning := powers.Warning(profile); warning != "" {
		text += "; " + warning
	}
	return text
}

// shownToken prints only a token that the sandbox made: one from the
// environment may be a real store's.
func (a *app) shownToken(token string) string {
	if a.token() != "" {
		return "${" + envToken + "}"
	}
	return token
}

// stdioArguments repeats this server's settings, with paths that work from any folder.
func (a *app) stdioArguments(serve *cobra.Command, t *target) []string {
	args := []string{"stdio", "--store", t.StoreURL}
	if t.sandbox != nil {
		args = []string{"stdio", "--sandbox", "--data", filepath.Dir(absolute(t.DataDir))}
	} else if t.DatabaseURL == "" {
		args = append(args, "--data", absolute(t.DataDir))
	}
	tools := registry.Builtin
	if t.ToolsDir != "" {
		tools = absolute(t.ToolsDir)
	}
	args = append(args, "--tools", tools)
	stdio, _, _ := serve.Root().Find([]string{"stdio"})
	serve.Flags().Visit(func(f *pflag.Flag) {
		if stdio.Flags().Lookup(f.Name) == nil || slices.Contains([]string{"store", "sandbox", "data", "tools", "rebind", "db", "approval-webhook", "smtp"}, f.Name) {
			return
		}
		value := f.Value.String()
		if list, ok := f.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		args = append(args, "--"+f.Name+"="+value)
	})
	return args
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func describeStore(t *target) string {
	if t.sandbox != nil {
		return "the sandbox (a practice store, not GoCommerce)"
	}
	return strings.TrimSpace(t.StoreURL + " " + t.StoreID)
}

func describeTrail(t *target) string {
	if t.DatabaseURL != "" {
		return db.DescribeURL(t.DatabaseURL)
	}
	return absolute(filepath.Join(t.DataDir, db.FileName))
}

func describeTools(srv *server.Server, t *target) string {
	text := count(len(srv.Tools()), "tool") + ", built in"
	if t.ToolsDir != "" {
		text = fmt.Sprintf("%s from %s", count(len(srv.Tools()), "tool"), absolute(t.ToolsDir))
	}
	if t.ReadOnly {
		text += "; read-only"
	}
	if off := srv.ToolsetsOff(); len(off) > 0 {
		text += "; toolsets off: " + strings.Join(off, ", ") + " (see --toolsets)"
	}
	return text
}

// wrap joins words into lines that fit a terminal.
func wrap(words []string, newline string) string {
	const width = 70
	var b strings.Builder
	used := 0
	for _, word := range words {
		switch {
		case used > 0 && used+len(word) >= width:
			b.WriteString(newline)
			used = 0
		case used > 0:
			b.WriteString(" ")
		}
		b.WriteString(word)
		used += len(word) + 1
	}
	return b.String()
}
