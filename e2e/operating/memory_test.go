//go:build linux

package operating

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// wantBoundedMemory lets calls run out of time while they wait for room, as they may on a busy machine.
func wantBoundedMemory(t *testing.T, server *kit.Server, got answers) {
	t.Helper()
	answered := got.count(t, "try again")
	if answered == 0 {
		t.Error("no call was answered")
	}
	t.Logf("%d of %d calls answered", answered, len(got))
	wantLowPeak(t, server)
}

func wantLowPeak(t *testing.T, server *kit.Server) {
	t.Helper()
	peak := server.PeakMemory(t)
	t.Logf("peak memory %d MB, with %s", peak/1e6, kit.RaceFlag())
	// The race detector multiplies memory.
	if kit.RaceFlag() == "-race=false" && peak > 200e6 {
		t.Errorf("peak memory is %d MB, want under 200", peak/1e6)
	}
}

func TestManyLongListsFitInMemory(t *testing.T) {
	const calls = 200
	for name, home := range map[string]func(*testing.T) *kit.Home{
		"a store in the process": func(t *testing.T) *kit.Home { return kit.NewHome(t, "--sandbox") },
		"a store elsewhere": func(t *testing.T) *kit.Home {
			var page kit.JSON
			store := kit.NewStore(t, kit.StoreConfig{Wrap: answering("/api/admin/orders", &page, calls)})
			page = store.Admin.Do(t, http.MethodGet, "/api/admin/orders?limit=200", "").Body
			return store.Home(t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := home(t).Serve(t)
			wantBoundedMemory(t, server, crowd(t, server.Client, calls, calls, "list_orders", always(`{"limit":200}`)))
		})
	}
}

func TestManyCallsOfManyLookupsFitInMemory(t *testing.T) {
	const calls = 200
	lookups := ""
	for i := range 8 {
		lookups += fmt.Sprintf("o%d: {service: orders.get, input: {id: '%d'}},", i, 1+i)
	}
	tool := "{name: say, description: d, rights: [orders.read], mutating: false, lookups: {" + lookups + "}, result: '[o0.id, o1.id, o2.id, o3.id, o4.id, o5.id, o6.id, o7.id]'}"
	// Each reply is too small to need a place of its own.
	order := `{"data":{"id":1,"metadata":{"notes":[` + strings.Repeat(note, 40<<10/len(note)) + `{}]}}}`
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/api/admin/orders/") {
				store.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(order))
		})
	}})
	server := ownFolder(t, store, tool).Serve(t)
	wantBoundedMemory(t, server, crowd(t, server.Client, calls, calls, "say", always("")))
}

const note = `{"by":"somebody","at":1700000000,"text":"a few words"},`

// Replies are of each size that needs another kind of place, and just under the first.
func TestLargeRepliesFitInMemory(t *testing.T) {
	for size, calls := range map[int]int{60 << 10: 250, 640 << 10: 40, 1000 << 10: 40, 6 << 20: 4} {
		t.Run(fmt.Sprint(size>>10, " KiB"), func(t *testing.T) {
			server := serveNotes(t, listOf(note, size), calls)
			wantBoundedMemory(t, server, crowd(t, server.Client, calls, calls, "say", always("")))
		})
	}
}

// Each reply is just under a limit: that of its size, that of its decoded values, or that of a kind of place.
func TestRepliesOfEveryShapeFitInMemory(t *testing.T) {
	var members strings.Builder
	for i := range 850_000 {
		fmt.Fprintf(&members, `"%d":0,`, i)
	}
	for name, load := range map[string]struct {
		notes string
		calls int
	}{
		"long texts":               {listOf(`{"text":"`+strings.Repeat("a, b: ", 20)+`"},`, 16<<20-100), 3},
		"numbers":                  {listOf("1000,", 7<<20), 3},
		"one wide object":          {"{" + members.String() + `"last":0}`, 3},
		"tiny objects":             {listOf(`{"a":0},`, 1400<<10), 3},
		"tiny objects under 1 MiB": {listOf(`{"a":0},`, 1000<<10), 12},
		"tiny objects in 60 KiB":   {listOf(`{"a":0},`, 60<<10), 250},
	} {
		t.Run(name, func(t *testing.T) {
			server := serveNotes(t, load.notes, load.calls)
			wantBoundedMemory(t, server, crowd(t, server.Client, load.calls, load.calls, "say", always("")))
		})
	}
}

func TestAReplyOfTooManyValuesIsRefused(t *testing.T) {
	server := serveNotes(t, listOf(note, 16<<20-100), 1)
	server.Call(t, "say", "").Refused(t, "limit of 64 MiB once its values are decoded")
	wantLowPeak(t, server)
}

// largeStatement needs most of the memory that one may have.
const largeStatement = `{"sql":"with recursive n(i) as (select 1 union all select i + 1 from n limit 380) select count(*) from (select i || zeroblob(100000) as x from n group by x)"}`

func TestLargeStatementsFitInMemory(t *testing.T) {
	const calls = 3
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	server := home.Serve(t, "--toolsets", "insights")
	// One caller may run only two at once.
	other := server.Client
	other.Token = newKey(t, home, "other", "--profile", "analyst")
	ofOther := make(chan answers, 1)
	go func() { ofOther <- crowd(t, other, 2*calls, calls, "query", always(largeStatement)) }()
	wantBoundedMemory(t, server, append(crowd(t, server.Client, 2*calls, calls, "query", always(largeStatement)), <-ofOther...))
}

// The replies are the heaviest of which several are decoded at once.
func TestLargeStatementsBesideLargeRepliesFitInMemory(t *testing.T) {
	const calls = 40
	server := serveNotes(t, listOf(note, 640<<10), calls, "--toolsets", "all")
	statements := make(chan answers, 1)
	go func() { statements <- crowd(t, server.Client, 8, 2, "query", always(largeStatement)) }()
	wantBoundedMemory(t, server, append(crowd(t, server.Client, calls, calls, "say", always("")), <-statements...))
}

func listOf(item string, size int) string { return "[" + strings.Repeat(item, size/len(item)) + "{}]" }

// serveNotes has a tool that decodes an order with these notes.
func serveNotes(t *testing.T, notes string, together int, flags ...string) *kit.Server {
	t.Helper()
	const tool = "{name: say, description: d, service: orders.get, rights: [orders.read], mutating: false, input: {id: '1'}, result: len(data.metadata.notes)}"
	order := jsonf(`{"data":{"id":1,"metadata":{"notes":%s}}}`, notes)
	return ownFolder(t, kit.NewStore(t, kit.StoreConfig{Wrap: answering("/api/admin/orders/1", &order, together)}), tool).Serve(t, flags...)
}

// answering holds a route's requests until so many have come, and then answers them all at once.
func answering(path string, reply *kit.JSON, together int) kit.Middleware {
	arrivals, open := make(chan struct{}, together), make(chan struct{})
	go func() {
		for range together {
			<-arrivals
		}
		close(open)
	}()
	return func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != path {
				store.ServeHTTP(w, r)
				return
			}
			arrivals <- struct{}{}
			select {
			case <-open:
				w.Header().Set("Content-Type", "application/json")
				_, _ = w.Write([]byte(*reply))
			case <-r.Context().Done():
			}
		})
	}
}
