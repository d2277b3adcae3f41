package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestRoutesDeclareRightsAndAreDocumented(t *testing.T) {
	m := mcp.New(mcp.Config{})
	in := start(t, gocommerce.Config{}, m)
	needs := map[string]string{}
	for _, r := range in.app.Routes() {
		needs[r.Method+" "+r.Path] = fmt.Sprint(r.Rights)
		if testkit.JSON(m.OpenAPI()).Get("paths."+r.Path+"."+strings.ToLower(r.Method)+".summary") == "" {
			t.Errorf("%s %s is not in the fragment", r.Method, r.Path)
		}
		if r.Admin && (len(r.Rights) == 0 || !slices.Contains(in.app.Rights(), r.Rights[0])) {
			t.Errorf("%s needs %v, which is not a right of the module", r.Path, r.Rights)
		}
	}
	testkit.Encode(t, needs).Want(t, `{"POST /api/admin/x/mcp":"[agent.dispatch]","GET /api/admin/x/mcp/audit":"[agent.read]","POST /x/mcp":"[]"}`)
}

func TestBothDoorsCheckTheCaller(t *testing.T) {
	in := startWith(t, mcp.Config{})
	for _, route := range []string{adminRoute, publicRoute} {
		send(t, in.As(""), route, listTools).Want(t, http.StatusUnauthorized)
		send(t, in.As("unknown"), route, listTools).Want(t, http.StatusUnauthorized)
		send(t, in.operator(t, firstStore, "store.operate"), route, listTools).Want(t, http.StatusForbidden, "agent.dispatch")
		reader := in.operator(t, firstStore, "agent.dispatch", "orders.read")
		call(t, reader, route, "get_order", `{"id":2}`).OK(t).Want(t, `{"id":2}`)
		call(t, reader, route, "cancel_order", `{"order_id":2}`).Fault(t, -32600, "orders.write")
		reader.Do(t, http.MethodGet, testkit.AuditPath, "").Want(t, http.StatusForbidden, "agent.read")
	}
}

func TestAgentActivityScreen(t *testing.T) {
	in := startWith(t, mcp.Config{})
	owner := in.operator(t, firstStore, "agent.dispatch", "agent.read", "orders.read", "orders.write")
	hints := map[string]testkit.JSON{}
	for _, tool := range send(t, owner, adminRoute, listTools, "Origin: "+in.URL).Body.Get("result.tools").Items() {
		hints[tool.Get("name").Text()] = tool.Get("annotations.readOnlyHint")
	}
	testkit.Equal(t, "a reader's hint", hints["get_order"], "true")
	testkit.Equal(t, "a writer's hint", hints["cancel_order"], "false")

	call(t, owner, adminRoute, "mark_order_paid", `{"order_id":2}`).OK(t)
	call(t, owner, adminRoute, "mark_order_delivered", `{"order_id":3}`).Refused(t, "conflict")
	page := owner.Do(t, http.MethodGet, testkit.AuditPath+"?limit=25&page=1", "").Body
	page.Want(t, `{"meta":{"total":2,"limit":25,"page":1,"total_pages":1},"data":[
		{"tool":"mark_order_delivered","outcome":"error","arguments":{"order_id":3}},{"tool":"mark_order_paid","outcome":"ok"}]}`)
	testkit.Contains(t, page.Get("data.0.detail").Text(), "conflict")
}

// upstream has the migrations of GoCommerce's own module, and nothing else.
type upstream struct{}

func (upstream) Name() string                   { return "mcp" }
func (upstream) Register(*gocommerce.App) error { return nil }
func (upstream) Migrations() []gocommerce.Migration {
	return []gocommerce.Migration{
		{ID: "0001_audit", SQL: `CREATE TABLE mcp_audit (id bigserial PRIMARY KEY, tool text NOT NULL, arguments jsonb NOT NULL DEFAULT '{}',
			outcome text NOT NULL, detail text, called_at timestamptz NOT NULL DEFAULT now())`},
		gocommerce.ScopeMigration("0002_store_scope", "mcp_audit"),
	}
}

