package e2e

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAProgramWithItsOwnStoreAndServices(t *testing.T) {
	t.Parallel()
	stdio := buildOutside(t, "testdata/embedder").Stdio(t)

	t.Run("a service replaces the store's of its name", func(t *testing.T) {
		stdio.Call(t, "product", `{"id":6}`).OK(t).Want(t, `{"source":"the embedder"}`)
	})

	t.Run("the store's panic is logged with its value and stack", func(t *testing.T) {
		stdio.Call(t, "refund", `{"id":6,"amount_minor":500}`).Refused(t, "outcome unknown")
		entry := kit.JSON(stdio.AwaitLog(t, "the store's handler panicked"))
		entry.Want(t, `{"level":"ERROR","path":"/api/admin/orders/6/refund","panic":"the till is jammed"}`)
		kit.Contains(t, entry.Get("stack").Text(), "main.brokenTill.ServeHTTP")
		stdio.Call(t, "product", `{"id":6}`).OK(t)
	})

	stdio.CloseInput()
	stdio.Wait(t).Want(t, 0)
}
