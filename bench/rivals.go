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
)

// The rival does the least that works: no authentication, rights or trail, and
// the order as one text block, without structuredContent.

func serveAs(role, backendURL string) error {
	p := proxy{backendURL, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	makeHandler := map[string]func() http.Handler{"backend": backend, "mcp-go": p.mcpGo}[role]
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

func (p proxy) mcpGo() http.Handler {
	s := mcpgo.NewMCPServer("bench", "1")
	s.AddTool(mcp.NewTool("get_order", mcp.WithNumber("id")), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, err := p.order(ctx, r.GetInt("id", 0))
		return mcp.NewToolResultText(text), err
	})
	return mcpgo.NewStreamableHTTPServer(s, mcpgo.WithStateLess(true))
}
