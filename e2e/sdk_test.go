package e2e

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// An agent is the official SDK's client, which shares no code with the server.
type agent struct {
	*mcp.ClientSession
	called map[string]bool
}

// authorization is a transport that sends itself as the Authorization header.
type authorization string

func (a authorization) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", string(a))
	return http.DefaultTransport.RoundTrip(r)
}

func httpTransport(url, header string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: authorization(header)}}
}

func commandTransport(t *testing.T, cmd *exec.Cmd) mcp.Transport {
	cmd.Stderr = t.Output()
	return &mcp.CommandTransport{Command: cmd}
}

// dialer returns a source of SDK transports: to one server, or each to a process of its own.
func (via transport) dialer(t *testing.T, home *kit.Home) func(*testing.T) mcp.Transport {
	if via == overStdio {
		return func(t *testing.T) mcp.Transport { return commandTransport(t, home.Command(t, home.Args("stdio")...)) }
	}
	server := home.Serve(t)
	return func(*testing.T) mcp.Transport { return httpTransport(server.URL+"/mcp", "Bearer "+server.Token) }
}

// connect asks for a protocol revision, or the newest if that is empty.
func connect(t *testing.T, to mcp.Transport, revision string) agent {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), to, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, session.Close()) })
	return agent{session, map[string]bool{}}
}

func (a agent) try(t *testing.T, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	a.called[tool] = true
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	kit.Check(t, err)
	return kit.Reply{JSON: kit.Encode(t, map[string]*mcp.CallToolResult{"result": result})}
}

func (a agent) call(t *testing.T, tool string, arguments kit.JSON) kit.JSON {
	t.Helper()
	reply := a.try(t, tool, arguments)
	result := reply.OK(t)
	reply.Get("result.structuredContent").Want(t, result)
	return result
}

func (a agent) tools(t *testing.T) kit.JSON {
	t.Helper()
	list, err := a.ListTools(t.Context(), nil)
	kit.Check(t, err)
	return kit.Encode(t, list.Tools)
}

func TestEveryRevisionIsServed(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		dial := via.dialer(t, store.Home(t).Unrestricted())
		for i, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
			t.Run(revision, func(t *testing.T) {
				a := connect(t, dial(t), revision)
				kit.Equal(t, "revision", a.InitializeResult().ProtocolVersion, revision)
				wantNames(t, a.tools(t), allTools...)
				a.call(t, "set_variant_price", jsonf(`{"variant_id":1,"price_minor":%d}`, 100+i))
				variant(t, store.Admin, 1).Want(t, jsonf(`{"price":{"amount_minor":%d}}`, 100+i))
				a.try(t, "get_order", `{"id":999999}`).Refused(t, "not_found: ")
			})
		}
	})
}
