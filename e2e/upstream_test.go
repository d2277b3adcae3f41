package e2e

// What GoCommerce's admin panel and the tests of its own MCP module rely on.

import (
	"net/http"
	"slices"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const panelPath = "/api/admin/x/mcp"

func TestThePanelsRequests(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{MCPModule: true})
	owner := server.As(store.SignIn(t, "owner"))
	owner.Trail(t, "limit=1").Want(t, `[]`)

	// The panel sends no initialize, cannot read a stream and follows no cursor.
	response := owner.Do(t, http.MethodPost, panelPath, listTools, "Content-Type: application/json", "Origin: "+server.URL)
	response.Body.Want(t, `{"id":1,"result":{"nextCursor":null}}`)
	tools := response.Body.Get("result.tools")
	wantNames(t, tools, allTools...)
	for _, tool := range tools.Items() {
		name := tool.Get("name").Text()
		tool.Want(t, jsonf(`{"inputSchema":{"type":"object"},"annotations":{"readOnlyHint":%t}}`, slices.Contains(readers, name)))
		kit.Equal(t, name+" has a description", tool.Get("description").Text() != "", true)
	}

	owner.Call(t, "mark_order_delivered", `{"order_id":3}`).Refused(t, "conflict: ")
	page := owner.Do(t, http.MethodGet, kit.AuditPath+"?limit=25&page=1", "").Body
	page.Want(t, `{"meta":{"total":1,"limit":25,"offset":0,"page":1,"total_pages":1},
		"data":[{"id":1,"tool":"mark_order_delivered","outcome":"error","arguments":{"order_id":3}}]}`)
	kit.Contains(t, page.Get("data.0.detail").Text(), "conflict: ")
	_, err := time.Parse(time.RFC3339, page.Get("data.0.called_at").Text())
	kit.Check(t, err)
}

func TestTheProtocolsBasics(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		conn, _ := via.start(t, kit.NewStore(t, kit.StoreConfig{}).Home(t), "--name", "corner-shop")
		hello := kit.Request(1, "initialize", `{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}`)
		conn.Send(t, hello).Want(t, `{"result":{"protocolVersion":"2024-11-05","serverInfo":{"name":"corner-shop"},"capabilities":{"tools":{}}}}`)
		conn.Send(t, kit.Request(1, "no/such", "")).Fault(t, methodNotFound)
		conn.Send(t, kit.Request(1, "tools/call", "")).Fault(t, invalidRequest)
		conn.Call(t, "no_such_tool", `{}`).Fault(t, invalidParams, "no_such_tool")
		kit.Contains(t, string(conn.Call(t, "store_info", `{}`).OK(t)), `"currency":"USD"`)
		conn.Call(t, "get_product", `{"id":1}`).OK(t).Want(t, `{"variants":[{"cost":{"amount_minor":1500}}]}`)
	})
}

func TestACashOrderFromConfirmedToDelivered(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	found := server.Call(t, "list_orders", `{"status":"confirmed","limit":200}`).OK(t).Get("orders")
	kit.Equal(t, "order 2 is found", slices.Contains(found.Column("id"), "2"), true)
	for _, tool := range []string{"mark_order_paid", "create_fulfillment", "mark_order_delivered"} {
		server.Call(t, tool, `{"order_id":2}`).OK(t)
	}
	server.Call(t, "update_variant_inventory", `{"variant_id":3,"adjust":40}`).OK(t)

	order(t, store.Admin, 2).Want(t, `{"status":"delivered","payment_status":"paid"}`)
	variant(t, store.Admin, 3).Want(t, `{"stock_on_hand":43}`)
	server.Trail(t, "").Want(t, `[{"tool":"update_variant_inventory","outcome":"ok"},{"tool":"mark_order_delivered","outcome":"ok"},
		{"tool":"create_fulfillment","outcome":"ok"},{"tool":"mark_order_paid","outcome":"ok"}]`)

	server.Call(t, "refund_order", `{"order_id":2}`).Refused(t, "refund")
	order(t, store.Admin, 2).Want(t, `{"payment_status":"paid","refunded":{"amount_minor":0}}`)
}

func TestEachToolNeedsItsOwnRight(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{MCPModule: true})
	clerk := server.As(store.Session(t, "agent.dispatch", "orders.write"))
	wantNames(t, kit.Tools(t, clerk), "store_info", "mark_order_paid", "cancel_order", "mark_order_delivered")

	clerk.Call(t, "mark_order_paid", `{"order_id":2}`).OK(t)
	clerk.Call(t, "update_variant_inventory", `{"variant_id":3,"adjust":40}`).Fault(t, invalidRequest, "inventory.write", "update_variant_inventory")
	clerk.Call(t, "list_customers", `{}`).Fault(t, invalidRequest, "customers.read")

	order(t, store.Admin, 2).Want(t, `{"payment_status":"paid"}`)
	variant(t, store.Admin, 3).Want(t, `{"stock_on_hand":3}`)
	rows := server.Trail(t, "")
	rows.Want(t, `[{"tool":"update_variant_inventory","outcome":"error"},{"tool":"mark_order_paid","outcome":"ok"}]`)
	kit.Contains(t, rows.Get("0.detail").Text(), "inventory.write")
}

func TestReadOnlyWithholdsTheWriters(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		home := store.Home(t)
		conn, _ := via.start(t, home, "--read-only")
		tools := kit.Tools(t, conn)
		wantNames(t, tools, readers...)
		for _, tool := range tools.Items() {
			tool.Want(t, `{"annotations":{"readOnlyHint":true}}`)
		}
		conn.Call(t, "refund_order", `{"order_id":6}`).Fault(t, invalidParams, "read-only")
		kit.Equal(t, "writes at the store", store.Writes(), 0)
		home.Trail(t).Want(t, `[{"tool":"refund_order","outcome":"error","reason":"read_only"}]`)
	})
}
