//go:build linux

package operating

import (
	"encoding/pem"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

func TestTheProxyVariablesAreHonoured(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	// Go sends no loopback address to a proxy. This one is not taken for such, and still leads to the test's own store.
	address := strings.Replace(store.URL, "127.0.0.1", "0.0.0.0", 1)
	var proxied atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.RequestURI, address+"/") {
			t.Errorf("the proxy was asked for %s", r.RequestURI)
		}
		proxied.Add(1)
		store.Shop.ServeHTTP(w, r)
	}))
	defer proxy.Close()

	for _, c := range []struct {
		env      []string
		viaProxy bool
	}{
		{[]string{"HTTP_PROXY=" + proxy.URL}, true},
		{[]string{"http_proxy=" + proxy.URL}, true},
		{[]string{"HTTPS_PROXY=" + proxy.URL}, false},
		{[]string{"HTTP_PROXY=" + proxy.URL, "NO_PROXY=0.0.0.0"}, false},
	} {
		home := store.Home(t)
		home.Flags, home.Env = []string{"--store", address}, append(home.Env, c.env...)
		proxied.Store(0)
		direct := store.Requests()
		home.Run(t, home.Args("call", restock, `{"variant_id":1,"adjust":1}`)...).Want(t, 0)
		manage(t, home, "undo", "1").Want(t, 0)
		if c.viaProxy {
			home.Run(t, home.Args("doctor")...).Want(t, 0)
		}
		if direct = store.Requests() - direct; (proxied.Load() > 0) != c.viaProxy || (direct > 0) == c.viaProxy {
			t.Errorf("with %v, the proxy got %d requests and the store %d", c.env, proxied.Load(), direct)
		}
	}
}

func TestACommandTrustsAPrivateCA(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	front := httptest.NewTLSServer(store.Shop)
	defer front.Close()
	home := store.Home(t)
	home.Flags = []string{"--store", front.URL}
	call := home.Args("call", "get_order", `{"id":1}`)
	home.Run(t, call...).Want(t, 1, "certificate")
	file := filepath.Join(home.Dir, "ca.pem")
	kit.WriteFile(t, file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	home.Env = append(home.Env, "SSL_CERT_FILE="+file)
	home.Run(t, call...).Want(t, 0, "GC-000001")
}

// losingWrites reports no connection, as a transport of somebody's own may not.
type losingWrites struct{ next http.RoundTripper }

func (l losingWrites) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		return nil, errors.New("the tunnel broke")
	}
	return l.next.RoundTrip(r)
}

func TestAProgramBringsItsOwnTransport(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	front := httptest.NewTLSServer(store.Shop)
	defer front.Close()
	srv, err := server.New(t.Context(), server.Config{
		StoreURL: front.URL, StoreTransport: losingWrites{front.Client().Transport}, DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler),
	})
	kit.Check(t, err)
	defer srv.Close()
	door := httptest.NewServer(srv)
	defer door.Close()
	client := kit.Client{URL: door.URL, Token: store.Admin.Token}
	client.Call(t, "get_order", `{"id":1}`).OK(t).Want(t, `{"number":"GC-000001"}`)
	client.Call(t, restock, `{"variant_id":1,"adjust":1}`).Refused(t, "outcome unknown")
}
