package sandbox_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func fetch(b *testing.B, store *sandbox.Store, path string) {
	req := httptest.NewRequestWithContext(b.Context(), http.MethodGet, "/api/admin/"+path, nil)
	req.Header.Set("Authorization", "Bearer "+store.Token())
	res := httptest.NewRecorder()
	store.ServeHTTP(res, req)
	if res.Code != http.StatusOK {
		b.Fatalf("GET %s: %d %s", path, res.Code, res.Body)
	}
}

// BenchmarkOpen times opening a store, reading one order and closing it.
func BenchmarkOpen(b *testing.B) {
	existing := filepath.Join(b.TempDir(), "shop.db")
	for name, path := range map[string]func(*testing.B) string{
		"memory":        func(*testing.B) string { return "" },
		"existing file": func(*testing.B) string { return existing },
		"new file":      func(b *testing.B) string { return filepath.Join(b.TempDir(), "shop.db") },
	} {
		b.Run(name, func(b *testing.B) {
			once := func() {
				store, err := sandbox.Open(sandbox.Config{Path: path(b)})
				must(b, err)
				fetch(b, store, "orders/1")
				must(b, store.Close())
			}
			once()
			for b.Loop() {
				once()
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	store, err := sandbox.Open(sandbox.Config{})
	must(b, err)
	for _, path := range []string{"orders/1", "orders?limit=20", "products?limit=20", "customers?limit=20", "reports/sales"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				fetch(b, store, path)
			}
		})
	}
	must(b, store.Close())
}
