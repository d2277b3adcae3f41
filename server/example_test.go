package server_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	shop, err := sandbox.Open(sandbox.Config{})
	check(err)
	defer shop.Close()
	data, err := os.MkdirTemp("", "trail")
	check(err)
	defer os.RemoveAll(data)

	ctx := context.Background()
	srv, err := server.New(ctx, server.Config{
		StoreHandler: shop,
		AdminToken:   shop.Token(),
		DataDir:      data,
		Tools: fstest.MapFS{"currency.yaml": {Data: []byte(`
name: currency
description: The currency that the store sells in.
service: store.settings
rights: []
mutating: false
result: "{currency: data.currency}"
`)}},
	})
	check(err)
	defer srv.Close()

	// srv is also an http.Handler, which serves MCP at /mcp.
	result, err := srv.Call(ctx, "currency", nil)
	check(err)
	fmt.Println(string(result))
	// Output: {"currency":"USD"}
}
