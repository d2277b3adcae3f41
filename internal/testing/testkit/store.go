package testkit

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// TokenEnv is the variable that holds the bootstrap credential.
const TokenEnv = "GOCOMMERCE_ADMIN_TOKEN"

// A Middleware stands between mcpctl and the store, to inject faults.
type Middleware func(next http.Handler) http.Handler

// StoreConfig describes a Store. The zero value is a plain one.
type StoreConfig struct {
	MCPModule bool
	// WithoutModules, Currency and TimeZone are as in sandbox.Config.
	WithoutModules     bool
	Currency, TimeZone string
	Wrap               Middleware
	// Path names a stored shop to open in place of a fresh one.
	Path string
}

// A Store is a fresh sandbox on a loopback port, which mcpctl takes for a real store.
type Store struct {
	Shop *sandbox.Store
	// URL leads through Wrap and the counters.
	URL string
	// Admin has the static token and goes round both, to look at the shop's state.
	Admin Client

	requests, writes atomic.Int64
}

// NewStore starts a Store.
func NewStore(t testing.TB, cfg StoreConfig) *Store {
	t.Helper()
	shop, err := sandbox.Open(sandbox.Config{
		MCPModule: cfg.MCPModule, Path: cfg.Path, WithoutModules: cfg.WithoutModules, Currency: cfg.Currency, TimeZone: cfg.TimeZone,
	})
	Check(t, err)
	s, next := &Store{Shop: shop}, http.Handler(shop)
	if cfg.Wrap != nil {
		next = cfg.Wrap(shop)
	}
	direct := httptest.NewServer(shop)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if r.Method != http.MethodGet {
			s.writes.Add(1)
		}
		next.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		front.Close()
		direct.Close()
		Check(t, shop.Close())
	})
	s.URL, s.Admin = front.URL, Client{direct.URL, shop.Token()}
	return s
}

// Requests counts what has arrived at URL.
func (s *Store) Requests() int { return int(s.requests.Load()) }

// Writes counts the Requests that were not a GET.
func (s *Store) Writes() int { return int(s.writes.Load()) }

// Home returns a fresh Home set up for this store, its static token and the built-in tools.
func (s *Store) Home(t testing.TB) *Home {
	h := NewHome(t, "--store", s.URL)
	h.Env, h.Tools = append(h.Env, TokenEnv+"="+s.Admin.Token), "builtin"
	return h
}

// Session returns the token of a new operator with exactly these rights.
func (s *Store) Session(t testing.TB, rights ...string) string {
	t.Helper()
	token, err := s.Shop.NewSession(rights...)
	Check(t, err)
	return token
}

// SignIn returns a token of the "owner", the "manager" or the "staff" member.
func (s *Store) SignIn(t testing.TB, role string) string {
	t.Helper()
	body := Encode(t, map[string]string{"identity": role + "@example.com", "password": "sandbox"})
	response := s.Admin.As("").Do(t, http.MethodPost, "/api/admin/auth-with-password", body, "Content-Type: application/json")
	response.Want(t, http.StatusOK)
	return response.Body.Get("data.token").Text()
}

// OnWrites hands every request but a GET to fault, which may pass it on to the store.
func OnWrites(fault func(w http.ResponseWriter, r *http.Request, store http.Handler)) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				next.ServeHTTP(w, r)
			} else {
				fault(w, r, next)
			}
		})
	}
}

// A Gate holds the store's first write until Open, or the test's end. If its
// sender gives up before then, the write is lost.
type Gate struct {
	// Wrap goes into a StoreConfig.
	Wrap Middleware
	// Arrived closes once the write is held.
	Arrived <-chan struct{}
	Open    func()
}

// NewGate returns a closed Gate.
func NewGate(t testing.TB) Gate {
	arrived, open := make(chan struct{}), make(chan struct{})
	var taken atomic.Bool
	wrap := OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if !taken.Swap(true) {
			// net/http notices a lost peer only after the body has been read.
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			close(arrived)
			select {
			case <-open:
			case <-t.Context().Done():
			case <-r.Context().Done():
				return
			}
		}
		store.ServeHTTP(w, r)
	})
	return Gate{wrap, arrived, sync.OnceFunc(func() { close(open) })}
}
