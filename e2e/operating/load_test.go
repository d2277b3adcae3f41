//go:build linux

package operating

import (
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const restock = "update_variant_inventory"

// counted adds up what the trail's rows of counts say of one reason.
func counted(t *testing.T, home *kit.Home, reason string) (sum int) {
	t.Helper()
	for _, row := range home.Trail(t, "--tool", "audit.flood", "--caller", "key:bot").Items() {
		n, err := strconv.Atoi(string(row.Get("arguments.calls_without_a_row." + reason)))
		kit.Check(t, err)
		sum += n
	}
	return sum
}

func rowsOf(t *testing.T, home *kit.Home, flags ...string) int {
	t.Helper()
	exit := manage(t, home, append([]string{"audit", "export"}, flags...)...)
	exit.Want(t, 0)
	return strings.Count(exit.Stdout, "\n")
}

func TestAFloodPastTheRateIsCounted(t *testing.T) {
	t.Parallel()
	const calls = 1500
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	server := home.Serve(t, "--rate", "1")
	bot := server.As(newKey(t, home, "bot", "--rights", "inventory.write,inventory.read,orders.read"))
	bot.Call(t, "get_order", `{"id":1}`).OK(t)
	large := jsonf(`{"variant_id":1,"adjust":1,"reason":%q}`, strings.Repeat("x", 15_000))
	crowd(t, bot, calls, 8, restock, always(large)).count(t, `"isError":true`)
	server.Stop(t).Want(t, 0)

	rows := rowsOf(t, home, "--tool", restock)
	// Each minute that the flood lasts lets one call in, and gives one refusal a row.
	if rows < 1 || rows > 6 {
		t.Errorf("the flood has %d rows, want a few", rows)
	}
	kit.Equal(t, "calls that have a row or were counted", rows+counted(t, home, "rate_limited"), calls)
	manage(t, home, "audit", "verify").Want(t, 0)
}

func TestAFloodOfMistakesIsCountedButNoChangeIs(t *testing.T) {
	t.Parallel()
	const calls, rowsAtOnce = 900, 600
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	server := home.Serve(t)
	bot := server.As(newKey(t, home, "bot", "--rights", "inventory.write,inventory.read"))
	crowd(t, bot, calls, 8, restock, always(`{"variant_id":1}`)).count(t, "exactly one")
	bot.Call(t, restock, `{"variant_id":1,"adjust":1}`).OK(t)
	bot.Call(t, restock, `{"variant_id":2,"set":1}`).Refused(t, "conflict")
	server.Call(t, restock, `{"variant_id":1}`).Refused(t, "exactly one")
	server.Stop(t).Want(t, 0)

	rows := rowsOf(t, home, "--tool", restock, "--caller", "key:bot") - 2
	if rows < rowsAtOnce || rows == calls {
		t.Errorf("%d of %d mistakes have a row, want %d and one more a second", rows, calls, rowsAtOnce)
	}
	kit.Equal(t, "mistakes that have a row or were counted", rows+counted(t, home, "invalid_arguments"), calls)
	home.Trail(t, "--tool", restock, "--limit", "3").Want(t,
		`[{"caller":"token","reason":"invalid_arguments"},{"caller":"key:bot","reason":"conflict"},{"caller":"key:bot","outcome":"ok"}]`)
}

func TestAFloodOfRepeatsIsCounted(t *testing.T) {
	t.Parallel()
	const calls = 900
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	server := home.Serve(t)
	bot := server.As(newKey(t, home, "bot", "--rights", "inventory.write,inventory.read"))
	crowd(t, bot, calls, 8, restock, always(`{"variant_id":1,"adjust":1,"idempotency_key":"once"}`)).count(t, "")
	server.Stop(t).Want(t, 0)

	rows := rowsOf(t, home, "--tool", restock)
	if rows == calls {
		t.Error("every repeat has a row")
	}
	kit.Equal(t, "calls that have a row or were counted", rows+counted(t, home, "replayed"), calls)
}

func TestOneCallerCannotTakeEveryPlace(t *testing.T) {
	t.Parallel()
	const places = 256
	var held atomic.Int64
	open := make(chan struct{})
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("q") == "slow" {
				held.Add(1)
				<-open
			}
			store.ServeHTTP(w, r)
		})
	}})
	release := sync.OnceFunc(func() { close(open) })
	defer release()
	home := store.Home(t)
	server := home.Serve(t)
	greedy, other := server.As(newKey(t, home, "greedy", "--rights", "orders.read")), server.As(newKey(t, home, "other", "--rights", "orders.read"))

	const slow = `{"query":"slow","limit":200}`
	done := make(chan answers, 1)
	go func() { done <- crowd(t, greedy, places, places, "list_orders", always(slow)) }()
	eventually(t, "every place to be taken", func() bool { return held.Load() == places })
	greedy.Post(t, kit.ToolCall(1, "get_order", `{"id":1}`)).Want(t, http.StatusServiceUnavailable, "overloaded")
	other.Call(t, "list_orders", `{"limit":200}`).OK(t)
	// Retries are the greedy caller's even before they are authenticated.
	retries := make(chan answers, 1)
	go func() { retries <- crowd(t, greedy, 5000, 200, "get_order", always(`{"id":1}`)) }()
	kit.Equal(t, "the other caller's calls", crowd(t, other, 200, 4, "get_order", always(`{"id":1}`)).count(t, ""), 200)
	kit.Equal(t, "retries that got in", kit.Await(t, "the retries", retries).count(t, "overloaded"), 0)
	server.Trail(t, "")
	release()
	kit.Equal(t, "slow calls", kit.Await(t, "the slow calls", done).count(t, ""), places)
	greedy.Call(t, "get_order", `{"id":1}`).OK(t)
}

