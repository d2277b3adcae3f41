package e2e

// Where a person meets the effect that a service declares.

import (
	"path/filepath"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const largeRefundSummary = "Refund $150.00 of GC-000006"

func TestListingsShowTheSummary(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	home.Tools = budgetedTools(t)
	home.Run(t, home.Args("call", "refund_order", `{"order_id":6,"amount_minor":15000}`)...).Want(t, 1, "held")

	home.Run(t, "audit", "list", "--sandbox").Want(t, 0, "SUMMARY", largeRefundSummary)
	home.Run(t, "audit", "export", "--sandbox", "--format=csv").Want(t, 0,
		",hash,summary,record,profile,parent_id,undoes\n", ","+largeRefundSummary+",order 6,default,,\n")
	home.Trail(t).Want(t, jsonf(`[{"outcome":"held","summary":%q}]`, largeRefundSummary))

	// Only the approval names the customer.
	home.Run(t, "approvals", "list", "--sandbox").Want(t, 0, "SUMMARY", largeRefundSummary, "@example.com")
	approvals := kit.JSON(home.Run(t, "approvals", "list", "--sandbox", "--json").Stdout)
	kit.Contains(t, approvals.Get("approvals.0.summary").Text(), largeRefundSummary)
}

func TestServicesShowsTheEffect(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Run(t, "services", "orders.refund").Want(t, 0,
		"\nEffect\n",
		"the order with the id request.id",
		"orders.get as",
		"Refund {money request.amount_minor} of {record}",
		"measure refunded",
		"cannot be taken again",
	)
	listed := kit.JSON(home.Run(t, "services", "orders.refund", "--json").Stdout)
	listed.Get("services").Want(t, `[{"name":"orders.refund","effect":{
		"record":"order",
		"reads":[{"service":"orders.get"}],
		"measures":{"messages":"1"},
		"inverse":null
	}}]`)
	kit.JSON(home.Run(t, "services", "orders.get", "--json").Stdout).Get("services").Want(t, `[{"effect":null}]`)
}

const refundByRoute = `name: pay_back
description: Refund an order.
service: {route: "POST /api/admin/orders/{order}/refund"}
rights: [orders.read]
mutating: true
arguments:
  type: object
  required: [order, amount_minor]
  properties: {order: {type: integer}, amount_minor: {type: integer}}
`

func TestARouteBindingCannotGoRoundAService(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.WriteFile(t, filepath.Join(home.Dir, "tools", "pay_back.yaml"), refundByRoute)
	home.Run(t, "validate", "tools").Want(t, 1, `write "service: orders.refund"`)
}
