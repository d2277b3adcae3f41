package e2e

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var oversized = kit.ToolCall(1, "list_orders", jsonf(`{"query":%q}`, strings.Repeat("x", 1<<20)))

const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`

func TestAnyHeadersGetPlainJSONWithoutInitialize(t *testing.T) {
	t.Parallel()
	_, server := serve(t, kit.StoreConfig{})
	for name, headers := range map[string][]string{
		"none":      nil,
		"curl -d":   {"Content-Type: application/x-www-form-urlencoded", "Accept: */*"},
		"charset":   {"Content-Type: application/json; charset=utf-8"},
		"JSON only": {"Content-Type: application/json", "Accept: application/json"},
		"or stream": {"Content-Type: application/json", "Accept: application/json, text/event-stream"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range []string{"/mcp", panelPath} {
				response := server.Do(t, http.MethodPost, path, kit.ToolCall(7, "get_order", `{"id":1}`), headers...)
				response.Want(t, http.StatusOK)
				kit.Contains(t, response.Header.Get("Content-Type"), "application/json")
				response.Body.Want(t, `{"id":7,"result":{"structuredContent":{"number":"GC-000001"}}}`)
			}
		})
	}
}

func TestOddBodiesOverHTTP(t *testing.T) {
	t.Parallel()
	_, server := serve(t, kit.StoreConfig{})
	kit.Reply{JSON: server.Post(t, `{oops`).Body}.Fault(t, parseError)
	kit.Reply{JSON: server.Post(t, "["+ping+"]").Body}.Fault(t, invalidRequest, "batch")
	server.Post(t, oversized).Want(t, http.StatusRequestEntityTooLarge, "1 MiB")
	server.Post(t, notification).Want(t, http.StatusAccepted)
}

func TestStdioOutlivesBadLines(t *testing.T) {
	t.Parallel()
	stdio := kit.NewStore(t, kit.StoreConfig{}).Home(t).Stdio(t)
	for _, line := range []kit.JSON{"", " \r", notification, `{oops`, oversized, kit.Request(9, "ping", "") + "\r"} {
		stdio.WriteLine(t, line)
	}
	stdio.Receive(t).Fault(t, parseError)
	stdio.Receive(t).Fault(t, invalidRequest, "1 MiB")
	stdio.Receive(t).Want(t, `{"id":9,"result":{}}`)
	stdio.CloseInput()
	exit := stdio.Wait(t)
	exit.Want(t, 0)
	kit.Equal(t, "further output", exit.Stdout, "")
}
