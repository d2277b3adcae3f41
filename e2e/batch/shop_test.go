package batch

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A shop is a store whose requests a test can see and intercept, and a home whose folder includes the built-in files.
type shop struct {
	*kit.Store
	home   *kit.Home
	server *kit.Server
	fault  atomic.Pointer[kit.Middleware]

	mu sync.Mutex
	// reads counts by address. accepted counts the writes that succeeded, by method, path and body.
	reads, accepted map[string]int
}

// newShop takes the text of further tool and profile files.
func newShop(t *testing.T, files ...string) *shop {
	t.Helper()
	s := &shop{reads: map[string]int{}, accepted: map[string]int{}}
	s.Store = kit.NewStore(t, kit.StoreConfig{Wrap: s.wrap})
	s.home = s.Home(t)
	s.home.Tools, s.home.Env = filepath.Join(s.home.Dir, "tools"), append(s.home.Env, "TMPDIR="+t.TempDir())
	for i, text := range slices.Concat(files, []string{"kind: include\nfrom: builtin\n"}) {
		kit.WriteFile(t, filepath.Join(s.home.Tools, fmt.Sprintf("file%d.yaml", i)), text)
	}
	return s
}

func onEachDatabase(t *testing.T, test func(t *testing.T, s *shop)) {
	t.Helper()
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			if name == "PostgreSQL" {
				s.home.Flags = append(s.home.Flags, "--db", pgtest.NewDatabase(t))
			}
			test(t, s)
		})
	}
}

func profile(name, rest string) string {
	return "kind: profile\nname: " + name + "\ndescription: A profile.\n" + rest
}

func (s *shop) wrap(store http.Handler) http.Handler {
	recorded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the store refuses a cut body
		r.Body = io.NopCloser(bytes.NewReader(body))
		answer := httptest.NewRecorder()
		store.ServeHTTP(answer, r)
		s.record(r, string(body), answer.Code)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var next http.Handler = recorded
		if fault := s.fault.Load(); fault != nil {
			next = (*fault)(recorded)
		}
		next.ServeHTTP(w, r)
	})
}

// writeMark is how the server knows a write again in the store. It differs each time.
var writeMark = regexp.MustCompile(`mcp-\d+-\w+`)

func (s *shop) record(r *http.Request, body string, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodGet {
		s.reads[r.URL.RequestURI()]++
	} else if status < http.StatusMultipleChoices {
		s.accepted[r.Method+" "+r.URL.Path+" "+writeMark.ReplaceAllString(body, "")]++
	}
}

// takeRequests returns the reads and the accepted writes since it was last called.
func (s *shop) takeRequests() (reads, accepted map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reads, accepted = s.reads, s.accepted
	s.reads, s.accepted = map[string]int{}, map[string]int{}
	return reads, accepted
}

func (s *shop) wantWrittenOnce(t *testing.T, writes int) {
	t.Helper()
	_, accepted := s.takeRequests()
	kit.Equal(t, "different writes", len(accepted), writes)
	for write, count := range accepted {
		kit.Equal(t, write, count, 1)
	}
}

func (s *shop) intercept(fault kit.Middleware) { s.fault.Store(&fault) }

// refuseOnce answers the first write whose path ends so.
func (s *shop) refuseOnce(pathEnd string, status int, code string) {
	var seen atomic.Bool
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if !strings.HasSuffix(r.URL.Path, pathEnd) || seen.Swap(true) {
			store.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"code":%q,"message":"the store says no"}}`, code)
	}))
}

// run runs a command that needs the store's name but no tools.
func (s *shop) run(t *testing.T, args ...string) kit.Exit {
	t.Helper()
	return s.home.Run(t, slices.Concat(args, s.home.Flags)...)
}

func (s *shop) newKey(t *testing.T, name string, flags ...string) string {
	t.Helper()
	exit := s.run(t, append([]string{"keys", "create", "--name", name, "--tools", s.home.Tools}, flags...)...)
	exit.Want(t, 0)
	return strings.TrimSpace(exit.Stdout)
}

// serve starts another server on the shop's trail.
func (s *shop) serve(t *testing.T, flags ...string) *kit.Server {
	t.Helper()
	return s.home.Serve(t, append(flags, "--rate=0")...)
}

// agent connects with a new key, which has its profile's name.
func (s *shop) agent(t *testing.T, profile string, flags ...string) *agent {
	t.Helper()
	key := s.newKey(t, profile, append(flags, "--profile", profile)...)
	if s.server == nil {
		s.server = s.serve(t)
	}
	return connect(t, s.server, key)
}

// approve answers as a person does in the console.
func (s *shop) approve(t *testing.T, token, id string) kit.Response {
	t.Helper()
	return s.server.As(token).Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+id+"/approve", `{}`, asJSON)
}

// edit changes the shop directly, as one of its people would.
func (s *shop) edit(t *testing.T, path string, body kit.JSON) {
	t.Helper()
	s.Admin.Do(t, http.MethodPatch, "/api/admin"+path, body, asJSON).Want(t, http.StatusOK)
}

type amount struct {
	Minor int `json:"amount_minor"`
}

type variant struct {
	ID          int
	SKU         string
	Active      bool
	Price, Cost amount
	CompareAt   amount `json:"compare_at_price"`
}

type product struct {
	ID             int
	Title, Status  string
	SEOTitle       string `json:"seo_title"`
	SEODescription string `json:"seo_description"`
	Variants       []variant
}

type order struct {
	ID                 int
	Number, Status     string
	Payment            string `json:"payment_status"`
	Method             string `json:"payment_provider"`
	Total, Refunded    amount
	Subtotal, Discount amount
	TaxInclusive       bool      `json:"tax_inclusive"`
	CreatedAt          time.Time `json:"created_at"`
	Lines              []struct {
		ProductID  int `json:"product_id"`
		VariantID  int `json:"variant_id"`
		Total, Tax amount
	} `json:"line_items"`
}

func readAll[T any](t *testing.T, s *shop, list string) (rows []T) {
	t.Helper()
	const size = 200
	for {
		page := decode[[]T](t, s.Admin.Data(t, fmt.Sprintf("/api/admin/%s?sort=id&order=asc&limit=%d&offset=%d", list, size, len(rows))))
		if rows = append(rows, page...); len(page) < size {
			return rows
		}
	}
}

func (s *shop) variants(t *testing.T) (all []variant) {
	t.Helper()
	for _, p := range readAll[product](t, s, "products") {
		all = append(all, p.Variants...)
	}
	return all
}

// wantVariants checks every variant in the shop.
func (s *shop) wantVariants(t *testing.T, want []variant) {
	t.Helper()
	got := s.variants(t)
	kit.Equal(t, "variants", len(got), len(want))
	for i, v := range got {
		kit.Equal(t, v.SKU, v, want[i])
	}
}

// raise returns a batch that adds 1 to the first batchSize prices, and the variants as they will then be.
func (s *shop) raise(t *testing.T) (arguments kit.JSON, after []variant) {
	t.Helper()
	after = s.variants(t)
	var rows []string
	for i := range after[:batchSize] {
		after[i].Price.Minor++
		rows = append(rows, fmt.Sprintf(`{"sku":%q,"price_minor":%d}`, after[i].SKU, after[i].Price.Minor))
	}
	return ofRows("update_variant", rows...), after
}
