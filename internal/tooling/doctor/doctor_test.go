package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func answer(path string, status int, body string) kit.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != path {
				next.ServeHTTP(w, r)
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
}

func rewrite(old, replacement string) kit.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got := httptest.NewRecorder()
			next.ServeHTTP(got, r)
			w.WriteHeader(got.Code)
			_, _ = io.WriteString(w, strings.ReplaceAll(got.Body.String(), old, replacement))
		})
	}
}

func toolFile(text string) func(*Config) {
	return func(c *Config) { c.Tools.Files = fstest.MapFS{"a.yaml": {Data: []byte(text)}} }
}

func withKey(key auth.Key) func(*Config) {
	key.ExpiresAt = time.Now().Add(time.Hour)
	return func(c *Config) {
		c.CheckTrail = func(context.Context) ([]auth.Key, error) { return []auth.Key{key}, nil }
	}
}

const routeTool = "name: invoices\ndescription: List the invoices.\nservice: {route: GET /api/admin/x/invoices}\nrights: [orders.read]\nmutating: false\n"

func examine(t *testing.T, cfg kit.StoreConfig, rights []string, change func(*Config)) Report {
	t.Helper()
	shop := kit.NewStore(t, cfg)
	c := Config{Store: store.Config{URL: shop.URL}, Token: shop.Admin.Token, CheckTrail: func(context.Context) ([]auth.Key, error) { return nil, nil }}
	if rights != nil {
		c.Token = shop.Session(t, rights...)
	}
	if change != nil {
		change(&c)
	}
	report, err := Run(t.Context(), c)
	kit.Check(t, err)
	kit.Equal(t, "the store was asked", shop.Requests() > 0, true)
	kit.Equal(t, "requests that were not a GET", shop.Writes(), 0)
	return report
}

func (r Report) named(t *testing.T, name string) Check {
	t.Helper()
	for _, c := range r {
		if c.Name == name {
			return c
		}
	}
	t.Fatalf("no check %q in %+v", name, r)
	return Check{}
}

func TestTheSandboxPassesForEveryReadService(t *testing.T) {
	t.Parallel()
	report := examine(t, kit.StoreConfig{}, nil, nil)
	for _, c := range report {
		if c.Status == Failed || (c.Status == Skipped && !strings.HasPrefix(c.Name, "reply ")) {
			t.Errorf("%+v", c)
		}
	}
	for _, e := range store.Builtin().Entries {
		if !e.Mutating {
			report.named(t, "reply "+e.Name)
		}
	}
	kit.Equal(t, "a service that takes an id", report.named(t, "reply orders.get").Status, OK)
}

