// Package plans holds the built mcpctl to what steps, bulk tools and undo promise.
// docs/sandbox.md lists the orders and products that the tests rely on.
package plans

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

const (
	asJSON        = "Content-Type: application/json"
	undoPath      = "/api/admin/x/mcp/undo"
	approvalsPath = "/api/admin/x/mcp/approvals/"
)

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	kit.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func withKey(arguments kit.JSON, key string) kit.JSON {
	return jsonf(`{"idempotency_key":%q,%s`, key, arguments[1:])
}

func dryRun(arguments kit.JSON) kit.JSON { return `{"dry_run":true,` + arguments[1:] }

func keyToCarryOn(t *testing.T, stopped kit.Reply) string {
	t.Helper()
	return kit.Find(t, `repeat this call with the idempotency_key "([^"]+)"`, stopped)
}

func rowInDoubt(t *testing.T, stopped kit.Reply) string {
	t.Helper()
	return kit.Find(t, `will not be sent again.*?\(row (\d+)\)`, stopped)
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}

// begin posts in the background, and returns a function that waits for the answer.
func begin(t *testing.T, c kit.Client, path string, body kit.JSON) (wait func() kit.JSON) {
	t.Helper()
	request, answer := c.NewRequest(t, http.MethodPost, path, body, asJSON), make(chan kit.JSON, 1)
	go func() {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			answer <- kit.JSON(err.Error())
			return
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body) // a cut answer fails the test that reads it
		answer <- kit.JSON(text)
	}()
	return func() kit.JSON { return kit.Await(t, "the answer", answer) }
}

func beginCall(t *testing.T, c kit.Client, tool string, arguments kit.JSON) (wait func() kit.Reply) {
	t.Helper()
	answer := begin(t, c, "/mcp", kit.ToolCall(1, tool, arguments))
	return func() kit.Reply { return kit.Reply{JSON: answer()} }
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
