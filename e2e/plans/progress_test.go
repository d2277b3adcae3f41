package plans

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestProgressReachesARealClientWhileThePlanRuns(t *testing.T) {
	t.Parallel()
	for name, dial := range map[string]func(*testing.T, *kit.Home) mcp.Transport{
		"HTTP": func(t *testing.T, home *kit.Home) mcp.Transport {
			server := home.Serve(t, "--toolsets", "bulk")
			return &mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", HTTPClient: &http.Client{Transport: kit.Bearer(server.Token)}}
		},
		"stdio": func(t *testing.T, home *kit.Home) mcp.Transport {
			return &mcp.CommandTransport{Command: home.Command(t, home.Args("stdio", "--toolsets", "bulk")...)}
		},
	} {
		for _, revision := range []string{"2025-06-18", "2026-07-28"} {
			t.Run(name+"/"+revision, func(t *testing.T) {
				t.Parallel()
				s := newShop(t)
				wantProgress(t, s, dial(t, s.home), revision)
			})
		}
	}
}

func wantProgress(t *testing.T, s *shop, transport mcp.Transport, revision string) {
	t.Helper()
	heard := make(chan *mcp.ProgressNotificationParams, planSize)
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { heard <- r.Params },
	})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	kit.Check(t, err)
	defer session.Close()

	params := &mcp.CallToolParams{Name: "reprice", Arguments: json.RawMessage(reprice(t, s.variants(t, planSize), 10))}
	params.SetProgressToken("job")
	_, release := s.stallAfter(t, 1)
	var result *mcp.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = session.CallTool(t.Context(), params)
		done <- err
	}()
	kit.Encode(t, kit.Await(t, "progress", heard)).Want(t, `{"progressToken":"job","progress":1,"total":30}`)
	release()
	kit.Check(t, kit.Await(t, "the result", done))
	kit.Encode(t, result).Want(t, `{"isError":null,"structuredContent":{"changed":30}}`)
}

func TestAClientThatCannotOrDidNotAskGetsPlainJSON(t *testing.T) {
	t.Parallel()
	server := newShop(t).home.Serve(t, "--toolsets", "bulk", "--profile", "unrestricted")
	for accept, meta := range map[string]string{"application/json": `{"progressToken":1}`, "application/json, text/event-stream": `{}`} {
		call := kit.Request(1, "tools/call", jsonf(`{"name":"reprice","arguments":%s,"_meta":%s}`, steepRise, meta))
		kit.Reply{JSON: server.Post(t, call, asJSON, "Accept: "+accept).Body}.OK(t).Want(t, `{"changed":2}`)
	}
}
