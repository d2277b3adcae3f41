package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A plan is the input of e2e/node/sdk-client.mjs.
type plan struct {
	URL     string     `json:"url,omitempty"`
	Token   string     `json:"token,omitempty"`
	Command []string   `json:"command,omitempty"`
	Env     []string   `json:"env,omitempty"`
	Calls   []toolCall `json:"calls"`
}

type toolCall struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

func TestTheTypeScriptSDK(t *testing.T) {
	needNode(t, sdkPackage)
	for _, transport := range []string{"http", "stdio"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			store := kit.NewStore(t, kit.StoreConfig{})
			home := store.Home(t)
			home.Tools = filepath.Join(home.Dir, "tools")
			kit.Check(t, os.CopyFS(home.Tools, gocommercemcp.Tools()))
			kit.Check(t, os.CopyFS(home.Tools, os.DirFS("testdata/typed")))

			p := plan{Calls: []toolCall{
				{"get_order", map[string]any{"id": 6}},
				{"refund_order", map[string]any{"order_id": 6, "amount_minor": 500}},
				{"refund_order", map[string]any{"order_id": 6, "amount_minor": -1}},
				{"refund_order", map[string]any{"order_id": 6, "amount_minor": 700, "dry_run": true}},
				{"typed_refund", map[string]any{"id": 6, "amount_minor": 30}},
				{"typed_refund", map[string]any{"id": 6, "amount_minor": 40, "dry_run": true}},
				{"no_such_tool", map[string]any{}},
			}}
			if transport == "http" {
				server := home.Serve(t)
				p.URL, p.Token = server.URL+"/mcp", server.Token
			} else {
				p.Command, p.Env = append([]string{kit.Binary(t)}, home.Args("stdio")...), home.Env
			}
			cmd := node(t, "sdk-client.mjs")
			cmd.Stdin, cmd.Stderr = strings.NewReader(string(kit.Encode(t, p))), t.Output()
			out, err := cmd.Output()
			kit.Check(t, err)

			tools := kit.JSON(out).Get("tools")
			kit.Equal(t, "tools", len(tools.Items()), 20)
			// The SDK holds a result to its schema only if the list had one.
			typed := slices.Index(tools.Column("name"), "typed_refund")
			tools.Items()[typed].Get("outputSchema").Want(t, `{"type":"object"}`)
			kit.JSON(out).Get("results").Want(t, `[
				{"structuredContent":{"number":"GC-000006"}},
				{"isError":null,"structuredContent":{"refunded":{"amount_minor":500}}},
				{"isError":true},
				{"structuredContent":{"would":"run"}},
				{"structuredContent":{"refunded_minor":530}},
				{"thrown":null},
				{"thrown":{"code":-32602}}]`)
			kit.Contains(t, kit.JSON(out).Get("results.2.content.0.text").Text(), "amount_minor")
			kit.Contains(t, kit.JSON(out).Get("results.5.content.0.text").Text(), `"would":"run"`)
			store.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":530}}`)
			kit.Equal(t, "outcomes", strings.Join(home.Trail(t).Column("outcome"), " "), "dry_run ok dry_run error ok")
		})
	}
}
