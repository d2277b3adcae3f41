// Package e2e tests the built mcpctl from outside, as its users meet it.
// docs/sandbox.md lists the orders and products that the tests rely on.
package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

// The tools of GoCommerce's own MCP module.
var (
	readers = []string{
		"store_info", "store_health", "list_products", "get_product", "list_low_stock_variants",
		"list_orders", "get_order", "list_customers", "sales_report",
	}
	writers = []string{
		"update_variant_inventory", "mark_order_paid", "cancel_order", "create_fulfillment", "mark_order_delivered",
		"create_product", "update_product", "set_variant_price", "create_discount", "refund_order",
	}
	allTools = slices.Concat(readers, writers)
)

// The JSON-RPC error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
)

var (
	ping      = kit.Request(1, "ping", "")
	listTools = kit.Request(1, "tools/list", "")
)

// serve starts a fresh store and a server in front of it.
func serve(t *testing.T, cfg kit.StoreConfig, flags ...string) (*kit.Store, *kit.Server) {
	t.Helper()
	store := kit.NewStore(t, cfg)
	return store, store.Home(t).Serve(t, flags...)
}

// A transport names a way to reach the server.
type transport string

const (
	overHTTP  transport = "http"
	overStdio transport = "stdio"
)

func eachTransport(t *testing.T, test func(*testing.T, transport)) {
	t.Helper()
	for _, via := range []transport{overHTTP, overStdio} {
		t.Run(string(via), func(t *testing.T) {
			t.Parallel()
			test(t, via)
		})
	}
}

func (via transport) start(t *testing.T, home *kit.Home, flags ...string) (kit.Conn, *kit.Process) {
	t.Helper()
	if via == overStdio {
		s := home.Stdio(t, flags...)
		return s, s.Process
	}
	s := home.Serve(t, flags...)
	return s, s.Process
}

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func order(t *testing.T, admin kit.Client, id int) kit.JSON {
	t.Helper()
	return admin.Data(t, fmt.Sprintf("/api/admin/orders/%d", id))
}

// variant returns the only variant of one of the first four products.
func variant(t *testing.T, admin kit.Client, id int) kit.JSON {
	t.Helper()
	return admin.Data(t, fmt.Sprintf("/api/admin/products/%d", id)).Get("variants.0")
}

func wantNames(t *testing.T, tools kit.JSON, want ...string) {
	t.Helper()
	sorted := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }
	kit.Equal(t, "tools", sorted(tools.Column("name")), sorted(want))
}

// copyTools gives home its own folder of the built-in tools.
func copyTools(t *testing.T, home *kit.Home) {
	t.Helper()
	home.Tools = "my tools"
	kit.Check(t, os.CopyFS(filepath.Join(home.Dir, home.Tools), gocommercemcp.Tools()))
}

func addTool(t *testing.T, home *kit.Home, file, text string) {
	t.Helper()
	kit.Check(t, os.WriteFile(filepath.Join(home.Dir, home.Tools, file), []byte(text), 0o600))
}
