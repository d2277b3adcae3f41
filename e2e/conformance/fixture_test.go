package conformance

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// serveFixtures serves a watched copy of testdata/tools.d, and returns an MCP
// endpoint that needs no token.
func serveFixtures(t *testing.T) string {
	t.Helper()
	tools := t.TempDir()
	kit.Check(t, os.CopyFS(tools, os.DirFS("testdata/tools.d")))
	home := kit.NewStore(t, kit.StoreConfig{Wrap: addsFiles(t, tools)}).Home(t)
	home.Tools = tools
	return withToken(t, home.Serve(t).Client) + "/mcp"
}

// addedFiles are what the routes behind test_trigger_tool_change and
// test_trigger_prompt_change write, after the name.
var addedFiles = map[string]string{
	"tools":   "service: store.diagnostics\nrights: [store.operate]\nmutating: false\n",
	"prompts": "kind: prompt\ntext: Say hello.\n",
}

// addsFiles gives the store those routes, so that each notification comes from a real reload.
func addsFiles(t *testing.T, dir string) kit.Middleware {
	var added atomic.Int64
	return func(store http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", store)
		mux.HandleFunc("POST /api/admin/x/fixtures/{list}", func(w http.ResponseWriter, r *http.Request) {
			name := fmt.Sprintf("test_added_%d", added.Add(1))
			text := "name: " + name + "\ndescription: Added while serving.\n" + addedFiles[r.PathValue("list")]
			if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte(text), 0o600); err != nil {
				t.Error(err)
			}
			w.WriteHeader(http.StatusNoContent)
		})
		return mux
	}
}

// withToken starts a proxy that adds the token, since the suite cannot send one.
func withToken(t *testing.T, server kit.Client) string {
	t.Helper()
	target, err := url.Parse(server.URL)
	kit.Check(t, err)
	handler := kit.Proxy(func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		// The server's own check of Host is under test.
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+server.Token)
	})
	// The suite hangs up on every stream, which is no fault.
	handler.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(handler)
	t.Cleanup(proxy.Close)
	return proxy.URL
}
