package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The first listens by GET or after initialize, the second by subscriptions/listen.
const (
	olderRevision = "2025-11-25"
	newerRevision = "2026-07-28"
)

// listener connects a client, and returns once it can hear of changes.
func listener(t *testing.T, to mcp.Transport, revision string) (agent, <-chan struct{}) {
	t.Helper()
	changed, acknowledged := make(chan struct{}, 16), make(chan struct{}, 16)
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, r mcp.Request) (mcp.Result, error) {
			if method == "notifications/subscriptions/acknowledged" {
				acknowledged <- struct{}{}
			}
			return next(ctx, method, r)
		}
	})
	session, err := client.Connect(t.Context(), to, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, session.Close()) })
	if !session.InitializeResult().Capabilities.Tools.ListChanged {
		t.Fatal("listChanged is not advertised")
	}
	if revision == newerRevision {
		kit.Await(t, "the subscription", acknowledged)
	}
	return agent{session, map[string]bool{}}, changed
}

func TestEveryListenerHearsOfEachChange(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
		dial, revisions := via.dialer(t, home), []string{olderRevision, newerRevision}
		if via == overHTTP {
			revisions = append(revisions, olderRevision, newerRevision, olderRevision, newerRevision)
		}
		agents, changes := make([]agent, len(revisions)), make([]<-chan struct{}, len(revisions))
		for i, revision := range revisions {
			agents[i], changes[i] = listener(t, dial(t), revision)
			wantNames(t, agents[i].tools(t), "say")
		}
		for _, name := range []string{"second", "third"} {
			saveByRename(t, filepath.Join(dir, "more.yaml"), saying(name, "2"))
			for i, a := range agents {
				kit.Await(t, "list_changed in "+revisions[i], changes[i])
				wantNames(t, a.tools(t), "say", name)
			}
		}
	})
}

func TestChangesAreNotAdvertisedForTheBuiltInTools(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		dial := via.dialer(t, kit.NewStore(t, kit.StoreConfig{}).Home(t))
		for _, revision := range []string{olderRevision, newerRevision} {
			kit.Equal(t, "listChanged in "+revision, connect(t, dial(t), revision).InitializeResult().Capabilities.Tools.ListChanged, false)
		}
	})
}

// newerMeta is what each request of the newer revision carries.
const newerMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newerRevision + `",` +
	`"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"e2e","version":"1"}}`

var subscription = kit.Request(7, "subscriptions/listen", `{"notifications":{"toolsListChanged":true},`+newerMeta+`}`)

// openStreams opens a stream of each revision. Each reports how it ended: one that
// was cut gives an unexpected EOF.
func openStreams(t *testing.T, client kit.Client) (ends []<-chan error) {
	t.Helper()
	const accept = "Accept: application/json, text/event-stream"
	for _, request := range []*http.Request{
		client.NewRequest(t, http.MethodGet, "/mcp", "", accept, "Mcp-Protocol-Version: "+olderRevision),
		client.NewRequest(t, http.MethodPost, "/mcp", subscription, accept, "Mcp-Protocol-Version: "+newerRevision, "Mcp-Method: subscriptions/listen"),
	} {
		response, err := http.DefaultClient.Do(request)
		kit.Check(t, err)
		kit.Equal(t, request.Method, response.Header.Get("Content-Type"), "text/event-stream")
		kit.Equal(t, request.Method+": buffering", response.Header.Get("X-Accel-Buffering"), "no")
		end := make(chan error, 1)
		go func() {
			defer response.Body.Close()
			events, err := io.ReadAll(response.Body)
			if err == nil && request.Method == http.MethodPost && strings.Count(string(events), `"id":7,"result":{`) != 1 {
				err = fmt.Errorf("the subscription did not end with one result: %s", events)
			}
			end <- err
		}()
		ends = append(ends, end)
	}
	return ends
}

func TestAClientOfTheOldSSETransportIsRefused(t *testing.T) {
	t.Parallel()
	home, _ := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	home.Serve(t).Do(t, http.MethodGet, "/mcp", "", "Accept: text/event-stream").Want(t, http.StatusMethodNotAllowed, "HTTP+SSE", "POST")
}

func TestStdioAnswersNoNotificationAndNoResponse(t *testing.T) {
	t.Parallel()
	home, _ := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	server := home.Stdio(t)
	for _, message := range []kit.JSON{
		`{"jsonrpc":"2.0","method":"notifications/initialized","params":[1]}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":"7"}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{}}`,
		`{"jsonrpc":"1.0","id":null,"method":"notifications/initialized"}`,
		`{"jsonrpc":"2.0","method":"tools/call"}`,
		`{"jsonrpc":"2.0","id":3,"error":{"code":-32601,"message":"no"}}`,
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`,
		`{"jsonrpc":"2.0","id":3,"result":null}`,
	} {
		server.WriteLine(t, message)
		server.Send(t, kit.Request(8, "ping", "")).Want(t, `{"id":8,"result":{}}`)
	}
}

func TestSIGTERMEndsOpenHTTPStreams(t *testing.T) {
	t.Parallel()
	home, _ := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	server := home.Serve(t)
	ends := openStreams(t, server.Client)
	server.Stop(t).Want(t, 0)
	for _, end := range ends {
		kit.Check(t, kit.Await(t, "the stream's end", end))
	}
}

func TestStoppingEndsASubscriptionOnStdio(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*kit.Process){"SIGTERM": (*kit.Process).Terminate, "end of input": (*kit.Process).CloseInput} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, _ := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
			server := home.Stdio(t)
			server.Send(t, subscription).Want(t, `{"method":"notifications/subscriptions/acknowledged"}`)
			stop(server.Process)
			exit := server.Wait(t)
			exit.Want(t, 0)
			kit.JSON(exit.Stdout).Want(t, `{"id":7,"result":{}}`)
		})
	}
}
