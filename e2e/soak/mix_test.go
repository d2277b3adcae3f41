//go:build linux

package soak

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/e2e/internal/chatapp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	profile = `kind: profile
name: steady
description: Does a little of everything.
tools: [get_order, list_orders, update_stock, restock, undo_change, my_limits]
mask: [email, phone]
limits: [{measure: changes, max: 10000000, per: 24h}]
`
	restock = `name: restock
description: Add stock.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [units]
  properties:
    units: {type: integer, description: How many to add.}
input: {id: "1", adjust: args.units}
approval: {when: args.units > 10}
budgets: [{name: restocks, amount: 1, max: 10000000, per: 24h}]
`
)

// A mix is an agent with a key, a chat app with a grant, and the shop's owner.
type mix struct {
	agent, owner kit.Client
	app          *chatapp.App
}

func newHome(t *testing.T, store *kit.Store) *kit.Home {
	t.Helper()
	home := store.Home(t)
	home.Tools = filepath.Join(home.Dir, "tools.d")
	home.Flags = append(home.Flags, "--data", home.Data)
	for name, text := range map[string]string{"include": "kind: include\nfrom: builtin\n", "steady": profile, "restock": restock} {
		kit.WriteFile(t, filepath.Join(home.Tools, name+".yaml"), text)
	}
	return home
}

func newMix(t *testing.T, store *kit.Store, home *kit.Home, server *kit.Server) *mix {
	t.Helper()
	key := home.Run(t, slices.Concat([]string{"keys", "create", "--name", "agent", "--profile", "steady", "--tools", home.Tools}, home.Flags)...)
	key.Want(t, 0)
	owner := server.As(store.SignIn(t, "owner"))
	return &mix{server.As(strings.TrimSpace(key.Stdout)), owner, chatapp.Connect(t, owner, "steady")}
}

var heldAs = regexp.MustCompile(`held for approval (\d+)`)

// round makes the same 15 requests each time, and wants each to do its work.
func (m *mix) round(t *testing.T, n int) {
	t.Helper()
	kit.Check(t, m.app.Refresh(t.Context(), http.DefaultClient, m.agent.URL))
	app := m.agent.As(m.app.AccessToken())
	for _, reader := range []kit.Client{m.agent, app} {
		reader.Call(t, "get_order", jsonf(`{"id":%d}`, 1+n%10)).OK(t)
		reader.Call(t, "list_orders", `{}`).OK(t)
		reader.Call(t, "my_limits", `{}`).OK(t)
	}
	for range 2 {
		m.agent.Call(t, "restock", jsonf(`{"units":1,"idempotency_key":"write-%d"}`, n)).OK(t)
	}
	app.Call(t, "restock", `{"units":-1}`).OK(t)

	plan := m.agent.Call(t, "update_stock", `{"lines":[{"sku":"MUG-001","adjust":2},{"sku":"MARK-001","adjust":2}]}`).OK(t)
	m.agent.Call(t, "undo_change", jsonf(`{"row":%s}`, plan.Get("row"))).OK(t).Want(t, `{"conflicts":[]}`)

	large := jsonf(`{"units":11,"idempotency_key":"large-%d"}`, n)
	held := m.agent.Call(t, "restock", large)
	approval := heldAs.FindStringSubmatch(string(held.JSON))
	if approval == nil {
		t.Fatalf("the call was not held: %s", held.JSON)
	}
	m.owner.Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+approval[1]+"/approve", `{}`, "Content-Type: application/json").Want(t, http.StatusOK)
	m.agent.Call(t, "restock", large).OK(t)
}

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }
