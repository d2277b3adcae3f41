package server_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// start returns a client, with no token, of a new server.
func start(t *testing.T, cfg server.Config) kit.Client {
	t.Helper()
	cfg.DataDir, cfg.Logger = t.TempDir(), slog.New(slog.DiscardHandler)
	srv, err := server.New(t.Context(), cfg)
	kit.Check(t, err)
	web := httptest.NewServer(srv)
	t.Cleanup(func() {
		web.Close()
		kit.Check(t, srv.Close())
	})
	return kit.Client{URL: web.URL}
}

func TestGoToolsGoThroughTheDispatcher(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	store := kit.NewStore(t, kit.StoreConfig{})
	cfg := server.Config{StoreURL: store.URL, GoTools: []service.Tool{{
		Name: "award", Description: "Award points.", Mutating: true, Rights: []string{"orders.write"},
		Call: func(ctx context.Context, _ json.RawMessage) (any, error) {
			calls.Add(1)
			caller, _ := service.CallerFrom(ctx)
			return map[string]string{"by": caller.ID}, nil
		},
	}}}
	admin := start(t, cfg).As(store.Admin.Token)
	admin.Call(t, "award", "").OK(t).Want(t, `{"by":"token"}`)
	admin.Call(t, "award", `{"extra":1}`).Refused(t, "extra")
	admin.As(store.Session(t, "store.operate")).Call(t, "award", "").Fault(t, -32600, "orders.write")
	admin.Trail(t, "tool=award").Want(t, `[{"reason":"missing_right"},{"reason":"invalid_arguments"},{"outcome":"ok"}]`)

	cfg.ReadOnly = true
	reader := start(t, cfg).As(store.Admin.Token)
	reader.Call(t, "award", "").Fault(t, -32602)
	reader.Trail(t, "").Want(t, `[{"tool":"award","reason":"read_only"}]`)
	kit.Equal(t, "calls that ran", calls.Load(), 1)
}

func TestAPanicInAGoToolIsAnError(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	crash := func(context.Context, json.RawMessage) (any, error) { panic("broken") }
	c := start(t, server.Config{StoreURL: store.URL, GoTools: []service.Tool{
		{Name: "reader", Description: "Read.", Call: crash},
		{Name: "writer", Description: "Write.", Call: crash, Mutating: true},
	}}).As(store.Admin.Token)
	c.Call(t, "reader", "").Refused(t)
	c.Call(t, "writer", "").Refused(t, "unknown")
	c.Trail(t, "").Want(t, `[{"tool":"writer","outcome":"unknown"}]`)
	c.Call(t, "get_order", `{"id":1}`).OK(t)
}

// New does not contact the store, so nothing is sent to these addresses.
func TestAStoreInClearIsWarnedOf(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]bool{
		"http://shop.invalid": true, "https://shop.invalid": false, "http://localhost:8080": false, "http://[::1]:8080": false,
	} {
		var log strings.Builder
		srv, err := server.New(t.Context(), server.Config{StoreURL: url, DataDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))})
		kit.Check(t, err)
		kit.Check(t, srv.Close())
		kit.Equal(t, "a warning for "+url, strings.Contains(log.String(), "in clear"), want)
	}
}
