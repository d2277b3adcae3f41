// Package query holds the answers of the built mcpctl to SQL against the store's own.
// docs/sandbox.md lists the records that the tests rely on.
package query

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.2000s", err, text)
	}
	return value
}

// A shop is a store with a server before it.
type shop struct {
	*kit.Store
	home   *kit.Home
	server *kit.Server
	// temp is the server's temporary directory, which has its copies.
	temp string
}

// newShop takes the text of further tool files.
func newShop(t *testing.T, cfg kit.StoreConfig, files ...string) shop {
	t.Helper()
	s := shop{Store: kit.NewStore(t, cfg), temp: t.TempDir()}
	s.home = s.Home(t)
	s.home.Tools, s.home.Env = filepath.Join(s.home.Dir, "tools"), append(s.home.Env, "TMPDIR="+s.temp)
	for i, text := range append(files, "kind: include\nfrom: builtin\n") {
		kit.WriteFile(t, filepath.Join(s.home.Tools, fmt.Sprintf("file%d.yaml", i)), text)
	}
	s.server = s.home.Serve(t, "--toolsets", "all", "--rate=0")
	return s
}

func send(t *testing.T, to kit.Client, method, path string, body kit.JSON) kit.JSON {
	t.Helper()
	response := to.Do(t, method, path, body, "Content-Type: application/json")
	if response.Status/100 != 2 {
		t.Fatalf("%s %s: HTTP %d: %s", method, path, response.Status, response.Body)
	}
	return response.Body.Get("data")
}

// An agent is the official SDK's client, which shares no code with the server.
type agent struct{ *mcp.ClientSession }

// agent connects with a new key, which has its profile's name.
func (s shop) agent(t *testing.T, profile string) agent {
	t.Helper()
	made := s.home.Run(t, append([]string{"keys", "create", "--name", profile, "--profile", profile, "--tools", s.home.Tools}, s.home.Flags...)...)
	made.Want(t, 0)
	return s.connect(t, strings.TrimSpace(made.Stdout))
}

func (s shop) connect(t *testing.T, token string) agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: s.server.URL + "/mcp", HTTPClient: &http.Client{Transport: kit.Bearer(token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "query", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	kit.Check(t, err)
	t.Cleanup(func() { _ = session.Close() }) // the server may have stopped
	return agent{session}
}

func (a agent) try(t *testing.T, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	kit.Check(t, err)
	return kit.Reply{JSON: kit.Encode(t, map[string]*mcp.CallToolResult{"result": result})}
}

func (a agent) ask(t *testing.T, sql string) kit.Reply {
	t.Helper()
	return a.try(t, "query", kit.Encode(t, map[string]string{"sql": sql}))
}

// rows wants the whole answer.
func (a agent) rows(t *testing.T, sql string) kit.JSON {
	t.Helper()
	answer := a.ask(t, sql).OK(t)
	kit.Equal(t, "more", answer.Get("more"), "false")
	return answer.Get("rows")
}
