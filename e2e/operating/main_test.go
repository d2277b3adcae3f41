//go:build linux

// Package operating holds the built mcpctl to what docs/operating.md promises:
// under load, behind poolers and proxies, and watched by traces and metrics.
package operating

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

// hangGuard turns a hang into a failure. It is no measure of speed.
const hangGuard = time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > hangGuard {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// lacking skips a test that this machine cannot run, except in CI.
func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("REQUIRE_TEST_TOOLS") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

// ownFolder returns a home with the built-in files and these.
func ownFolder(t *testing.T, store *kit.Store, files ...string) *kit.Home {
	t.Helper()
	home := store.Home(t)
	home.Tools = filepath.Join(home.Dir, "tools")
	for i, text := range append(files, "kind: include\nfrom: builtin\n") {
		kit.WriteFile(t, filepath.Join(home.Tools, fmt.Sprint(i, ".yaml")), text)
	}
	return home
}

// manage runs a command that needs the store's name but no tools.
func manage(t *testing.T, home *kit.Home, args ...string) kit.Exit {
	t.Helper()
	return home.Run(t, slices.Concat(args, home.Flags)...)
}

func newKey(t *testing.T, home *kit.Home, name string, flags ...string) string {
	t.Helper()
	exit := manage(t, home, append([]string{"keys", "create", "--name", name, "--tools", home.Tools}, flags...)...)
	exit.Want(t, 0)
	return strings.TrimSpace(exit.Stdout)
}

var crowdClient = &http.Client{Timeout: hangGuard, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// post may be called from any goroutine. It returns "ok", or else what came back.
func post(t *testing.T, c kit.Client, message kit.JSON) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL+"/mcp", strings.NewReader(string(message)))
	if err != nil {
		return err.Error()
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {"application/json"}}
	response, err := crowdClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode == http.StatusOK && strings.Contains(string(body), `"result":`) && !strings.Contains(string(body), `"isError":true`) {
		return "ok"
	}
	return fmt.Sprintf("HTTP %d: %s", response.StatusCode, body)
}

type answers []string

// crowd makes calls, so many at once. It may be called from any goroutine.
func crowd(t *testing.T, c kit.Client, calls, atOnce int, tool string, arguments func(i int) kit.JSON) answers {
	all := make(answers, calls)
	var next atomic.Int64
	var clients sync.WaitGroup
	for range atOnce {
		clients.Go(func() {
			for i := int(next.Add(1)) - 1; i < calls; i = int(next.Add(1)) - 1 {
				all[i] = post(t, c, kit.ToolCall(1, tool, arguments(i)))
			}
		})
	}
	clients.Wait()
	// A connection that was opened and never used would hold up the server's shutdown.
	crowdClient.CloseIdleConnections()
	return all
}

func always(arguments kit.JSON) func(int) kit.JSON { return func(int) kit.JSON { return arguments } }

// count returns how many were ok, and fails the test if any other lacks the refusal.
func (as answers) count(t *testing.T, refusal string) (ok int) {
	t.Helper()
	for _, a := range as {
		if a == "ok" {
			ok++
		} else if refusal == "" || !strings.Contains(a, refusal) {
			t.Fatalf("a call got %.600s", a)
		}
	}
	return ok
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}
