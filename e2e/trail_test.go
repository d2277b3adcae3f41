package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestTheAuditRouteFiltersAndPages(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{}, "--profile=unrestricted")
	owner := server.As(store.SignIn(t, "owner"))
	server.Call(t, "mark_order_paid", `{"order_id":1}`).OK(t)
	owner.Call(t, "mark_order_paid", `{"order_id":2}`).OK(t)
	server.Call(t, "cancel_order", `{"order_id":3}`).OK(t)
	owner.Call(t, "cancel_order", `{"order_id":4}`).Refused(t, "conflict: ")
	server.Call(t, "mark_order_delivered", `{"order_id":5}`).OK(t)
	third := url.QueryEscape(server.Trail(t, "").Get("2.called_at").Text())

	for query, orders := range map[string]string{
		"":                             "5 4 3 2 1",
		"limit=2":                      "5 4",
		"limit=2&page=2":               "3 2",
		"limit=2&offset=4":             "1",
		"offset=5":                     "",
		"tool=cancel_order":            "4 3",
		"outcome=error":                "4",
		"caller=token":                 "5 3 1",
		"caller=user:1":                "4 2",
		"tool=cancel_order&outcome=ok": "3",
		"from=" + third:                "5 4 3",
		"to=" + third:                  "2 1",
		"to=2001-01-01":                "",
	} {
		kit.Equal(t, "orders for ?"+query, strings.Join(server.Trail(t, query).Column("arguments.order_id"), " "), orders)
	}
	server.Do(t, http.MethodGet, kit.AuditPath+"?limit=2&page=2", "").Body.
		Want(t, `{"meta":{"total":5,"limit":2,"offset":2,"page":2,"total_pages":3}}`)

	server.Call(t, "get_order", `{"id":1}`).OK(t)
	server.Trail(t, "kind=read").Want(t, `[{"tool":"get_order","outcome":"ok","arguments":{"id":1}}]`)
	kit.Equal(t, "all rows", len(server.Trail(t, "kind=all").Items()), 6)
	kit.Equal(t, "rows by default", len(server.Trail(t, "").Items()), 5)

	for _, query := range []string{"limit=0", "limit=201", "page=0", "offset=-1", "kind=some", "outcome=fine", "from=yesterday"} {
		name, _, _ := strings.Cut(query, "=")
		server.Do(t, http.MethodGet, kit.AuditPath+"?"+query, "").Want(t, http.StatusBadRequest, name)
	}
}

func TestProcessesShareADataFolder(t *testing.T) {
	t.Parallel()
	const each = 10
	home := kit.NewHome(t, "--sandbox")
	server, stdio := home.Serve(t), home.Stdio(t)
	// The two add different amounts, or one would be refused as a repeat of the other.
	add := func(units int) kit.JSON {
		return kit.ToolCall(1, "update_variant_inventory", jsonf(`{"variant_id":3,"adjust":%d}`, units))
	}
	for range each {
		// Sent before the other is answered, so that the two contend.
		stdio.WriteLine(t, add(1))
		server.Send(t, add(2)).OK(t)
		stdio.Receive(t).OK(t)
	}
	variant(t, server.Client, 3).Want(t, jsonf(`{"stock_on_hand":%d}`, 3+(1+2)*each))
	for _, caller := range []string{"token", "stdio"} {
		kit.Equal(t, "rows of "+caller, len(server.Trail(t, "outcome=ok&caller="+caller).Items()), each)
	}
}

func TestATrailBelongsToOneStore(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	old, moved := kit.NewStore(t, kit.StoreConfig{}), kit.NewStore(t, kit.StoreConfig{})
	home := old.Home(t)
	home.Run(t, home.Args("call", "--data", data, "mark_order_paid", `{"order_id":1}`)...).Want(t, 0)

	home = moved.Home(t)
	home.Run(t, home.Args("serve", "--listen=127.0.0.1:0", "--data", data)...).Want(t, 1, old.URL, moved.URL, "--rebind")
	home.Serve(t, "--data", data, "--rebind").Trail(t, "").Want(t, `[{"tool":"mark_order_paid"}]`)
	// Once is enough.
	home.Trail(t, "--data", data).Want(t, `[{"tool":"mark_order_paid"}]`)
}