func TestSwitchingKeepsTheRowsBothWays(t *testing.T) {
	cfg := gocommerce.Config{DBURL: pgtest.NewDatabase(t)}
	runUpstream := func(tool string) {
		_, err := start(t, cfg, upstream{}).app.DB().ExecContext(gocommerce.WithStore(t.Context(), firstStore),
			`INSERT INTO mcp_audit (tool, arguments, outcome, detail) VALUES ($1, '{"order_id":9}', 'error', 'no')`, tool)
		testkit.Check(t, err)
	}
	runUpstream("before")
	in := start(t, cfg, mcp.New(mcp.Config{}))
	call(t, in.Client, adminRoute, "mark_order_paid", `{"order_id":2}`).OK(t)
	runUpstream("after")
	in.Trail(t, "").Want(t, `[{"id":3,"tool":"after"},{"id":2,"tool":"mark_order_paid","caller":"token"},
		{"id":1,"tool":"before","arguments":{"order_id":9},"outcome":"error","detail":"no"}]`)
}

func TestStoresStayApart(t *testing.T) {
	in := start(t, gocommerce.Config{DBURL: twoStores(t), DefaultStore: firstStore}, mcp.New(mcp.Config{}))
	// The query does not reach an inner call, which would go to the default store.
	call(t, in.Client, adminRoute+"?store="+secondStore, "cancel_order", `{"order_id":2}`).OK(t)
	call(t, in.Client, publicRoute, "cancel_order", `{"order_id":454}`, "X-Store: "+secondStore).OK(t)

	rights := []string{"agent.dispatch", "agent.read", "orders.read"}
	first, second := in.key(t, rights...), in.operator(t, secondStore, rights...)
	for _, route := range []string{adminRoute, publicRoute} {
		call(t, first, route, "get_order", `{"id":2}`).OK(t).Want(t, `{"status":"confirmed"}`)
		call(t, second, route, "get_order", `{"id":2}`).OK(t).Want(t, `{"status":"cancelled"}`)
		send(t, first, route, listTools, "X-Store: "+secondStore).Want(t, http.StatusForbidden)
		send(t, second, route, listTools, "X-Store: "+firstStore).Want(t, http.StatusUnauthorized)
	}
	first.Trail(t, "").Want(t, `[]`)
	second.Trail(t, "").Want(t, `[{"arguments":{"order_id":454}},{"arguments":{"order_id":2}}]`)

	// Reads are written in the background, and at the latest when the app stops.
	testkit.Check(t, in.app.Close())
	for store, want := range map[string]int{firstStore: 2, secondStore: 4} {
		testkit.Equal(t, "rows that row security shows "+store, countRows(t, in.app.Config().DBURL, store, "true"), want)
	}
}

func countRows(t *testing.T, database, store, where string) (n int) {
	t.Helper()
	db := start(t, gocommerce.Config{DBURL: database}).app.DB()
	testkit.Check(t, db.QueryRowContext(gocommerce.WithStore(t.Context(), store), "SELECT count(*) FROM mcp_audit WHERE "+where).Scan(&n))
	return n
}

func TestChangesAreLabelled(t *testing.T) {
	in := startWith(t, mcp.Config{})
	rights := []string{"agent.dispatch", "inventory.write"}
	user := in.operator(t, firstStore, rights...)
	for _, c := range []testkit.Client{in.Client, user, in.key(t, rights...)} {
		for _, route := range []string{adminRoute, publicRoute} {
			call(t, c, route, "update_variant_inventory", `{"variant_id":1,"adjust":1}`).OK(t)
		}
	}
	id := user.Data(t, "/api/admin/me").Get("superuser.id").Text()
	key := in.Trail(t, "").Get("0.caller").Text()
	testkit.Contains(t, key, "storekey:")
	testkit.Equal(t, "labels", strings.Join(standin.For(in.app).WriteLabels(), " "),
		fmt.Sprintf("mcp:token mcp:token mcp:user:%[1]s mcp:user:%[1]s mcp:%[2]s mcp:%[2]s", id, key))
}

