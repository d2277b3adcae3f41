//go:build linux

package soak

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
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
tools: [get_order, list_orders, update_stock, restock, undo_change, my_limits, query, batch]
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
    variant: {type: integer, default: 1, description: Its id.}
input: {id: args.variant, adjust: args.units}
approval: {when: args.units > 10}
budgets: [{name: restocks, amount: 1, max: 10000000, per: 24h}]
`
)

// A mix is an agent with a key, a chat app with a grant, and the shop's owner.
type mix struct {
	agent, owner kit.Client
	app          *chatapp.App
	room         *room
}

func newHome(t *testing.T, store *kit.Store) *kit.Home {
	t.Helper()
	home := store.Home(t)
	home.Tools = filepath.Join(home.Dir, "tools.d")
	home.Flags = append(home.Flags, "--data", home.Data)
	home.Env = append(home.Env, "TMPDIR="+temporaryFolder(home))
	kit.Check(t, os.Mkdir(temporaryFolder(home), 0o700))
	for name, text := range map[string]string{"include": "kind: include\nfrom: builtin\n", "steady": profile, "restock": restock} {
		kit.WriteFile(t, filepath.Join(home.Tools, name+".yaml"), text)
	}
	return home
}

// temporaryFolder is where the server keeps its copies of the shop.
func temporaryFolder(home *kit.Home) string { return filepath.Join(home.Dir, "tmp") }

func newMix(t *testing.T, store *kit.Store, home *kit.Home, server *kit.Server, room *room) *mix {
	t.Helper()
	key := home.Run(t, slices.Concat([]string{"keys", "create", "--name", "agent", "--profile", "steady", "--tools", home.Tools}, home.Flags)...)
	key.Want(t, 0)
	owner := server.As(store.SignIn(t, "owner"))
	return &mix{server.As(strings.TrimSpace(key.Stdout)), owner, chatapp.Connect(t, owner, "steady"), room}
}

// round makes the same requests each time, and wants each to do its work.
func (m *mix) round(t *testing.T, n int) {
	t.Helper()
	kit.Check(t, m.app.Refresh(t.Context(), http.DefaultClient, m.agent.URL))
	app := m.agent.As(m.app.AccessToken())
	for _, reader := range []kit.Client{m.agent, app} {
		reader.Call(t, "get_order", jsonf(`{"id":%d}`, 1+n%10)).OK(t)
		reader.Call(t, "list_orders", `{}`).OK(t)
		reader.Call(t, "my_limits", `{}`).OK(t)
		// No two rounds ask the same, so that a cache of statements would grow.
		reader.Call(t, "query", jsonf(`{"sql":"select %d, count(*) > 0 from order_lines l join variants v on v.id = l.variant_id"}`, n)).
			OK(t).Want(t, jsonf(`{"rows":[[%d,1]]}`, n))
	}
	for range 2 {
		m.agent.Call(t, "restock", jsonf(`{"units":1,"idempotency_key":"write-%d"}`, n)).OK(t)
	}
	app.Call(t, "restock", `{"units":-1}`).OK(t)

	plan := m.agent.Call(t, "update_stock", `{"lines":[{"sku":"MUG-001","adjust":2},{"sku":"MARK-001","adjust":2}]}`).OK(t)
	m.agent.Call(t, "undo_change", jsonf(`{"row":%s}`, plan.Get("row"))).OK(t).Want(t, `{"conflicts":[]}`)

	large := jsonf(`{"units":11,"idempotency_key":"large-%d"}`, n)
	m.approve(t, m.agent.Call(t, "restock", large), `{}`)
	m.agent.Call(t, "restock", large).OK(t)

	m.batches(t, n)
	m.adjustments(t, n)
}

// batches sends one that runs at once, and one that is held and approved in part. Both are undone.
func (m *mix) batches(t *testing.T, n int) {
	t.Helper()
	selected := m.agent.Call(t, "batch", jsonf(`{"tool":"restock","idempotency_key":"select-%d",
		"select":"select id as variant, 1 as units from variants where id in (5, 6)"}`, n)).OK(t)
	selected.Want(t, `{"changes":2}`)

	// The rows differ each round, since one that was left out stays so when the same batch comes again.
	rows := jsonf(`{"tool":"restock","idempotency_key":"rows-%d",
		"rows":[{"variant":7,"units":%[2]d},{"variant":8,"units":%[2]d},{"variant":9,"units":%[2]d}]}`, n, 11+n)
	m.approve(t, m.agent.Call(t, "batch", rows), `{"leave_out":[2]}`)
	partly := m.agent.Call(t, "batch", rows).OK(t)
	partly.Want(t, `{"changes":2}`)

	m.agent.Call(t, "undo_change", jsonf(`{"row":%s}`, selected.Get("row"))).OK(t).Want(t, `{"conflicts":[]}`)
	// What a person approved takes a person to undo.
	undo := jsonf(`{"row":%s}`, partly.Get("row"))
	m.approve(t, m.agent.Call(t, "undo_change", undo), `{}`)
	m.agent.Call(t, "undo_change", undo).OK(t).Want(t, `{"conflicts":[]}`)
}

// adjustments raises the limit for good and for a while, and now and then puts it back.
func (m *mix) adjustments(t *testing.T, n int) {
	t.Helper()
	const route = "profiles/steady/limits"
	m.post(t, route, jsonf(`{"measure":"changes","max":"%d"}`, 20_000_000+n))
	m.post(t, route, jsonf(`{"measure":"changes","max":"%d","for":"1h"}`, 30_000_000+n))
	if n%2 == 1 {
		m.post(t, route, `{"measure":"changes","reset":true}`)
	}
}

// approve answers a hold once the webhook has been told of it.
func (m *mix) approve(t *testing.T, held kit.Reply, answer kit.JSON) {
	t.Helper()
	approval := kit.ApprovalOf(t, held)
	m.room.await(t, "Approval "+approval+" waits")
	m.post(t, "approvals/"+approval+"/approve", answer)
}

func (m *mix) post(t *testing.T, route string, body kit.JSON) {
	t.Helper()
	m.owner.Do(t, http.MethodPost, "/api/admin/x/mcp/"+route, body, "Content-Type: application/json").Want(t, http.StatusOK)
}

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }
