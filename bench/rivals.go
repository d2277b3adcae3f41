package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"
	mcpgo "github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The rivals do the least that works: no authentication, rights or trail, and
// the order as one text block, without structuredContent.

func serveAs(role, backendURL string) error {
	p := proxy{backendURL, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	makeHandler := map[string]func() http.Handler{"backend": backend, "net/http": p.bare, "mcp-go": p.mcpGo, "go-sdk": p.goSDK}[role]
	if makeHandler == nil {
		return fmt.Errorf("there is no server %q", role)
	}
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	fmt.Printf("MCP http://%s/mcp\n", l.Addr())
	return http.Serve(l, makeHandler())
}

type proxy struct {
	backend string
	client  *http.Client
}

func (p proxy) order(ctx context.Context, id int) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.backend+"/api/admin/orders/"+strconv.Itoa(id), nil)
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := p.client.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	var envelope struct{ Data json.RawMessage }
	err = json.NewDecoder(res.Body).Decode(&envelope)
	return string(envelope.Data), err
}

type orderArguments struct {
	ID int `json:"id"`
}

func (p proxy) bare() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			ID     json.RawMessage
			Params struct{ Arguments orderArguments }
		}
		var text string
		err := json.NewDecoder(r.Body).Decode(&call)
		if err == nil {
			text, err = p.order(r.Context(), call.Params.Arguments.ID)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": call.ID, "result": map[string]any{
			"content": []map[string]string{{"type": "text", "text": text}},
		}})
	})
}

func (p proxy) mcpGo() http.Handler {
	s := mcpgo.NewMCPServer("bench", "1")
	s.AddTool(mcp.NewTool("get_order", mcp.WithNumber("id")), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, err := p.order(ctx, r.GetInt("id", 0))
		return mcp.NewToolResultText(text), err
	})
	return mcpgo.NewStreamableHTTPServer(s, mcpgo.WithStateLess(true))
}

func (p proxy) goSDK() http.Handler {
	s := sdk.NewServer(&sdk.Implementation{Name: "bench", Version: "1"}, nil)
	s.AddTool(&sdk.Tool{Name: "get_order", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var args orderArguments
		if err := json.Unmarshal(r.Params.Arguments, &args); err != nil {
			return nil, err
		}
		text, err := p.order(ctx, args.ID)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, err
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}
