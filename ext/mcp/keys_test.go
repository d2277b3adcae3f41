package mcp_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/cli"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// mcpctl runs a command on the first store's trail, and returns its output.
func (in install) mcpctl(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	cfg := cli.Config{Stdout: &out, Stderr: t.Output(), Getenv: func(string) string { return "" }}
	args = append(args, "--store", in.URL, "--store-id", firstStore, "--db", in.app.Config().DBURL)
	testkit.Equal(t, "exit code", cli.Run(t.Context(), cfg, args), 0)
	return strings.TrimSpace(out.String())
}

func TestKeysAndApprovalsAreKeptPerStore(t *testing.T) {
	in := start(t, gocommerce.Config{DBURL: twoStores(t)}, mcp.New(mcp.Config{ToolsDir: "testdata/budgeted"}))
	agent := in.As(in.mcpctl(t, "keys", "create", "--name=support", "--rights=orders.read,orders.refund"))
	own, other := "X-Store: "+firstStore, "X-Store: "+secondStore
	const refund = `{"order_id":6,"amount_minor":15000}`

	send(t, agent, adminRoute, listTools, own).Want(t, http.StatusUnauthorized)
	send(t, agent, "/x/mcp", listTools, other).Want(t, http.StatusUnauthorized)
	call(t, agent, "/x/mcp", "refund_order", refund, own).Refused(t, "held for approval 2")

	rights := []string{"agent.read", "orders.read", "orders.refund"}
	const approve = adminRoute + "/approvals/2/approve"
	in.operator(t, secondStore, rights...).Do(t, http.MethodPost, approve, "", other).Want(t, http.StatusNotFound)
	in.operator(t, firstStore, rights...).Do(t, http.MethodPost, approve, "", own).Want(t, http.StatusOK)
	call(t, agent, "/x/mcp", "refund_order", refund, own).OK(t).Want(t, `{"refunded":{"amount_minor":15000}}`)

	in.Do(t, http.MethodGet, adminRoute+"/limits", "", own).Want(t, http.StatusOK, `"used":"$150.00"`)
	testkit.Equal(t, "the other store's budget is used", strings.Contains(string(in.Do(t, http.MethodGet, adminRoute+"/limits", "", other).Body), `"used":"$150.00"`), false)
	in.As("").Do(t, http.MethodGet, "/x/mcp/console", "", own).Want(t, http.StatusOK, "Agent console")
	testkit.Contains(t, in.mcpctl(t, "audit", "verify"), "ok: 4 write rows")
}
