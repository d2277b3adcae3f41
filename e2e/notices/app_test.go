package notices

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type storeKey struct{}

func storeFrom(ctx context.Context) (string, bool) {
	id, ok := ctx.Value(storeKey{}).(string)
	return id, ok
}

func withStore(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, storeKey{}, id)
}

func TestAnAppTellsEachStoreOnlyOfItsOwnHolds(t *testing.T) {
	t.Parallel()
	database, err := sql.Open("pgx", pgtest.NewDatabase(t))
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, database.Close()) })
	for _, m := range server.Migrations() {
		_, err := database.ExecContext(t.Context(), m.SQL)
		kit.Check(t, err)
	}
	shop, sent := kit.NewStore(t, kit.StoreConfig{MCPModule: true}), make(chan string, 10)
	engine := &server.Engine{
		DB: database, StoreFrom: storeFrom, WithStore: withStore,
		Caller: func(*http.Request) (service.Caller, bool) { return service.Caller{}, false },
		Mail: func(ctx context.Context, to, _, text string) error {
			id, _ := storeFrom(ctx)
			sent <- "by " + id + " to " + to + ": " + text
			return nil
		},
	}
	srv, err := server.New(t.Context(), server.Config{
		Engine: engine, StoreHandler: shop.Shop, Profile: "support", PublicURL: "https://shop.example", Logger: slog.New(slog.DiscardHandler),
	})
	kit.Check(t, err)
	owners, token := map[string]kit.Client{}, shop.SignIn(t, "owner")
	for _, id := range []string{"store_a", "store_b"} {
		app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			srv.ServeHTTP(w, r.WithContext(withStore(r.Context(), id)))
		}))
		t.Cleanup(app.Close)
		owners[id] = kit.Client{URL: app.URL, Token: token}
		act(t, owners[id], "notices/choose", `{"events":["held"]}`)
	}
	id := approvalIn(t, string(owners["store_b"].Call(t, "refund_order", refund(15000)).JSON))
	kit.Contains(t, kit.Await(t, "the email", sent), "by store_b to owner@example.com", "?store=store_b#approvals/"+id)
	kit.Check(t, srv.Close())
	kit.Equal(t, "further emails", len(sent), 0)
}
