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
		",hash,summary,record,profile,parent_id,undoes\n", ","+largeRefundSummary+",order 6,,,\n")
	home.Trail(t).Want(t, jsonf(`[{"outcome":"held","summary":%q}]`, largeRefundSummary))

	// Only the approval names the customer.
	home.Run(t, "approvals", "list", "--sandbox").Want(t, 0, "SUMMARY", largeRefundSummary+" (", "@example.com)")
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

// The file names another right than the service's, as it could before the route had one.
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

func TestACataloguedRouteHasItsServicesRightsAndEffect(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	home.Tools = "tools"
	kit.WriteFile(t, filepath.Join(home.Dir, home.Tools, "pay_back.yaml"), refundByRoute)
	const warning = "this is the route of the service orders.refund"
	home.Run(t, "validate", home.Tools).Want(t, 0, "warning: "+warning)
	server := home.Serve(t)
	server.AwaitLog(t, warning)

	const arguments = `{"order":6,"amount_minor":500}`
	reader := server.As(makeKey(t, home, "reader", "orders.read", "--allow-tool=pay_back"))
	reader.Call(t, "pay_back", arguments).Fault(t, invalidRequest, "orders.refund")
	kit.Equal(t, "writes without the service's right", store.Writes(), 0)

	refunder := server.As(makeKey(t, home, "refunder", "orders.read,orders.refund"))
	refunder.Call(t, "pay_back", arguments).OK(t).Want(t, refundedOnce)
	server.Trail(t, "tool=pay_back&outcome=ok").Want(t, `[{"summary":"Refund $5.00 of order 6"}]`)
}