func TestTheAdminTokenIsBoundByTheDefaultProfile(t *testing.T) {
	in := startWith(t, mcp.Config{})
	shop := func(order int) testkit.JSON { return in.Data(t, fmt.Sprint("/api/admin/orders/", order)) }
	refunded := func() (sum int) {
		for order := 1; order <= 40; order++ {
			amount, err := strconv.Atoi(shop(order).Get("refunded.amount_minor").Text())
			testkit.Check(t, err)
			sum += amount
		}
		return sum
	}
	before := refunded()
	for order := 1; order <= 40; order++ {
		call(t, in.Client, []string{adminRoute, publicRoute}[order%2], "refund_order", testkit.JSON(fmt.Sprintf(`{"order_id":%d}`, order)))
	}
	if lost := refunded() - before; lost < 750_00 || lost > 1000_00 {
		t.Errorf("%d was refunded, want close to the limit of 100000", lost)
	}
	for tool, arguments := range map[string]testkit.JSON{
		"cancel_order":             `{"order_id":10}`,
		"set_variant_price":        `{"variant_id":1,"price_minor":1}`,
		"create_discount":          `{"code":"FREE","value_bp":10000}`,
		"update_variant_inventory": `{"variant_id":1,"adjust":5001}`,
	} {
		call(t, in.Client, adminRoute, tool, arguments).Refused(t, "held for approval")
	}
}

func TestGoTools(t *testing.T) {
	in := startWith(t, mcp.Config{Tools: []mcp.Tool{
		{Name: "explode", Description: "Panics.", Mutates: true, Call: func(context.Context, json.RawMessage) (any, error) { panic("boom") }},
		{Name: "where", Description: "Shows its context.", Rights: []gocommerce.Right{"orders.read"}, Call: func(ctx context.Context, _ json.RawMessage) (any, error) {
			store, _ := gocommerce.StoreFrom(ctx)
			return map[string]string{"store": store, "label": standin.Label(ctx)}, nil
		}},
	}})
	call(t, in.Client, adminRoute, "explode", `{}`).Refused(t, "panicked")
	in.Trail(t, "").Want(t, `[{"tool":"explode","outcome":"unknown"}]`)
	call(t, in.Client, adminRoute, "where", `{}`).OK(t).Want(t, `{"store":"`+firstStore+`","label":"mcp:token"}`)
	call(t, in.operator(t, firstStore, "agent.dispatch"), adminRoute, "where", `{}`).Fault(t, -32600, "orders.read")
}

func TestOptionsReachTheServer(t *testing.T) {
	file := func(name string, mutating bool) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "name: %s\ndescription: Shows the label.\nservice: label.get\nrights: []\nmutating: %t\n", name, mutating)}
	}
	in := startWith(t, mcp.Config{
		ToolFiles: fstest.MapFS{"a.yaml": file("a", false), "b.yaml": file("b", false), "w.yaml": file("w", true), "more/c.yaml": file("c", false)},
		Toolsets:  []string{"more"}, Disable: []string{"b"}, ReadOnly: true,
		IgnoreArguments: []string{"trace"}, AllowedOrigins: []string{"https://admin.example.com"},
		Services: []service.Service{service.Func(service.Service{Name: "label.get"}, func(ctx context.Context, _ struct{}) (string, error) {
			return standin.Label(ctx), nil
		})},
	})
	send(t, in.Client, adminRoute, listTools, "Origin: https://admin.example.com").Body.Want(t, `{"result":{"tools":[{"name":"a"},{"name":"c"}]}}`)
	send(t, in.Client, adminRoute, listTools, "Origin: https://other.example.com").Want(t, http.StatusForbidden)
	testkit.Contains(t, string(call(t, in.Client, adminRoute, "a", `{"trace":1}`).OK(t)), "mcp:token")
}

func TestMistakesFailStartUp(t *testing.T) {
	used := mcp.New(mcp.Config{})
	cfg := start(t, gocommerce.Config{}, used).app.Config()
	nothing := func(context.Context, json.RawMessage) (any, error) { return 0, nil }
	for want, m := range map[string]*mcp.Module{
		"already belongs": used,
		"get_order":       mcp.New(mcp.Config{Tools: []mcp.Tool{{Name: "get_order", Description: "Again.", Call: nothing}}}),
		"Call":            mcp.New(mcp.Config{Tools: []mcp.Tool{{Name: "idle", Description: "Has no function."}}}),
		"no-such-folder":  mcp.New(mcp.Config{ToolsDir: "no-such-folder"}),
	} {
		_, err := gocommerce.New(cfg, m)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
	testkit.Contains(t, fmt.Sprint(mcp.ServeStdio(nil, mcp.New(mcp.Config{}))), "gocommerce.New")
}
