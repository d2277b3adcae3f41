package dispatcher_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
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

	for _, arguments := range []string{`{"order_id": 6, "amount_minor": 500}`, `{"order_id": -6}`, `{"order_id": 99999}`} {
		_, err := d.Call(ctx, "refund_order", []byte(arguments))
		if refusal, ok := errors.AsType[*service.Error](err); ok {
			fmt.Println("the store refused:", refusal.Code)
		} else if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok {
			fmt.Println("the server refused:", refusal.Reason)
		} else {
			check(err)
			fmt.Println("refunded")
		}
	}
	// Output:
	// refunded
	// the server refused: invalid_arguments
	// the store refused: not_found
}
