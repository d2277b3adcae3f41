package profiles

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var printedKey = regexp.MustCompile(`mck_\w+`)

func wantManager(t *testing.T, c kit.Conn) {
	t.Helper()
	c.Call(t, "my_limits", "").OK(t).Want(t, `{"profile":"manager"}`)
	refund(t, c, 100).OK(t)
	refund(t, c, 100_001).Refused(t, "held for approval")
}

// printedSettings stops the server, and returns its settings for HTTP and for stdio.
func printedSettings(t *testing.T, server *kit.Server) (overHTTP, overStdio kit.JSON) {
	t.Helper()
	first, second, _ := strings.Cut(server.Stop(t).Stdout, "Or for one that starts the server itself:")
	return kit.JSON(first).Get("mcpServers.gocommerce"), kit.JSON(second).Get("mcpServers.gocommerce")
}

func TestTheSandboxPrintsAManagersKey(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	server := home.Serve(t)
	key := printedKey.FindString(server.Banner)
	wantManager(t, server.As(key))
	overHTTP, overStdio := printedSettings(t, server)
	overHTTP.Want(t, jsonf(`{"headers":{"Authorization":"Bearer %s"}}`, key))

	restarted := home.Serve(t)
	kit.Equal(t, "the key after a restart", printedKey.FindString(restarted.Banner), key)
	wantManager(t, restarted.As(key))

	// A client has only the settings, and a home folder of its own.
	client := kit.NewHome(t)
	client.Env = append(client.Env, "MCPCTL_KEY="+overStdio.Get("env.MCPCTL_KEY").Text())
	wantManager(t, kit.Stdio{Process: client.Start(t, decode[[]string](t, overStdio.Get("args"))...)})
}

func TestTheSandboxPrintsNoKeyForAFolderOfOnesOwn(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	home.Tools = filepath.Join(home.Dir, "tools")
	save(t, home, "include", include)
	server := home.Serve(t)
	overHTTP, overStdio := printedSettings(t, server)
	lacks(t, server.Banner+string(overHTTP+overStdio), "mck_", "MCPCTL_KEY")
	overHTTP.Want(t, jsonf(`{"headers":{"Authorization":"Bearer %s"}}`, server.Token))
}

func TestWritingWithNoLimitIsSaidPlainly(t *testing.T) {
	t.Parallel()
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	saveProfile(t, home, "loose", "tools: [refund_order]\nlimits: [{measure: messages, max: 5, per: 24h}]\n")
	const unbound, loose = "can write with no limit", "the profile loose has no limit on"
	doctor := func(flags ...string) kit.Exit { return home.Run(t, home.Args("doctor", flags...)...) }

	lacks(t, home.Serve(t).Banner, "no limit")
	kit.Contains(t, home.Serve(t, "--profile", "unrestricted").Banner, "no limit")
	kit.Contains(t, home.Serve(t, "--profile", "loose").Banner, loose, "refunds")
	lacks(t, home.Serve(t, "--profile", "support").Banner, "no limit")
	lacks(t, home.Serve(t, "--read-only").Banner, "no limit")

	lacks(t, createKey(t, home, "helpdesk", "--profile", "support").Stderr, "no limit")
	lacks(t, createKey(t, home, "reader", "--rights", "orders.read").Stderr, "no limit")
	doctor("--profile", "support").Want(t, 0, "nobody "+unbound)

	createKey(t, home, "bare", "--profile", "unrestricted").Want(t, 0, "no limit")
	createKey(t, home, "wide", "--profile", "loose").Want(t, 0, loose, "refunds")
	doctor().Want(t, 0, "warning  limits", "(key:bare", loose, "key:wide")
}

func TestTheStartLogsWhatAProfileInUseHasGained(t *testing.T) {
	t.Parallel()
	const gained = "wider than when it was last served"
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	logOfAStart := func() string { return home.Serve(t).Stop(t).Stderr }
	setLimits := func(amount string) {
		saveProfile(t, home, "clerk", refundsUpTo(amount))
		saveProfile(t, home, "unused", refundsUpTo(amount))
	}
	setLimits("10.00")
	newKey(t, home, "till", "clerk")
	lacks(t, logOfAStart(), gained)

	setLimits("20.00")
	log := logOfAStart()
	kit.Contains(t, log, gained, "clerk: refunds a day 10.00 → 20.00")
	lacks(t, log, "unused:")
	lacks(t, logOfAStart(), gained)

	setLimits("5.00")
	lacks(t, logOfAStart(), gained)
}
