// Package batch holds the built mcpctl to what a batch promises.
// docs/sandbox.md lists the records that the tests rely on.
package batch

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

const asJSON = "Content-Type: application/json"

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.2000s", err, text)
	}
	return value
}

// ofRows returns the arguments of a batch.
func ofRows(tool string, rows ...string) kit.JSON {
	return jsonf(`{"tool":%q,"rows":[%s]}`, tool, strings.Join(rows, ","))
}

func ofSelect(tool, sql string) kit.JSON { return jsonf(`{"tool":%q,"select":%q}`, tool, sql) }

// with adds members to an object of arguments.
func with(arguments kit.JSON, members string) kit.JSON {
	return jsonf("{%s,%s", members, arguments[1:])
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}

// An agent is the official SDK's client, which shares no code with the server.
type agent struct {
	*mcp.ClientSession
	token string
	// calls and bytes count its calls and the text of their results.
	calls, bytes int
	progress     chan *mcp.ProgressNotificationParams
}

func connect(t *testing.T, server *kit.Server, token string) *agent {
	t.Helper()
	a := &agent{token: token, progress: make(chan *mcp.ProgressNotificationParams, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "batch", Version: "1"}, &mcp.ClientOptions{ProgressNotificationHandler: a.hear})
	transport := &mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", HTTPClient: &http.Client{Transport: kit.Bearer(token)}}
	session, err := client.Connect(t.Context(), transport, nil)
	kit.Check(t, err)
	t.Cleanup(func() { _ = session.Close() }) // the server may have stopped
	a.ClientSession = session
	return a
}

func (a *agent) hear(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
	a.progress <- r.Params
}

func (a *agent) try(t *testing.T, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	kit.Check(t, err)
	reply := kit.Reply{JSON: kit.Encode(t, map[string]*mcp.CallToolResult{"result": result})}
	a.calls++
	for _, content := range reply.Get("result.content").Items() {
		a.bytes += len(content.Get("text").Text())
	}
	return reply
}

func (a *agent) batch(t *testing.T, arguments kit.JSON) kit.Reply {
	t.Helper()
	return a.try(t, "batch", arguments)
}

// ask wants the whole answer, and returns its rows.
func (a *agent) ask(t *testing.T, sql string) kit.JSON {
	t.Helper()
	answer := a.try(t, "query", jsonf(`{"sql":%q}`, sql)).OK(t)
	kit.Equal(t, "more", answer.Get("more"), "false")
	return answer.Get("rows")
}

// undo takes a whole batch back with one call.
func (a *agent) undo(t *testing.T, result kit.JSON) {
	t.Helper()
	a.try(t, "undo_change", jsonf(`{"row":%s}`, result.Get("row"))).OK(t).Want(t, `{"complete":true}`)
}
