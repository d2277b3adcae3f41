// Package console drives the console of the built mcpctl in a real browser, and
// holds its routes to their rights. docs/sandbox.md lists the records that it relies on.
package console

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var screenshots = flag.String("screenshots", "", "write pictures of every screen to this `folder`")

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	defer stopChromium()
	kit.Main(m)
}

const (
	api      = "/api/admin/x/mcp/"
	pagePath = "/x/mcp/console"
	asJSON   = "Content-Type: application/json"
)

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

// A shop is a store, and a server before it.
type shop struct {
	t      *testing.T
	store  *kit.Store
	home   *kit.Home
	flags  []string
	server *kit.Server
	// owner is signed in to the server.
	owner kit.Client
}

type shopConfig struct {
	tools string
	zone  string
	wrap  kit.Middleware
	flags []string
}

func newShop(t *testing.T, cfg shopConfig) *shop {
	t.Helper()
	s := &shop{t: t, flags: cfg.flags, store: kit.NewStore(t, kit.StoreConfig{MCPModule: true, Wrap: cfg.wrap, TimeZone: cfg.zone})}
	s.home = s.store.Home(t)
	if cfg.tools != "" {
		var err error
		s.home.Tools, err = filepath.Abs(cfg.tools)
		kit.Check(t, err)
	}
	s.server = s.home.Serve(t, cfg.flags...)
	s.owner = s.server.As(s.store.SignIn(t, "owner"))
	return s
}

func post(t *testing.T, c kit.Client, route string, body kit.JSON) kit.Response {
	t.Helper()
	return c.Do(t, http.MethodPost, api+route, body, asJSON)
}

// act posts as the owner, and returns the answer's data.
func (s *shop) act(route string, body kit.JSON) kit.JSON {
	s.t.Helper()
	response := post(s.t, s.owner, route, body)
	response.Want(s.t, http.StatusOK)
	return response.Body.Get("data")
}

func (s *shop) get(route string) kit.JSON {
	s.t.Helper()
	return s.owner.Data(s.t, api+route)
}

func (s *shop) agent(name, profile string) kit.Client {
	s.t.Helper()
	return s.server.As(s.act("keys", jsonf(`{"name":%q,"profile":%q}`, name, profile)).Get("secret").Text())
}

// person has exactly these rights, and may read the trail.
func (s *shop) person(rights ...string) kit.Client {
	s.t.Helper()
	return s.server.As(s.store.Session(s.t, append(rights, "agent.read")...))
}

// newestRow returns the id of the last write on the trail.
func (s *shop) newestRow() string { return string(s.get("status").Get("head")) }

func (s *shop) refunded(order int) string {
	return string(s.store.Admin.Data(s.t, fmt.Sprint("/api/admin/orders/", order)).Get("refunded.amount_minor"))
}

func (s *shop) price(product int) string {
	return string(s.store.Admin.Data(s.t, fmt.Sprint("/api/admin/products/", product)).Get("variants.0.price.amount_minor"))
}

// inStore makes a change that goes round the server.
func (s *shop) inStore(method, path string, body kit.JSON) {
	s.t.Helper()
	response := s.store.Admin.Do(s.t, method, "/api/admin"+path, body, asJSON)
	if response.Status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %.500s", method, path, response.Body)
	}
}

var heldFor = regexp.MustCompile(`held for approval (\d+)`)

// hold makes a call that needs a person, and returns its approval's id.
func hold(t *testing.T, agent kit.Client, tool string, arguments kit.JSON) string {
	t.Helper()
	reply := agent.Call(t, tool, arguments)
	match := heldFor.FindStringSubmatch(string(reply.JSON))
	if match == nil {
		t.Fatalf("the call was not held: %.1000s", reply.JSON)
	}
	return match[1]
}

func refund(order, minor int) kit.JSON {
	return jsonf(`{"order_id":%d,"amount_minor":%d}`, order, minor)
}

// stallRefundsOf has the store list this order's refunds as pending, so that only a person can settle them.
func (s *shop) stallRefundsOf(order int) {
	s.t.Helper()
	s.inStore(http.MethodPatch, fmt.Sprint("/orders/", order), `{"payment_reference":"stall"}`)
}

// loseRefundOf has the store refund this order, but not say so.
func loseRefundOf(order int) kit.Middleware {
	return kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if r.URL.Path != fmt.Sprintf("/api/admin/orders/%d/refund", order) {
			store.ServeHTTP(w, r)
			return
		}
		store.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	})
}

// dbFlags are none for SQLite, whose URL is "".
func dbFlags(url string) []string {
	if url == "" {
		return nil
	}
	return []string{"--db", url}
}
