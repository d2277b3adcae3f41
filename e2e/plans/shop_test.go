package plans

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A shop is a store whose requests a test can intercept, and a home whose folder includes the built-in files.
type shop struct {
	*kit.Store
	home  *kit.Home
	fault atomic.Pointer[kit.Middleware]

	mu sync.Mutex
	// landed counts, by path, the writes that got past the fault.
	landed map[string]int
}

// newShop takes the text of further tool and profile files.
func newShop(t *testing.T, files ...string) *shop {
	t.Helper()
	s := &shop{landed: map[string]int{}}
	s.Store = kit.NewStore(t, kit.StoreConfig{Wrap: s.wrap})
	s.home = s.Home(t)
	s.home.Tools = filepath.Join(s.home.Dir, "tools")
	for i, text := range append(files, "kind: include\nfrom: builtin\n") {
		kit.WriteFile(t, filepath.Join(s.home.Tools, fmt.Sprintf("file%d.yaml", i)), text)
	}
	return s
}

func profile(name, rest string) string {
	return "kind: profile\nname: " + name + "\ndescription: A profile.\n" + rest
}

func (s *shop) wrap(store http.Handler) http.Handler {
	counted := kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		s.mu.Lock()
		s.landed[r.URL.Path]++
		s.mu.Unlock()
		store.ServeHTTP(w, r)
	})(store)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next := counted
		if fault := s.fault.Load(); fault != nil {
			next = (*fault)(counted)
		}
		next.ServeHTTP(w, r)
	})
}

func (s *shop) intercept(fault kit.Middleware) { s.fault.Store(&fault) }

// onWrite hands only the nth write from now to fault.
func (s *shop) onWrite(n int64, fault func(w http.ResponseWriter, r *http.Request, store http.Handler)) {
	var seen atomic.Int64
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if seen.Add(1) == n {
			fault(w, r, store)
		} else {
			store.ServeHTTP(w, r)
		}
	}))
}

func (s *shop) onFirstWriteTo(path string, fault func(w http.ResponseWriter, r *http.Request, store http.Handler)) {
	var seen atomic.Bool
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if r.URL.Path == path && !seen.Swap(true) {
			fault(w, r, store)
		} else {
			store.ServeHTTP(w, r)
		}
	}))
}

func refuseWith(status int, code string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"code":%q,"message":"the store says no"}}`, code)
	}
}

func loseReply(w http.ResponseWriter, r *http.Request, store http.Handler) {
	store.ServeHTTP(httptest.NewRecorder(), r)
	w.WriteHeader(http.StatusBadGateway)
}

// stallAfter lets n writes through, and holds all later ones until release.
func (s *shop) stallAfter(t *testing.T, n int64) (awaitStall, release func()) {
	stalled, released := make(chan struct{}), make(chan struct{})
	var seen atomic.Int64
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		place := seen.Add(1)
		if place == n+1 {
			close(stalled)
		}
		if place > n {
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		store.ServeHTTP(w, r)
	}))
	return func() { kit.Await(t, "a write to stall", stalled) }, func() { close(released) }
}

// wantEachWritten checks how many records were written to, and how often each.
func (s *shop) wantEachWritten(t *testing.T, records, times int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	kit.Equal(t, "records written to", len(s.landed), records)
	for path, count := range s.landed {
		kit.Equal(t, "writes to "+path, count, times)
	}
}

// run runs a command that needs the store's name but no tools.
func (s *shop) run(t *testing.T, args ...string) kit.Exit {
	t.Helper()
	return s.home.Run(t, slices.Concat(args, s.home.Flags)...)
}

func (s *shop) newKey(t *testing.T, name, profile string) string {
	t.Helper()
	exit := s.run(t, "keys", "create", "--name", name, "--profile", profile, "--tools", s.home.Tools)
	exit.Want(t, 0)
	return strings.TrimSpace(exit.Stdout)
}

// agent starts a server, and returns a client that calls it as key:bot.
func (s *shop) agent(t *testing.T, profile string) kit.Client {
	t.Helper()
	key := s.newKey(t, "bot", profile)
	return s.home.Serve(t).As(key)
}

// edit changes the shop directly, as one of its people would.
func (s *shop) edit(t *testing.T, method, path string, body kit.JSON) {
	t.Helper()
	response := s.Admin.Do(t, method, "/api/admin"+path, body, asJSON)
	if response.Status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: HTTP %d: %s", method, path, response.Status, response.Body)
	}
}

func (s *shop) variant(t *testing.T, id int) kit.JSON {
	t.Helper()
	return s.Admin.Data(t, fmt.Sprint("/api/variants/", id))
}

func (s *shop) wantPrice(t *testing.T, id, price int) {
	t.Helper()
	s.variant(t, id).Want(t, jsonf(`{"price":{"amount_minor":%d}}`, price))
}

func (s *shop) wantStock(t *testing.T, id, units int) {
	t.Helper()
	s.variant(t, id).Want(t, jsonf(`{"stock_on_hand":%d}`, units))
}

type variant struct {
	ID     int
	SKU    string
	Active bool
	Price  struct {
		Minor int `json:"amount_minor"`
	}
}

// variants returns the first n that are on sale, in the order in which a plan takes them.
func (s *shop) variants(t *testing.T, n int) (all []variant) {
	t.Helper()
	for _, product := range decode[[]struct{ Variants []variant }](t, s.Admin.Data(t, "/api/admin/products?limit=200")) {
		all = append(all, product.Variants...)
	}
	return slices.DeleteFunc(all, func(v variant) bool { return !v.Active })[:n]
}

// reprice returns the arguments that move these prices.
func reprice(t *testing.T, variants []variant, percent int) kit.JSON {
	t.Helper()
	var skus []string
	for _, v := range variants {
		skus = append(skus, v.SKU)
	}
	return jsonf(`{"skus":%s,"percent":%d}`, kit.Encode(t, skus), percent)
}

// wantMoved checks that each price has moved by percent, once.
func (s *shop) wantMoved(t *testing.T, variants []variant, percent int) {
	t.Helper()
	for _, v := range variants {
		s.wantPrice(t, v.ID, (v.Price.Minor*(100+percent)+50)/100)
	}
}

// onEachDatabase runs test on SQLite and on PostgreSQL. All servers of a shop share its database.
func onEachDatabase(t *testing.T, test func(t *testing.T, s *shop), files ...string) {
	t.Helper()
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, files...)
			if name == "PostgreSQL" {
				s.home.Flags = append(s.home.Flags, "--db", pgtest.NewDatabase(t))
			}
			test(t, s)
		})
	}
}
