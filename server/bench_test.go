package server_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// BenchmarkRead is a call of get_order without the network, for a client of each era.
// The larger answer is as long as a page of a list.
func BenchmarkRead(b *testing.B) {
	file, err := os.ReadFile("../bench/order.json")
	testkit.Check(b, err)
	order := strings.TrimSpace(string(file))
	b.Run("2KB", func(b *testing.B) { benchmarkRead(b, order) })
	b.Run("20KB", func(b *testing.B) { benchmarkRead(b, `{"id":42,"others":[`+strings.Repeat(order+",", 9)+order+`]}`) })
}

func benchmarkRead(b *testing.B, order string) {
	reply := `{"data":` + order + `}`
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(b, err)
	b.Cleanup(func() { testkit.Check(b, shop.Close()) })
	store := http.NewServeMux()
	store.Handle("/", shop)
	store.HandleFunc("/api/admin/orders/42", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	})
	s, err := server.New(b.Context(), server.Config{StoreHandler: store, DataDir: b.TempDir(), Rate: 1e9, Logger: slog.New(slog.DiscardHandler)})
	testkit.Check(b, err)
	b.Cleanup(func() { testkit.Check(b, s.Close()) })

	for revision, meta := range map[string]string{
		"2025-11-25": "",
		"2026-07-28": `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
			`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}`,
	} {
		b.Run(revision, func(b *testing.B) {
			message := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_order","arguments":{"id":42}` + meta + `}}`
			r := httptest.NewRequestWithContext(b.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(message))
			r.Header = http.Header{
				"Authorization": {"Bearer " + shop.Token()}, "Content-Type": {"application/json"},
				"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"get_order"},
			}
			answer := httptest.NewRecorder()
			b.ReportAllocs()
			for b.Loop() {
				answer.Body.Reset()
				clear(answer.Header())
				r.Body = io.NopCloser(strings.NewReader(message))
				s.ServeHTTP(answer, r)
			}
			testkit.Contains(b, answer.Body.String(), `"structuredContent":{"id":42`)
		})
	}
}
