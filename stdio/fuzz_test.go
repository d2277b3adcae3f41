package stdio_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

const lastPing = `{"jsonrpc":"2.0","id":"the last ping","method":"ping"}`

func FuzzServe(f *testing.F) {
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(f, err)
	f.Cleanup(func() { testkit.Check(f, shop.Close()) })
	s, err := server.New(f.Context(), server.Config{
		StoreHandler: shop, AdminToken: shop.Token(), DataDir: f.TempDir(), Rate: -1, Logger: slog.New(slog.DiscardHandler),
	})
	testkit.Check(f, err)
	f.Cleanup(func() { testkit.Check(f, s.Close()) })

	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for _, seed := range []testkit.JSON{
		testkit.Request(1, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}`),
		testkit.Request(1, "tools/list", ""),
		testkit.Request(1, "subscriptions/listen", `{"notifications":{"toolsListChanged":true},`+modern+"}"),
		testkit.ToolCall(1, "get_order", `{"order_id":3}`) + "\r\n\n" + testkit.ToolCall(2, "refund_order", `{"order_id":3,"dry_run":true}`),
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`,
		`{"jsonrpc":"2.0","id":1,"result":{}}`, "[" + lastPing + "]", `{"id":1e999,`,
		"{\"jsonrpc\":\"2.0\",\"id\":\"\xff\",\"method\":\"ping\"}",
	} {
		f.Add(string(seed))
	}
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		testkit.Check(t, s.ServeStdio(t.Context(), strings.NewReader(input+"\n"+lastPing), &out))
		answered := false
		for line := range bytes.Lines(out.Bytes()) {
			var m map[string]json.RawMessage
			err := json.Unmarshal(line, &m)
			isReply := m["id"] != nil && (m["result"] == nil) != (m["error"] == nil)
			isNotification := m["id"] == nil && m["method"] != nil
			if err != nil || !utf8.Valid(line) || string(m["jsonrpc"]) != `"2.0"` || isReply == isNotification {
				t.Errorf("not JSON-RPC (%v): %q", err, line)
			}
			answered = answered || (string(m["id"]) == `"the last ping"` && m["result"] != nil)
		}
		if !answered {
			t.Errorf("the ping was not answered: %.2000s", &out)
		}
	})
}
