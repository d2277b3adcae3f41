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
	peak := server.PeakMemory(t)
	t.Logf("%d of %d calls answered; peak memory %d MB, with %s", answered, len(got), peak/1e6, kit.RaceFlag())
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
// One near the limit of 16 MiB takes more by itself, as docs/limits.md says.
func TestLargeRepliesFitInMemory(t *testing.T) {
	const tool = "{name: say, description: d, service: orders.get, rights: [orders.read], mutating: false, input: {id: '1'}, result: len(data.metadata.notes)}"
	for size, calls := range map[int]int{60 << 10: 250, 1000 << 10: 40, 6 << 20: 4} {
		t.Run(fmt.Sprint(size>>10, " KiB"), func(t *testing.T) {
			order := jsonf(`{"data":{"id":1,"metadata":{"notes":[%s{}]}}}`, strings.Repeat(note, size/len(note)))
			server := ownFolder(t, kit.NewStore(t, kit.StoreConfig{Wrap: answering("/api/admin/orders/1", &order, calls)}), tool).Serve(t)
			wantBoundedMemory(t, server, crowd(t, server.Client, calls, calls, "say", always("")))
		})
	}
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
