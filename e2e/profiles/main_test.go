// Package profiles holds the built mcpctl to what a profile promises.
// docs/sandbox.md lists the orders and products that the tests rely on.
package profiles

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

const include = "kind: include\nfrom: builtin\n"

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	kit.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// ownFolder returns a home whose folder includes the built-in files.
func ownFolder(t *testing.T, store *kit.Store) *kit.Home {
	t.Helper()
	home := store.Home(t)
	home.Tools = filepath.Join(home.Dir, "tools")
	save(t, home, "include", include)
	return home
}

// save renames the file into place, so that a reload never sees half of it.
func save(t *testing.T, home *kit.Home, name, text string) {
	t.Helper()
	path := filepath.Join(home.Tools, name+".yaml")
	kit.WriteFile(t, path+".tmp", text)
	kit.Check(t, os.Rename(path+".tmp", path))
}

func saveProfile(t *testing.T, home *kit.Home, name, rest string) {
	t.Helper()
	save(t, home, name, "kind: profile\nname: "+name+"\ndescription: A profile.\n"+rest)
}

func reload(t *testing.T, server *kit.Server) {
	t.Helper()
	server.Hangup(t)
	server.AwaitLog(t, "tools reloaded")
}

// manage runs a command that needs the store's name but no tools.
func manage(t *testing.T, home *kit.Home, args ...string) kit.Exit {
	t.Helper()
	return home.Run(t, slices.Concat(args, home.Flags)...)
}

func createKey(t *testing.T, home *kit.Home, name string, flags ...string) kit.Exit {
	t.Helper()
	exit := manage(t, home, append([]string{"keys", "create", "--name", name, "--tools", home.Tools}, flags...)...)
	exit.Want(t, 0)
	return exit
}

func newKey(t *testing.T, home *kit.Home, name, profile string, flags ...string) string {
	t.Helper()
	return strings.TrimSpace(createKey(t, home, name, append(flags, "--profile", profile)...).Stdout)
}

var heldAs = regexp.MustCompile(`held for approval (\d+)`)

func approve(t *testing.T, home *kit.Home, held kit.Reply) {
	t.Helper()
	match := heldAs.FindStringSubmatch(string(held.JSON))
	if match == nil {
		t.Fatalf("the call was not held: %s", held.JSON)
	}
	manage(t, home, "approvals", "approve", match[1]).Want(t, 0)
}

// newestChange returns the arguments that undo the tool's last change in an answer of my_activity.
func newestChange(activity kit.JSON, tool string) kit.JSON {
	for _, write := range activity.Get("writes").Items() {
		if write.Get("tool").Text() == tool && write.Get("outcome").Text() == "ok" {
			return jsonf(`{"row":%s}`, write.Get("row"))
		}
	}
	return `{}`
}

func lastOrderUpdate(t *testing.T, c kit.Conn) kit.JSON {
	t.Helper()
	return newestChange(c.Call(t, "my_activity", "").OK(t), "update_order")
}

func names(t *testing.T, c kit.Conn) []string {
	t.Helper()
	return slices.Sorted(slices.Values(kit.Tools(t, c).Column("name")))
}

func wantNames(t *testing.T, c kit.Conn, want string) {
	t.Helper()
	kit.Equal(t, "tools", strings.Join(names(t, c), " "), want)
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}

// edit changes the shop directly, as one of its people would.
func edit(t *testing.T, admin kit.Client, method, path string, body kit.JSON) {
	t.Helper()
	response := admin.Do(t, method, "/api/admin"+path, body, "Content-Type: application/json")
	if response.Status >= 300 {
		t.Fatalf("%s %s: HTTP %d: %s", method, path, response.Status, response.Body)
	}
}
