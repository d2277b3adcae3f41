// Command shop is a GoCommerce store with the mcp module. It needs Go 1.27.
//
//	export DATABASE_URL=postgres://shop@localhost/shop GOCOMMERCE_ADMIN_TOKEN=...
//	go get github.com/itswadesh/gocommerce@e235edd6c864ead5a283bce75e673b5be42ae5ea
//	go mod tidy
//	go run .           # the store, with MCP at /api/admin/x/mcp
//	go run . -stdio    # MCP on standard input and output, for a desktop client
package main

import (
	"flag"
	"log"
	"os"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	stdio := flag.Bool("stdio", false, "serve MCP on standard input and output instead")
	readOnly := flag.Bool("read-only", false, "withhold the tools that change the store")
	tools := flag.String("tools", "", "a folder of tool files, in place of the built-in tools")
	flag.Parse()

	agents := mcp.New(mcp.Config{ServerName: "example-store", ReadOnly: *readOnly, ToolsDir: *tools})
	app, err := gocommerce.New(gocommerce.Config{
		DBURL:       os.Getenv("DATABASE_URL"),
		Addr:        *addr,
		AdminTokens: []string{os.Getenv("GOCOMMERCE_ADMIN_TOKEN")},
	}, agents)
	if err != nil {
		return err
	}
	defer app.Close()

	if *stdio {
		return mcp.ServeStdio(app, agents)
	}
	return app.ListenAndServe()
}
