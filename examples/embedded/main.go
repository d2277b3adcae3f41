// Command embedded serves a Go service of its own as an MCP tool, on the practice store.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

//go:embed tools.d
var files embed.FS

type parcel struct {
	WeightGrams int64 `json:"weight_grams"`
}

type quote struct {
	PriceMinor int64  `json:"price_minor"`
	Carrier    string `json:"carrier"`
}

func quoteShipping(_ context.Context, p parcel) (quote, error) {
	if p.WeightGrams > 30_000 {
		return quote{}, &service.Error{Code: "too_heavy", Message: "split the parcel; the limit is 30 kg"}
	}
	return quote{PriceMinor: 400 + p.WeightGrams/10, Carrier: "post"}, nil
}

func main() {
	address := flag.String("listen", "127.0.0.1:8081", "the address to listen on")
	data := flag.String("data", "gocommerce-mcp-data", "the folder for the trail")
	flag.Parse()
	if err := run(*address, *data); err != nil {
		log.Fatal(err)
	}
}

func run(address, data string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	shop, err := sandbox.Open(sandbox.Config{})
	if err != nil {
		return err
	}
	defer shop.Close()
	tools, err := fs.Sub(files, "tools.d")
	if err != nil {
		return err
	}
	srv, err := server.New(ctx, server.Config{
		StoreHandler: shop, // for a real store, set StoreURL instead
		Tools:        tools,
		DataDir:      data,
		Services: []service.Service{
			service.Func(service.Service{Name: "shipping.quote", Rights: []string{"orders.read"}}, quoteShipping),
		},
	})
	if err != nil {
		return err
	}
	defer srv.Close()

	l, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("MCP    http://%s/mcp\nToken  %s\n", l.Addr(), shop.Token())
	web := &http.Server{Handler: srv, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.Background())
	}
}
