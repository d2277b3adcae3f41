package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAKeyThatIsSetButEmptyIsAnError(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	for _, empty := range []string{"", " "} {
		home := store.Home(t)
		home.Env = append(home.Env, "MCPCTL_KEY="+empty)
		home.Run(t, home.Args("call", "refund_order", `{"order_id":6,"amount_minor":100}`)...).Want(t, 2, "MCPCTL_KEY", "empty")
		home.Run(t, home.Args("stdio")...).Want(t, 2, "MCPCTL_KEY", "empty")
	}
	for _, flag := range []string{"--profile", "--data", "--db", "--store-id"} {
		home := store.Home(t)
		home.Run(t, home.Args("call", flag+"=", "store_info")...).Want(t, 2, flag, "empty")
	}
	kit.Equal(t, "writes", store.Writes(), 0)
}

func TestNoCommandSucceedsOnATrailThatTheServerDoesNotUse(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home, data := store.Home(t), t.TempDir()
	run := func(args ...string) kit.Exit { return home.Run(t, slices.Concat(args, home.Flags)...) }
	run("keys", "create", "--name=stray", "--profile=support").Want(t, 0)
	run("keys", "pause", "--all").Want(t, 1, "--data")

	server := home.Serve(t, "--data", data)
	for _, command := range [][]string{{"keys", "pause", "--all"}, {"keys", "revoke", "stray"}, {"approvals", "list"}, {"audit", "list"}} {
		run(command...).Want(t, 1, "--data "+data)
	}
	run("keys", "pause", "--all", "--data", data).Want(t, 0, "paused")
	server.Call(t, "refund_order", `{"order_id":6,"amount_minor":100}`).Refused(t, "paused")
}

func TestAnUndoNamesTheNearestCaller(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	makeKey(t, home, "a9", "catalog.read")
	undo := func(caller string) kit.Exit {
		return home.Run(t, append([]string{"undo", "--caller", caller, "--since", "1h"}, home.Flags...)...)
	}
	undo("a9").Want(t, 1, `did you mean "key:a9"?`)
	undo("key:a8").Want(t, 1, `did you mean "key:a9"?`)
	undo("key:a9").Want(t, 0, "no change")
}

// askingToWait answers 429 to the first request that matches.
func askingToWait(matches func(*http.Request) bool) kit.Middleware {
	var asked atomic.Bool
	return func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !matches(r) || asked.Swap(true) {
				store.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Retry-After", "1")
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = w.Write([]byte(`{"error":{"code":"rate_limited","message":"slow down"}}`))
		})
	}
}

func TestASingleWriteIsSentAgainAfterA429(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{Wrap: askingToWait(func(r *http.Request) bool { return r.Method == http.MethodPost })})
	server.Call(t, "refund_order", `{"order_id":6,"amount_minor":100}`).OK(t)
	order(t, store.Admin, 6).Want(t, `{"refunded":{"amount_minor":100}}`)
	server.Trail(t, "").Want(t, `[{"outcome":"ok"}]`)
}

func TestA429OnTheAdminTokenIsWaitedOut(t *testing.T) {
	t.Parallel()
	var armed atomic.Bool
	store := kit.NewStore(t, kit.StoreConfig{Wrap: askingToWait(func(r *http.Request) bool {
		return armed.Load() && !strings.Contains(r.URL.Path, "/orders")
	})})
	home := store.Home(t)
	agent := home.Serve(t).As(makeKey(t, home, "till", "orders.read,orders.refund"))
	armed.Store(true)
	agent.Call(t, "refund_order", `{"order_id":6,"amount_minor":100}`).OK(t)
}

func TestTheDefaultLimitsHoldInEveryCurrency(t *testing.T) {
	t.Parallel()
	for currency, limit := range map[string]string{"VND": "25,000,000", "NGN": "1,500,000.00", "BHD": "400.000", "SEK": "10,000.00"} {
		t.Run(currency, func(t *testing.T) {
			t.Parallel()
			_, server := serve(t, kit.StoreConfig{Currency: currency})
			answer := server.Call(t, "refund_order", `{"order_id":6,"amount_minor":100,"dry_run":true}`).OK(t)
			answer.Want(t, `{"would":"run"}`)
			kit.Contains(t, string(kit.Tools(t, server)), limit)
		})
	}
}
