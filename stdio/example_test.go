package stdio_test

import (
	"context"
	"os"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
	"github.com/gocommerce-mcp/gocommerce-mcp/stdio"
)

func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	ctx := service.WithCaller(context.Background(), service.Caller{ID: "example", AllRights: true})
	shop, err := sandbox.Open(sandbox.Config{})
	check(err)
	defer shop.Close()
	tools, _, err := registry.Load(registry.Options{StoreHandler: shop, AdminToken: shop.Token()})
	check(err)
	trail, err := audit.Open(ctx, audit.Options{}) // in memory; set Dir to keep it
	check(err)
	defer trail.Close()
	d, err := dispatcher.New(ctx, tools, dispatcher.Config{Trail: trail})
	check(err)
	defer d.Close()

	// A real program passes os.Stdin.
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_order","arguments":{"id":99999}}}`)
	check(stdio.Serve(ctx, d, stdio.Config{}, in, os.Stdout))
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"not_found: order 99999 not found"}],"isError":true}}
}
