package mcp_test

import (
	"net/http"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnAdjustmentBindsOneStore(t *testing.T) {
	in := start(t, gocommerce.Config{DBURL: twoStores(t)}, mcp.New(mcp.Config{}))
	agent := in.As(in.mcpctl(t, "keys", "create", "--name=till", "--profile=support"))
	own, other := "X-Store: "+firstStore, "X-Store: "+secondStore
	const route, refund = adminRoute + "/profiles/support/limits", `{"order_id":6,"amount_minor":15000}`
	const raise = `{"measure":"refunded","by":"record","max":"200","for":"48h"}`
	rights := []string{"agent.read", "orders.read", "orders.refund", "orders.write", "orders.fulfill"}

	in.Do(t, http.MethodPost, route, raise, own).Want(t, http.StatusForbidden, "takes a person")
	agent.Do(t, http.MethodPost, route, raise, own).Want(t, http.StatusUnauthorized)
	in.operator(t, firstStore, "agent.read").Do(t, http.MethodPost, route, raise, own).Want(t, http.StatusForbidden, "lacks the right")
	in.operator(t, secondStore, rights...).Do(t, http.MethodPost, route, raise, other).Want(t, http.StatusOK)
	call(t, agent, "/x/mcp", "refund_order", refund, own).Refused(t, "held for approval")

	owner := in.operator(t, firstStore, rights...)
	owner.Do(t, http.MethodPost, route, `{"measure":"refunded","by":"record","max":"200","preview":true}`, own).Want(t, http.StatusOK, `"changed":1`)
	owner.Do(t, http.MethodPost, route, raise, own).Want(t, http.StatusOK)
	call(t, agent, "/x/mcp", "refund_order", refund, own).OK(t)
	testkit.Contains(t, in.mcpctl(t, "limits", "list", "support"), "$200.00", "$100.00")

	in.Do(t, http.MethodPost, adminRoute+"/agents/key:till/profile", `{"profile":"manager"}`, own).Want(t, http.StatusForbidden, "takes a person")
	in.mcpctl(t, "keys", "set-profile", "till", "analyst")
	renewed := in.As(in.mcpctl(t, "keys", "rotate", "till"))
	send(t, agent, "/x/mcp", listTools, own).Want(t, http.StatusUnauthorized)
	call(t, renewed, "/x/mcp", "refund_order", refund, own).Fault(t, -32602, "the profile analyst does not have it")
}
