package plans

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestRepricingAndUndoingTakeTwoSmallCalls(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, variants := s.agent(t, "merchandiser"), s.variants(t, 160)

	raised := agent.Call(t, "reprice", reprice(t, variants, 5))
	raised.OK(t).Want(t, `{"changed":160}`)
	s.wantMoved(t, variants, 5)
	row := raised.OK(t).Get("row")
	undone := agent.Call(t, "undo_change", jsonf(`{"row":%s}`, row))
	undone.OK(t).Want(t, `{"complete":true,"undone":160}`)
	s.wantMoved(t, variants, 0)
	s.wantEachWritten(t, 160, 2)
	if size := len(raised.JSON) + len(undone.JSON); size >= 2000 {
		t.Errorf("the two answers are %d bytes", size)
	}

	s.home.Trail(t, "--parent", "0", "--caller", "key:bot").Want(t, jsonf(`[{"tool":"undo_change","undoes":%s},{"tool":"reprice","id":%[1]s}]`, row))
	kit.Equal(t, "rows of effects", len(s.home.Trail(t, "--parent", string(row), "--limit", "200").Items()), 160)
	s.run(t, "audit", "verify").Want(t, 0)
}

func TestADryRunOfAPlanIsBriefAndWritesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	prices := agent.Call(t, "reprice", dryRun(reprice(t, s.variants(t, 160), 5))).OK(t)
	prices.Want(t, `{"would":"run","changes":160,"undoable":true}`)
	kit.Equal(t, "effects listed", len(prices.Get("effects").Items()), 20)
	parcels := agent.Call(t, "batch", dryRun(`{"tool":"create_fulfillment","rows":[{"number":"GC-000003"},{"number":"GC-000004"}]}`)).OK(t)
	parcels.Want(t, `{"changes":2,"undoable":false,"stays":"A parcel cannot be called back, and the customer is told."}`)
	kit.Equal(t, "writes", s.Writes(), 0)
}

const repeater = `
name: repeater
description: Reads and writes as often as it is told.
rights: [catalog.read, inventory.write]
mutating: true
arguments:
  type: object
  required: [reads, writes]
  properties:
    reads: {type: array, items: {type: integer}}
    writes: {type: array, items: {type: integer}}
lookups:
  found: {service: variants.get, for_each: args.reads, input: {id: item}}
steps:
  - {name: first, service: inventory.update, input: {id: 1, adjust: len(found) + 1}}
  - {name: rest, service: inventory.update, for_each: args.writes, input: {id: item, adjust: 1}}
`

func TestAPlanThatIsTooLargeIsRefusedBeforeItReadsItsRecords(t *testing.T) {
	t.Parallel()
	s := newShop(t, repeater)
	server := s.home.Serve(t)
	ones := func(n int) string { return "[1" + strings.Repeat(",1", n-1) + "]" }
	server.Call(t, "repeater", dryRun(jsonf(`{"reads":[],"writes":%s}`, ones(9999)))).OK(t).Want(t, `{"would":"hold","changes":10000}`)

	s.intercept(func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lacks(t, r.URL.Path, "/variants")
			store.ServeHTTP(w, r)
		})
	})
	server.Call(t, "repeater", jsonf(`{"reads":[],"writes":%s}`, ones(10_000))).Refused(t, "more than 10000 changes", "do the rest in further calls")
	server.Call(t, "repeater", jsonf(`{"reads":%s,"writes":[]}`, ones(10_001))).Refused(t, "more than 10000 requests", "do the rest in further calls")
	kit.Equal(t, "writes", s.Writes(), 0)
}

func TestALookupWithTooManyPagesStopsAtTheFirst(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, pages := s.agent(t, "manager"), make(chan string, 100)
	s.intercept(func(store http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", store)
		mux.HandleFunc("GET /api/admin/products", func(w http.ResponseWriter, r *http.Request) {
			pages <- r.URL.RawQuery
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"data":[{"id":1}],"meta":{"total":5001,"limit":200,"offset":0}}`))
		})
		return mux
	})
	agent.Call(t, "reprice", `{"whole_catalogue":true,"percent":5}`).Refused(t, "more than 5000 rows", "narrow the filter")
	kit.Equal(t, "pages read", len(pages), 1)
	kit.Equal(t, "writes", s.Writes(), 0)
}

const overview = `
name: overview
description: Reads several records.
rights: [catalog.read, orders.read]
mutating: false
lookups:
  order: {service: orders.get, input: {id: 3}}
  bought: {service: variants.get, input: {id: "order.line_items[0].variant_id ?? 0"}}
  products: {service: products.get, for_each: "[1, 2, 3]", if: item != 2, input: {id: item}}
  skipped: {service: orders.get, if: order.id == 4, input: {id: 4}}
result: |
  {sku: bought.sku, ids: map(products, #.id), skipped: skipped == nil}
`

func TestIndependentLookupsRunSideBySide(t *testing.T) {
	t.Parallel()
	s := newShop(t, overview)
	server := s.home.Serve(t)
	// No read of the three is answered until all have arrived.
	var barrier sync.WaitGroup
	barrier.Add(3)
	s.intercept(func(store http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", store)
		for _, path := range []string{"orders/3", "products/1", "products/3"} {
			mux.HandleFunc("/api/admin/"+path, func(w http.ResponseWriter, r *http.Request) {
				barrier.Done()
				all := make(chan struct{})
				go func() { barrier.Wait(); close(all) }()
				select {
				case <-all:
					store.ServeHTTP(w, r)
				case <-r.Context().Done():
				}
			})
		}
		return mux
	})
	server.Call(t, "overview", `{}`).OK(t).Want(t, `{"sku":"TOTE-001","ids":[1,3],"skipped":true}`)
}
