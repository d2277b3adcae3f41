package e2e

import (
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestLooseArgumentsAreUnderstood(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	for _, c := range []struct {
		name, tool      string
		arguments, want kit.JSON
	}{
		{"a number as text", "get_order", `{"id":"12"}`, `{"id":12}`},
		{"null is absent", "list_orders", `{"status":null,"limit":null}`, `{"total":500,"next_offset":20}`},
		{"no arguments", "list_orders", ``, `{"total":500,"next_offset":20}`},
		{"null arguments", "list_orders", `null`, `{"total":500,"next_offset":20}`},
		{"a huge limit", "list_orders", `{"limit":100000}`, `{"total":500,"next_offset":200}`},
		{"a limit of 0", "list_orders", `{"limit":0}`, `{"total":500,"next_offset":20}`},
		{"no order matches", "list_orders", `{"query":"zzzz"}`, `{"total":0,"orders":[],"next_offset":null}`},
		{"no product matches", "list_products", `{"query":"zzzz"}`, `{"total":0,"products":[]}`},
		{"no customer matches", "list_customers", `{"query":"zzzz"}`, `{"total":0,"customers":[]}`},
		{"past the end", "list_low_stock_variants", `{"offset":5000}`, `{"variants":[]}`},
	} {
		t.Run(c.name, func(t *testing.T) { server.Call(t, c.tool, c.arguments).OK(t).Want(t, c.want) })
	}
	t.Run("a list as text", func(t *testing.T) {
		made := server.Call(t, "create_product", `{"title":"12345","tags":"[\"a\",\"b\"]","price_minor":"900"}`).OK(t)
		store.Admin.Data(t, "/api/admin/products/"+made.Get("id").Text()).
			Want(t, `{"title":"12345","tags":["a","b"],"variants":[{"price":{"amount_minor":900}}]}`)
	})
	t.Run("0 is kept", func(t *testing.T) {
		low := func(arguments kit.JSON) []string {
			return server.Call(t, "list_low_stock_variants", arguments).OK(t).Get("variants").Column("sku")
		}
		kit.Equal(t, "3 in stock is low by default", slices.Contains(low(`{"limit":200}`), "MARK-001"), true)
		kit.Equal(t, "3 in stock is low at 0", slices.Contains(low(`{"limit":200,"threshold":0}`), "MARK-001"), false)
		server.Call(t, "update_variant_inventory", `{"variant_id":3,"set":0}`).OK(t)
		variant(t, store.Admin, 3).Want(t, `{"stock_on_hand":0}`)
	})
}

func TestBadArgumentsNeverReachTheStore(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	refusedWrites := 0
	for _, c := range []struct {
		tool      string
		arguments kit.JSON
		says      string
	}{
		{"get_order", `{"id":"10x"}`, `no order has the number "10x"`},
		{"get_order", `{"id":1,"number":"GC-000001"}`, "not both"},
		{"refund_order", `{"order_id":6,"amount_minor":"10x"}`, "amount_minor"},
		{"get_order", `{"id":"1.5"}`, " id"},
		{"get_order", `{"id":""}`, " id"},
		{"get_order", `{"id":null}`, " id"},
		{"get_order", `{"id":1,"toolCallId":"c1"}`, "toolCallId"},
		{"list_orders", `{"status":"lost"}`, "confirmed"},
		{"refund_order", `{"order_id":6,"amount":500}`, "amount_minor"},
		{"refund_order", `{"order_id":6,"amount_minor":0}`, "amount_minor"},
		{"refund_order", `{"order_id":6,"amount_minor":-1}`, "amount_minor"},
		{"refund_order", `{"order_id":6,"amount_minor":null}`, "amount_minor"},
		{"refund_order", `{"order_id":6,"amount_minor":""}`, "amount_minor"},
		{"refund_order", `[6]`, "object"},
		{"create_fulfillment", `{"order_id":3,"lines":null}`, "lines"},
		{"create_fulfillment", `{"order_id":3,"lines":[]}`, "lines"},
		{"create_fulfillment", `{"order_id":3,"line":[{"order_line_id":4,"quantity":1}]}`, "lines"},
		{"set_variant_price", `{"variant_id":1,"price_minor":19.99}`, "minor units"},
		{"create_product", `{"title":"No price"}`, "price_minor"},
		{"create_product", `{"title":"Odd tags","price_minor":1,"tags":"[{}]"}`, "tags"},
		{"create_discount", `{"value_bp":1000}`, "code"},
		{"update_variant_inventory", `{"variant_id":1}`, "adjust"},
		{"update_variant_inventory", `{"variant_id":1,"adjust":1,"set":1}`, "adjust"},
	} {
		t.Run(c.tool+string(c.arguments), func(t *testing.T) { server.Call(t, c.tool, c.arguments).Refused(t, c.says) })
		if slices.Contains(writers, c.tool) {
			refusedWrites++
		}
	}
	kit.Equal(t, "writes at the store", store.Writes(), 0)
	kit.Equal(t, "refusals on the trail", len(server.Trail(t, "outcome=error").Items()), refusedWrites)
}

func TestAClientsOwnKeyCanBeIgnored(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		conn, _ := via.start(t, kit.NewStore(t, kit.StoreConfig{}).Home(t), "--ignore-argument", "toolCallId")
		conn.Call(t, "get_order", `{"id":1,"toolCallId":"c1"}`).OK(t).Want(t, `{"id":1}`)
		conn.Call(t, "get_order", `{"id":1,"another":"c1"}`).Refused(t, "another")
	})
}