func TestEachCheckTellsGoodFromBad(t *testing.T) {
	t.Parallel()
	const noRows = `{"data":null,"meta":{"total":0,"limit":50,"offset":0,"page":1,"total_pages":0}}`
	oldestFirst := strings.Replace(noRows, "null",
		`[{"seq":1,"aggregate_type":"order","aggregate_id":1},{"seq":2,"aggregate_type":"order","aggregate_id":1}]`, 1)
	reader, twoStores := []string{"orders.read"}, answer("/api/stores/my", 200, `{"data":[{},{}]}`)
	down := answer("/health/ready", 503, `{"error":{"code":"not_ready"}}`)
	noCancel := rewrite("/cancel", "/void")
	for name, c := range map[string]struct {
		wrap   kit.Middleware
		module bool
		rights []string
		change func(*Config)
		check  string
		want   Status
		says   string
	}{
		"not ready":          {wrap: down, check: "reachable", want: Failed, says: "not_ready"},
		"nothing to ask":     {wrap: down, check: "replies", want: Skipped},
		"bad tool":           {change: toolFile("name: a"), check: "tools", want: Failed, says: "a.yaml"},
		"wrong token":        {change: func(c *Config) { c.Token = "wrong" }, check: "credential", want: Failed, says: "unauthorized"},
		"no token":           {change: func(c *Config) { c.Token = "" }, check: "replies", want: Skipped},
		"session":            {rights: reader, check: "credential", want: OK, says: "user:"},
		"no stand-in right":  {rights: reader, check: "dispatch", want: Failed, says: "--dispatch-right"},
		"named right":        {rights: reader, change: func(c *Config) { c.DispatchRight = reader[0] }, check: "dispatch", want: OK},
		"no module right":    {module: true, rights: []string{"store.operate"}, check: "dispatch", want: Failed, says: "agent.dispatch"},
		"several stores":     {wrap: twoStores, check: "stores", want: Failed, says: "--store-id"},
		"store required":     {wrap: answer("/api/admin/me", 400, `{"error":{"code":"store_required"}}`), check: "stores", want: Failed},
		"stores hidden":      {rights: reader, check: "stores", want: Skipped},
		"wrong pin":          {change: func(c *Config) { c.Store.StoreID = "store_other" }, check: "stores", want: Failed, says: "store_not_found"},
		"no doc":             {wrap: answer("/doc", 404, ""), check: "routes", want: Failed, says: "404"},
		"not a doc":          {wrap: answer("/doc", 200, "{}"), check: "routes", want: Failed, says: "OpenAPI"},
		"missing route":      {wrap: noCancel, check: "routes", want: Failed, says: "--disable cancel_order"},
		"withheld route":     {wrap: noCancel, change: func(c *Config) { c.ReadOnly = true }, check: "routes", want: OK},
		"other placeholders": {wrap: rewrite("{id}", "{key}"), check: "routes", want: OK},
		"missing binding":    {change: toolFile(routeTool), check: "routes", want: Failed, says: "GET /api/admin/x/invoices"},
		"listed binding":     {wrap: rewrite("/api/admin/customers", "/api/admin/x/invoices"), change: toolFile(routeTool), check: "routes", want: OK},
		"renamed field":      {wrap: rewrite(`"amount_minor"`, `"cents"`), check: "reply orders.get", want: Failed, says: "amount_minor"},
		"renamed meta":       {wrap: rewrite(`"meta"`, `"paging"`), check: "reply orders.list", want: Failed, says: "meta"},
		"new field":          {wrap: rewrite(`"amount_minor"`, `"new":1,"amount_minor"`), check: "reply orders.get", want: OK},
		"failing route":      {wrap: answer("/api/admin/orders", 500, ""), check: "reply orders.list", want: Failed, says: "500"},
		"no rows":            {wrap: answer("/api/admin/orders", 200, noRows), check: "reply orders.list", want: Skipped},
		"no id":              {wrap: answer("/api/admin/orders", 200, noRows), check: "reply orders.get", want: Skipped},
		"no right":           {rights: reader, check: "reply products.list", want: Skipped, says: "catalog.read"},
		"no store.operate":   {rights: reader, check: "feed events", want: Warning, says: "store.operate"},
		"feed refused":       {wrap: answer("/api/admin/audit", 403, ""), check: "feed audit", want: Warning, says: "30 seconds"},
		"feed down":          {wrap: answer("/api/admin/locations/2/movements", 503, ""), check: "feed ledger", want: Warning, says: "products and stock"},
		"feed is no reply":   {wrap: answer("/api/admin/audit", 404, ""), check: "reply audit.list", want: Skipped},
		"empty feed":         {wrap: answer("/api/admin/events", 200, noRows), check: "feed events", want: Skipped},
		"feed oldest first":  {wrap: answer("/api/admin/events", 200, oldestFirst), check: "feed events", want: Failed, says: "newest first"},
		"no position":        {wrap: rewrite(`"seq"`, `"n"`), check: "feed events", want: Failed, says: "seq"},
		"no record's id":     {wrap: rewrite(`"entity_id"`, `"n"`), check: "feed audit", want: Failed, says: "entity_id"},
		"trail unsettled":    {wrap: twoStores, check: "trail", want: Skipped},
		"default profile":    {check: "limits", want: OK},
		"unrestricted":       {change: func(c *Config) { c.Profile = "unrestricted" }, check: "limits", want: Warning, says: "unrestricted"},
		"nothing writes":     {change: func(c *Config) { c.ReadOnly = true }, check: "limits", want: OK},
		"all are bound":      {change: func(c *Config) { c.Profile = "support" }, check: "limits", want: OK},
		"unrestricted key":   {change: withKey(auth.Key{Name: "old", Profile: "unrestricted"}), check: "limits", want: Warning, says: "key:old"},
		"lost profile":       {change: withKey(auth.Key{Name: "k", Profile: "gone"}), check: "limits", want: Failed, says: "key:k"},
		"trail full": {
			change: func(c *Config) {
				c.CheckTrail = func(context.Context) ([]auth.Key, error) { return nil, errors.New("disk full") }
			},
			check: "trail", want: Failed, says: "disk full",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := examine(t, kit.StoreConfig{Wrap: c.wrap, MCPModule: c.module}, c.rights, c.change).named(t, c.check)
			kit.Equal(t, got.Detail, got.Status, c.want)
			kit.Equal(t, "says what to do", got.Fix != "", c.want == Failed || c.want == Warning)
			kit.Contains(t, got.Detail+" "+got.Fix, c.says)
		})
	}
}

func TestRoutesAreMatchedByShape(t *testing.T) {
	t.Parallel()
	var doc document
	kit.Check(t, json.Unmarshal([]byte(`{"paths":{"/a/{id}":{"get":{}},"/b/{slug}":{"get":{}},"/c/all":{"get":{}}}}`), &doc))
	for route, want := range map[string]bool{
		"GET /a/{n}": true, "GET /a/7": true, "GET /b/word": true,
		"POST /a/{n}": false, "GET /a/export": false, "GET /c/{n}": false, "GET /a": false,
	} {
		kit.Equal(t, route, doc.lists(route), want)
	}
}

func TestIDsComeFromNestedLists(t *testing.T) {
	t.Parallel()
	seen := samples{}
	seen.note("products", []byte(`[{"id":1,"variants":[{"id":7}]}]`))
	input, err := seen.fill("/api/admin/variants/{variant_id}/movements")
	kit.Check(t, err)
	kit.Encode(t, input).Want(t, `{"variant_id":7}`)
}
