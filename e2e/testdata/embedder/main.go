// Command embedder serves stdio in front of a store in its own process. That
// store panics on a refund, and the program has an orders.get of its own.
package main

import (
	"context"
	"log"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type reference struct {
	ID int64 `json:"id"`
}

type ownProduct struct {
	Source string `json:"source"`
}

func getOwnProduct(context.Context, reference) (ownProduct, error) {
	return ownProduct{Source: "the embedder"}, nil
}

type brokenTill struct{ shop http.Handler }

func (b brokenTill) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/refund") {
		panic("the till is jammed")
	}
	b.shop.ServeHTTP(w, r)
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	shop, err := sandbox.Open(sandbox.Config{})
	if err != nil {
		return err
	}
	defer shop.Close()
	srv, err := server.New(ctx, server.Config{
		StoreHandler: brokenTill{shop},
		AdminToken:   shop.Token(),
		ToolsDir:     "tools.d",
		DataDir:      "data",
		Logger:       slog.New(slog.NewJSONHandler(os.Stderr, nil)),
		Services: []service.Service{
			service.Func(service.Service{Name: "products.get", Rights: []string{"catalog.read"}}, getOwnProduct),
		},
	})
	if err != nil {
		return err
	}
	defer srv.Close()
	return srv.ServeStdio(ctx, os.Stdin, os.Stdout)
}
