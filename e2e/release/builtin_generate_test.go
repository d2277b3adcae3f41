//go:build generate

package release

import (
	"bytes"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var releasedBinary = flag.String("released", "", "the absolute path of the mcpctl that makes "+builtInFixture)

// TestMakeBuiltInFixture has run once, and needs pg_dump. The tests pass once its pending rows have expired, after 90 s.
func TestMakeBuiltInFixture(t *testing.T) {
	if *releasedBinary == "" {
		t.Skip("give -released the binary of the release")
	}
	for _, name := range []string{"sqlite", "postgres"} {
		if _, err := os.Stat(filepath.Join(builtInFixture, name)); err == nil {
			t.Fatalf("%s/%s exists, and a release's fixtures never change", builtInFixture, name)
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		data := t.TempDir()
		fillBuiltInTrail(t, "sqlite", "--data", data)
		wantFolded(t, "sqlite", filepath.Join(data, "trail.db"), "")
		savePacked(t, "sqlite/trail.db.gz", closedDatabase(t, data, "trail.db"))
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.NewDatabase(t)
		fillBuiltInTrail(t, "postgres", "--db", url)
		wantFolded(t, "pgx", url, "&gocommerce.store_id=default")
		savePacked(t, "postgres/trail.sql.gz", dump(t, url))
	})
}

func savePacked(t *testing.T, name, text string) {
	t.Helper()
	kit.WriteFile(t, filepath.Join(builtInFixture, name), pack(t, text))
}

// wantFolded looks into the tables, since no command shows that a counter was folded.
func wantFolded(t *testing.T, driver, source, settings string) {
	t.Helper()
	db, err := sql.Open(driver, source+settings)
	kit.Check(t, err)
	defer db.Close()
	for _, table := range []string{"mcp_spend", "mcp_usage"} {
		var sums int
		kit.Check(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM "+table+" WHERE folded = 1").Scan(&sums))
		kit.Equal(t, table+" has folded rows", sums > 0, true)
	}
}

func fillBuiltInTrail(t *testing.T, folder string, database ...string) {
	t.Helper()
	log := &writeLog{stalled: make(chan struct{}, inDoubt)}
	shop := filepath.Join(t.TempDir(), "shop.db")
	kit.WriteFile(t, shop, storedShop(t, firstShop))
	store := kit.NewStore(t, kit.StoreConfig{Path: shop, Wrap: kit.OnWrites(log.serve)})
	u := &upgraded{trail: newTrail(t, store, builtInFixture, database...), store: store}
	u.home.Program, u.storeURL = *releasedBinary, store.URL

	u.Keys = map[string]string{}
	for _, profile := range []string{"desk", "pricing", "support", "merchandiser"} {
		u.Keys[profile] = strings.TrimSpace(u.do(t, "keys", "create", "--name", profile, "--profile", profile, "--tools", u.tools(t)))
	}
	u.Keys["clerk"] = strings.TrimSpace(u.do(t, "keys", "create", "--name", "clerk", "--rights", "orders.read,orders.refund"))
	u.server = u.serve(t)
	spend(t, u)
	askPeople(t, u)
	killInAPlan(t, u, log)

	u.MadeAt = time.Now().UTC()
	u.Head = kit.JSON(u.do(t, "audit", "verify", "--json")).Get("head").Text()
	kit.WriteFile(t, filepath.Join(builtInFixture, folder, "manifest.json"), string(kit.Encode(t, u.builtInManifest))+"\n")
	savePacked(t, folder+"/export.jsonl.gz", u.do(t, "audit", "export"))
	savePacked(t, folder+"/writes.jsonl.gz", log.lines(t))
}

func spend(t *testing.T, u *upgraded) {
	t.Helper()
	clerk, desk := u.holder("clerk"), u.holder("desk")
	clerk.Call(t, "goodwill", `{"id":3,"amount_minor":1200}`).OK(t)
	clerk.Call(t, "goodwill", `{"id":4,"amount_minor":500}`).OK(t)
	clerk.Call(t, "redeem", `{"id":4,"amount_minor":700,"voucher":"GIFT-7731"}`).OK(t)
	desk.Call(t, "refund_order", `{"order_id":3,"amount_minor":4000}`).OK(t)
	desk.Call(t, "refund_order", `{"order_id":4,"amount_minor":2500}`).OK(t)
	desk.Call(t, "set_variant_price", `{"variant_id":1,"price_minor":3400}`).OK(t)
	// A counter is folded once it has over 128 entries.
	for range 135 {
		desk.Call(t, "receive", `{"id":11,"units":1}`).OK(t)
	}
}

func askPeople(t *testing.T, u *upgraded) {
	t.Helper()
	u.Approvals = map[string]string{}
	for _, c := range []struct{ key, tool, arguments, answer string }{
		{"support", "refund_order", waitingCall, ""},
		{"support", "refund_order", approvedCall, "approve"},
		{"support", "refund_order", deniedCall, "deny"},
		{"clerk", "goodwill", overBudget, "approve"},
		{"merchandiser", "reprice", approvedPlan, "approve"},
		{"merchandiser", "reprice", deniedPlan, "deny"},
	} {
		u.holder(c.key).Call(t, c.tool, kit.JSON(c.arguments)).Refused(t, "held")
		id := u.newestRow(t).Get("approval_id").Text()
		u.Approvals[c.arguments] = id
		switch c.answer {
		case "approve":
			u.do(t, "approvals", "approve", id)
		case "deny":
			u.do(t, "approvals", "deny", id, "--note", denialNote)
		}
	}
}

func killInAPlan(t *testing.T, u *upgraded, log *writeLog) {
	t.Helper()
	log.stallAfter(made)
	request := u.holder("pricing").NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(1, "reprice", halfMadePlan), "Content-Type: application/json")
	go func() {
		// No answer comes, since the server is killed.
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	for range inDoubt {
		kit.Await(t, "a write to stall", log.stalled)
	}
	u.server.Kill(t)
	u.PlanRow = kit.JSON(u.do(t, "audit", "list", "--json")).Get("data.0.parent_id").Text()
}

// A writeLog stands before the shop, and notes the writes that reach it.
type writeLog struct {
	stalled chan struct{}

	mu     sync.Mutex
	landed []storeWrite
	heard  int
	// Writes after this one get no answer, unless it is 0.
	lastAnswered int
}

func (l *writeLog) stallAfter(more int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastAnswered = l.heard + more
}

// serve lets every other write that stalls reach the shop all the same.
func (l *writeLog) serve(w http.ResponseWriter, r *http.Request, shop http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	l.mu.Lock()
	l.heard++
	stalls := l.lastAnswered > 0 && l.heard > l.lastAnswered
	lands := !stalls || l.heard%2 == 0
	if lands {
		l.landed = append(l.landed, storeWrite{r.Method, r.URL.RequestURI(), body})
	}
	l.mu.Unlock()
	if !stalls {
		shop.ServeHTTP(w, r)
		return
	}
	if lands {
		shop.ServeHTTP(httptest.NewRecorder(), r)
	}
	l.stalled <- struct{}{}
	<-r.Context().Done()
}

func (l *writeLog) lines(t *testing.T) string {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	var text strings.Builder
	for _, write := range l.landed {
		fmt.Fprintln(&text, kit.Encode(t, write))
	}
	return text.String()
}
