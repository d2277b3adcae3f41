package console

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const tokyo, kuwait, staticToken = "store_tokyo", "store_kuwait", "static-token-0123456789"

type storeKey struct{}

// newApp serves two shops as one app does, on PostgreSQL. Every request must name its store.
func newApp(t *testing.T) kit.Client {
	t.Helper()
	database, err := sql.Open("pgx", pgtest.NewDatabase(t))
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, database.Close()) })
	for _, m := range server.Migrations() {
		_, err := database.ExecContext(t.Context(), m.SQL)
		kit.Check(t, err)
	}
	shops := map[string]*sandbox.Store{}
	for id, locale := range map[string][2]string{tokyo: {"JPY", "Asia/Tokyo"}, kuwait: {"KWD", "Asia/Kuwait"}} {
		shops[id], err = sandbox.Open(sandbox.Config{StoreID: id, Token: staticToken, MCPModule: true, Currency: locale[0], TimeZone: locale[1]})
		kit.Check(t, err)
		t.Cleanup(func() { kit.Check(t, shops[id].Close()) })
	}
	engine := &server.Engine{
		DB:        database,
		WithStore: func(ctx context.Context, id string) context.Context { return context.WithValue(ctx, storeKey{}, id) },
		StoreFrom: func(ctx context.Context) (string, bool) {
			id, ok := ctx.Value(storeKey{}).(string)
			return id, ok
		},
		Caller: func(*http.Request) (service.Caller, bool) { return service.Caller{}, false },
	}
	adminAPI := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, _ := engine.StoreFrom(r.Context())
		shops[id].ServeHTTP(w, r)
	})
	srv, err := server.New(t.Context(), server.Config{Engine: engine, StoreHandler: adminAPI, AdminToken: staticToken, Logger: slog.New(slog.DiscardHandler)})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, srv.Close()) })
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.URL.Query().Get("store")
		switch r = r.WithContext(engine.WithStore(r.Context(), id)); {
		case shops[id] == nil:
			t.Errorf("%s names no store", r.URL)
		case strings.Contains(r.URL.Path, "/x/mcp"):
			srv.ServeHTTP(w, r)
		default:
			adminAPI(w, r)
		}
	}))
	t.Cleanup(app.Close)
	return kit.Client{URL: app.URL}
}

func TestTwoStoresWithTheirOwnMoneyAndTime(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	b := newTab(t)
	for _, c := range []struct {
		store, zone, amount, limit string
	}{{tokyo, "Asia/Tokyo", "¥40,000", "¥15,000"}, {kuwait, "Asia/Kuwait", "40.000 KWD", "30.000 KWD"}} {
		b.do(chromedp.Navigate(app.URL + pagePath + "?store=" + c.store + "#agents/new"))
		b.signIn("owner")
		b.typeInto("Name", "desk-of-"+strings.TrimPrefix(c.store, "store_"))
		b.typeInto("Analyst", kb.ArrowUp)
		b.press("Make its key")
		b.see("pre", "/x/mcp?store="+c.store)
		pasted := kit.JSON(b.text("pre")).Get("mcpServers.gocommerce")
		kit.Client{URL: pasted.Get("url").Text()}.Do(t, http.MethodPost, "", kit.ToolCall(1, "refund_order", refund(10, 40000)),
			asJSON, "Authorization: "+pasted.Get("headers.Authorization").Text()).Want(t, http.StatusOK, "held for approval")

		b.open("approvals", "Refund "+c.amount, "the limit of "+c.limit)
		b.press("Refund " + c.amount)
		b.press("Approve")
		b.confirm("Approve and run")
		b.press("See what happened")
		b.see("main", "Approved by owner@example.com")
		zone, err := time.LoadLocation(c.zone)
		kit.Check(t, err)
		calledAt, err := time.Parse(time.RFC3339, kit.JSON(evaluate[string](b, `document.querySelector("pre").textContent`)).Get("called_at").Text())
		kit.Check(t, err)
		b.see(".byline", calledAt.In(zone).Format("at 3:04 PM"))

		b.open("overview", "Refunds "+c.amount, "4 in all")
		b.open("limits/counters?of=profile:support:0&q=GC-000010", c.amount+" used")
		b.open("agents", "desk-of-")
		kit.Equal(t, "agents of "+c.store, b.count(".rows > li"), 1)
	}
}
