package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestTLS(t *testing.T) {
	t.Parallel()
	// httptest has a certificate for 127.0.0.1, and a client that trusts it.
	donor := httptest.NewTLSServer(http.NotFoundHandler())
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	kit.Check(t, err)
	home := kit.NewHome(t, "--sandbox")
	addTool(t, home, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	addTool(t, home, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	server := home.Serve(t, "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	kit.Contains(t, server.URL, "https://")
	response, err := donor.Client().Do(server.NewRequest(t, http.MethodPost, "/mcp", listTools))
	kit.Check(t, err)
	kit.ReadResponse(t, response).Want(t, http.StatusOK, "get_order")
	kit.Client{URL: strings.Replace(server.URL, "https", "http", 1)}.Do(t, http.MethodGet, "/health", "").Want(t, http.StatusBadRequest)

	home.Run(t, home.Args("serve", "--listen=127.0.0.1:0", "--tls-cert", "cert.pem")...).Want(t, 2, "tls-key")
	home.Run(t, home.Args("serve", "--listen=127.0.0.1:0", "--tls-cert", "key.pem", "--tls-key", "key.pem")...).Want(t, 1, "TLS certificate")
}

func TestListeningInClearIsWarnedOf(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	for address, want := range map[string]bool{"127.0.0.1:0": false, ":0": true} {
		exit := home.Serve(t, "--listen", address).Stop(t)
		kit.Equal(t, "a warning for "+address, strings.Contains(exit.Stderr, "in clear"), want)
	}
}

func TestAProxysHostAndOriginCanBeAllowed(t *testing.T) {
	t.Parallel()
	const origin = "https://admin.example.com"
	_, server := serve(t, kit.StoreConfig{}, "--allowed-host", "mcp.example.com", "--allowed-origin", origin)
	server.Post(t, ping, "Host: mcp.example.com").Want(t, http.StatusOK)
	server.Post(t, ping, "Host: other.example.com").Want(t, http.StatusForbidden, "--allowed-host")
	server.Post(t, ping, "Origin: https://other.example.com").Want(t, http.StatusForbidden, "--allowed-origin")
	for status, response := range map[int]kit.Response{
		http.StatusOK:        server.Post(t, ping, "Origin: "+origin),
		http.StatusNoContent: server.As("").Do(t, http.MethodOptions, "/mcp", "", "Origin: "+origin),
	} {
		response.Want(t, status)
		kit.Equal(t, "the origin allowed", response.Header.Get("Access-Control-Allow-Origin"), origin)
	}
}

func TestAStoreThatIsDownIsNeverA401(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(http.ResponseWriter){
		"dropped connection": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"gateway error":      func(w http.ResponseWriter) { http.Error(w, "no upstream", http.StatusBadGateway) },
		"a proxy's own 401":  func(w http.ResponseWriter) { http.Error(w, "maintenance", http.StatusUnauthorized) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var up atomic.Bool
			store, server := serve(t, kit.StoreConfig{Wrap: func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if up.Load() {
						next.ServeHTTP(w, r)
					} else {
						fail(w)
					}
				})
			}})
			stdio := store.Home(t).Stdio(t)
			for range 2 {
				up.Store(false)
				server.Post(t, smallRefund).Want(t, http.StatusServiceUnavailable, "store_unavailable")
				stdio.Send(t, smallRefund).Refused(t, "store_")
				up.Store(true)
				server.Send(t, smallRefund).OK(t)
				stdio.Send(t, smallRefund).OK(t)
			}
			kit.Equal(t, "writes at the store", store.Writes(), 4)
		})
	}
}

func TestAMissingTrailIsNotAnEmptyOne(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	// The second round shows that the first has not made one.
	for range 2 {
		home.Run(t, append([]string{"audit", "list", "--data", home.Dir}, home.Flags...)...).Want(t, 1, "there is no trail")
		home.Run(t, "audit", "list", "--sandbox").Want(t, 1, "there is no trail")
		empty := t.TempDir()
		kit.WriteFile(t, filepath.Join(empty, "trail.db"), "")
		home.Run(t, append([]string{"audit", "verify", "--data", empty}, home.Flags...)...).Want(t, 1, "there is no trail", "empty")
	}
}
