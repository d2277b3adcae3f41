package audit_test

import (
	"context"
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

	_, err = d.Call(ctx, "refund_order", []byte(`{"order_id": 6, "amount_minor": 500}`))
	check(err)
	for row, err := range trail.Rows(ctx, audit.Filter{}) {
		check(err)
		fmt.Println(row.Caller, row.Outcome, row.Summary)
	}
	_, err = trail.Verify(ctx, "")
	fmt.Println("intact:", err == nil)
	// Output:
	// example ok Refund $5.00 of GC-000006
	// intact: true
}
