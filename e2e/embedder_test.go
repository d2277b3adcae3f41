package e2e

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAProgramWithItsOwnStoreAndServices(t *testing.T) {
	t.Parallel()
	stdio := buildOutside(t, "testdata/embedder").Stdio(t)

	t.Run("a service with a store service's name keeps working", func(t *testing.T) {
		warning := kit.JSON(stdio.AwaitLog(t, "the store has a service of this name too"))
		warning.Want(t, `{"level":"WARN"}`)
		kit.Contains(t, string(warning), "orders.get")
		stdio.Call(t, "order", `{"id":6}`).OK(t).Want(t, `{"source":"the embedder"}`)
		// The effect of a store service still reads the store's order.
		stdio.Call(t, "refund", `{"id":6,"amount_minor":15000,"dry_run":true}`).OK(t).Get("summary").Want(t, jsonf("%q", largeRefundSummary))
	})

	t.Run("the store's panic is logged with its value and stack", func(t *testing.T) {
		stdio.Call(t, "refund", `{"id":6,"amount_minor":500}`).Refused(t, "outcome unknown")
		entry := kit.JSON(stdio.AwaitLog(t, "the store's handler panicked"))
		entry.Want(t, `{"level":"ERROR","path":"/api/admin/orders/6/refund","panic":"the till is jammed"}`)
		kit.Contains(t, entry.Get("stack").Text(), "main.brokenTill.ServeHTTP")
		stdio.Call(t, "order", `{"id":6}`).OK(t)
	})

	stdio.CloseInput()
	stdio.Wait(t).Want(t, 0)
}
