package server_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

const staticToken, ours, theirs = "static-token-0123456789", "store_ours", "store_theirs"

// An install is two sandboxes behind the engine's order of choosing a store.
type install struct {
	shops map[string]*sandbox.Store
	// homes holds the store of each key and session.
	homes        map[string]string
	defaultStore string
}

func newInstall(t *testing.T, defaultStore string) *install {
	t.Helper()
	in := &install{map[string]*sandbox.Store{}, map[string]string{}, defaultStore}
	for _, id := range []string{ours, theirs} {
		shop, err := sandbox.Open(sandbox.Config{StoreID: id, Token: staticToken, MCPModule: true})
		kit.Check(t, err)
		t.Cleanup(func() { kit.Check(t, shop.Close()) })
		in.shops[id] = shop
	}
	return in
}

// credentials returns a key and a session that may do all that the tests try.
func (in *install) credentials(t *testing.T, id string) (tokens []string) {
	t.Helper()
	for _, issue := range []func(...string) (string, error){in.shops[id].NewKey, in.shops[id].NewSession} {
		token, err := issue("agent.dispatch", "agent.read", "catalog.write")
		kit.Check(t, err)
		in.homes[token], tokens = id, append(tokens, token)
	}
	return tokens
}

func (in *install) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"error":{"code":%q,"message":"refused"}}`, code)
	}
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	home := in.homes[token]
	named := cmp.Or(r.Header.Get("X-Litekart-Store"), r.Header.Get("X-Store"), r.URL.Query().Get("store"))
	chosen := cmp.Or(named, home, in.defaultStore)
	switch {
	case r.URL.Path == "/api/stores/my" && token == staticToken:
		_, _ = fmt.Fprintf(w, `{"data":[{"id":%q},{"id":%q}]}`, ours, theirs)
	case chosen == "":
		refuse(http.StatusBadRequest, "store_required")
	case in.shops[chosen] == nil:
		refuse(http.StatusNotFound, "store_not_found")
	case home == "" || home == chosen:
		in.shops[chosen].ServeHTTP(w, r)
	case strings.HasPrefix(token, "gck_"):
		refuse(http.StatusForbidden, "forbidden")
	default:
		refuse(http.StatusForbidden, "not_a_member")
	}
}

func TestAnotherStoresCredentialIsKeptOut(t *testing.T) {
	t.Parallel()
	write := kit.ToolCall(1, "set_variant_price", `{"variant_id":1,"price_minor":1}`)
	for name, c := range map[string]struct {
		defaultStore, pin, adminToken string
		status                        int
		says                          string
	}{
		"pinned":                    {pin: ours, status: http.StatusForbidden},
		"pinned, default elsewhere": {defaultStore: theirs, pin: ours, status: http.StatusForbidden},
		"not pinned":                {status: http.StatusServiceUnavailable, says: "--store-id"},
		"not pinned, default store": {defaultStore: ours, adminToken: staticToken, status: http.StatusServiceUnavailable, says: "--store-id"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := newInstall(t, c.defaultStore)
			own, foreign := in.credentials(t, ours), in.credentials(t, theirs)
			web := httptest.NewServer(in)
			t.Cleanup(web.Close)
			sidecar := start(t, server.Config{Profile: "unrestricted", StoreURL: web.URL, StoreID: c.pin, AdminToken: c.adminToken})
			for _, token := range foreign {
				for _, headers := range [][]string{nil, {"X-Litekart-Store: " + theirs, "X-Store: " + theirs}} {
					sidecar.As(token).Post(t, write, headers...).Want(t, c.status, c.says)
					sidecar.As(token).Do(t, http.MethodGet, kit.AuditPath, "", headers...).Want(t, c.status, c.says)
				}
			}
			if c.pin != "" {
				for _, token := range own {
					sidecar.As(token).Send(t, write).OK(t)
				}
				sidecar.As(own[0]).Trail(t, "").Want(t, `[{"outcome":"ok"},{"outcome":"ok"}]`)
			}
			other := kit.Client{URL: web.URL, Token: staticToken}.Data(t, "/api/admin/products/1?store="+theirs)
			other.Get("variants.0.price").Want(t, `{"amount_minor":4000}`)
		})
	}
}
