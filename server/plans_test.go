package server_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

const vendorRise = `{"vendor":"Northfield Supply","percent":10,"idempotency_key":"rise"}`

// embed runs in process, so that a test can use a simulated clock.
func embed(t *testing.T, cfg server.Config, wrap kit.Middleware) *server.Server {
	t.Helper()
	store, err := sandbox.Open(sandbox.Config{})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, store.Close()) })
	cfg.StoreHandler, cfg.AdminToken, cfg.DataDir = store, store.Token(), t.TempDir()
	cfg.Toolsets, cfg.Logger = []string{"all"}, slog.New(slog.DiscardHandler)
	if wrap != nil {
		cfg.StoreHandler = wrap(store)
	}
	srv, err := server.New(t.Context(), cfg)
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, srv.Close()) })
	return srv
}

func mustCall(t *testing.T, srv *server.Server, tool string, arguments kit.JSON) kit.JSON {
	t.Helper()
	result, err := srv.Call(t.Context(), tool, json.RawMessage(arguments))
	kit.Check(t, err)
	return kit.JSON(result)
}

func TestAPlanSlowsDownToTheStoresRate(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const perSecond = 10
		var mu sync.Mutex
		var refused, served, writes int
		inSecond := map[int64]int{}
		srv := embed(t, server.Config{}, func(store http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				if inSecond[time.Now().Unix()]++; inSecond[time.Now().Unix()] > perSecond {
					refused++
					w.Header().Set("Retry-After", "1")
					http.Error(w, `{"error":{"code":"rate_limited","message":"slow down"}}`, http.StatusTooManyRequests)
					return
				}
				if served++; r.Method != http.MethodGet {
					writes++
				}
				store.ServeHTTP(w, r)
			})
		})
		changed := mustCall(t, srv, "reprice", vendorRise).Get("changed")
		kit.Equal(t, "writes", kit.Encode(t, writes), changed)
		if refused == 0 || refused > served/2 {
			t.Errorf("%d requests were refused, and %d served", refused, served)
		}
	})
}

func TestAPlanStopsInTimeAndCarriesOn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var writes atomic.Int64
		srv := embed(t, server.Config{}, kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			time.Sleep(25 * time.Second)
			writes.Add(1)
			store.ServeHTTP(w, r)
		}))
		start := time.Now()
		_, err := srv.Call(t.Context(), "reprice", json.RawMessage(vendorRise))
		partial, ok := errors.AsType[*dispatcher.PartialError](err)
		if !ok {
			t.Fatalf("the plan did not stop: %v", err)
		}
		kit.Contains(t, partial.Message, "45 seconds")
		kit.Equal(t, "simulated time", time.Since(start), 50*time.Second)
		kit.Equal(t, "made", partial.Made, int(writes.Load()))
		for calls := 0; err != nil && calls < partial.Total; calls++ {
			_, err = srv.Call(t.Context(), "reprice", json.RawMessage(vendorRise))
		}
		kit.Check(t, err)
		kit.Equal(t, "writes", int(writes.Load()), partial.Total)

		// A person's undo is not bound to one call's time.
		report, err := srv.Undo(t.Context(), dispatcher.UndoRequest{Row: partial.Row})
		kit.Check(t, err)
		kit.Equal(t, "undone", len(report.Undone), partial.Total)
		kit.Equal(t, "complete", report.Complete(), true)
		kit.Equal(t, "writes", int(writes.Load()), 2*partial.Total)
	})
}

func TestABeforeImageLastsAsLongAsKeepUndoSays(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		srv := embed(t, server.Config{Profile: "unrestricted", KeepUndo: 2 * time.Minute}, nil)
		mustCall(t, srv, "set_variant_price", `{"variant_id":3,"price_minor":1}`)
		mustCall(t, srv, "reprice", `{"skus":["MUG-001"],"percent":10}`)
		time.Sleep(2 * time.Minute)
		mustCall(t, srv, "set_variant_price", `{"variant_id":1,"price_minor":1}`)
		time.Sleep(time.Minute)

		// Row 2 is the plan's call, and row 3 its effect.
		for row, want := range map[int64]string{1: "no longer kept", 2: "no longer kept", 4: `"permanent":[]`} {
			report, err := srv.Undo(t.Context(), dispatcher.UndoRequest{Row: row})
			kit.Check(t, err)
			kit.Contains(t, string(kit.Encode(t, report)), want)
		}
		mustCall(t, srv, "get_product", `{"id":1}`).Want(t, `{"variants":[{"price":{"amount_minor":4000}}]}`)
		mustCall(t, srv, "get_product", `{"id":3}`).Want(t, `{"variants":[{"price":{"amount_minor":1}}]}`)
	})
}