func TestSlowClientsOfOtherRoutesDoNotShutAgentsOut(t *testing.T) {
	t.Parallel()
	const clients = 300
	open := make(chan struct{})
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Header.Get("Authorization"), "Bearer slow") {
				<-open
			}
			store.ServeHTTP(w, r)
		})
	}})
	defer close(open)
	home := store.Home(t)
	server := home.Serve(t)
	agent := server.As(newKey(t, home, "agent", "--rights", "orders.read"))
	for i := range clients {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
		kit.Check(t, err)
		defer conn.Close()
		kit.Check(t, server.As(fmt.Sprint("slow", i)).NewRequest(t, http.MethodGet, kit.AuditPath, "").Write(conn))
	}
	eventually(t, "every place to be taken", func() bool {
		return strings.Contains(string(server.As("").Do(t, http.MethodGet, kit.AuditPath, "").Body), "overloaded")
	})
	agent.Call(t, "get_order", `{"id":1}`).OK(t)
}

func TestWaitingForARecordCostsTheStoreNothing(t *testing.T) {
	t.Parallel()
	const (
		waiting = 40
		tool    = `{name: guarded, description: d, service: inventory.update, rights: [inventory.write, inventory.read], mutating: true,
  arguments: {type: object, required: [units], properties: {units: {type: integer}}}, input: {id: "1", adjust: args.units},
  lookups: {places: {service: inventory.by_location, input: {id: "1"}}}, guards: [{require: len(places) > 0, message: It is kept nowhere.}]}`
	)
	gate := kit.NewGate(t)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: gate.Wrap})
	home := ownFolder(t, store, tool)
	server := home.Serve(t)
	bot := server.As(newKey(t, home, "bot", "--rights", "inventory.write,inventory.read,orders.read"))
	reads := func() int { return store.Requests() - store.Writes() }
	// A dry run makes the reads of one call. The first also asks about the shop.
	bot.Call(t, "guarded", `{"units":1,"dry_run":true}`).OK(t)
	start := reads()
	bot.Call(t, "guarded", `{"units":1,"dry_run":true}`).OK(t)
	each := reads() - start

	start = reads()
	done := make(chan answers, 1)
	go func() {
		done <- crowd(t, bot, 1+waiting, 1+waiting, "guarded", func(i int) kit.JSON { return jsonf(`{"units":%d}`, 1+i) })
	}()
	kit.Await(t, "the first write", gate.Arrived)
	// These ask nothing of the store, and give the others time to poll it if they would.
	crowd(t, bot, 200, 1, "get_order", always("{}")).count(t, "is required")
	gate.Open()
	kit.Equal(t, "writes", kit.Await(t, "the writes", done).count(t, ""), 1+waiting)
	// A call reads when it arrives, and again in its turn.
	if got, most := reads()-start, 3*each*(1+waiting); each == 0 || got > most {
		t.Errorf("the store got %d reads, want at most %d", got, most)
	}
	t.Logf("%d writes made %d reads; one alone makes %d", 1+waiting, reads()-start, each)
}
