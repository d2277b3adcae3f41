package batch

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// batchSize is several times what a plan has in flight, so a stop leaves some.
const batchSize = 40

func TestADryRunCountsTheRowsAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	arguments, _ := s.raise(t)
	manager.batch(t, with(arguments, `"dry_run":true`)).OK(t).Want(t, `{"would":"run","changes":40}`)
	steep := manager.batch(t, with(ofSelect("update_variant", "select sku, 1 as price_minor from variants where id < 3"), `"dry_run":true`)).OK(t)
	steep.Want(t, `{"would":"hold","changes":2}`)
	kit.Equal(t, "writes", s.Writes(), 0)
	s.server.Data(t, "/api/admin/x/mcp/approvals").Want(t, `[]`)
}

func TestASelectGivesFlagsAndLists(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	manager.batch(t, ofSelect("update_variant", "select sku, 0 as active from variants where id = 14")).OK(t)
	manager.batch(t, ofSelect("update_product", "select 11 as product_id, json_array('a', 'b') as tags")).OK(t)
	s.Admin.Data(t, "/api/admin/products/11").Want(t, `{"tags":["a","b"],"variants":[{"active":false},{"active":true},{"active":true}]}`)
}

func TestRowsMaySetDifferentFieldsOfOneRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager, before := s.agent(t, "manager"), s.variants(t)
	result := manager.batch(t, ofRows("update_variant", toteCost, `{"sku":"TOTE-001","price_minor":4100}`)).OK(t)
	after := slices.Clone(before)
	after[0].Cost.Minor, after[0].Price.Minor = 1600, 4100
	s.wantVariants(t, after)
	manager.undo(t, result)
	s.wantVariants(t, before)
}

func TestProgressArrivesWhileABatchRuns(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	arguments, after := s.raise(t)
	var seen atomic.Int64
	released := make(chan struct{})
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if seen.Add(1) > 1 {
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		store.ServeHTTP(w, r)
	}))
	params := &mcp.CallToolParams{Name: "batch", Arguments: json.RawMessage(arguments)}
	params.SetProgressToken("job")
	done := make(chan error, 1)
	go func() {
		_, err := manager.CallTool(t.Context(), params)
		done <- err
	}()
	kit.Encode(t, kit.Await(t, "progress", manager.progress)).Want(t, `{"progressToken":"job","progress":1,"total":40}`)
	close(released)
	kit.Check(t, kit.Await(t, "the result", done))
	s.wantVariants(t, after)
}

func TestARowThatTheStoreRejectsDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	// Order 8 was never paid.
	arguments := with(ofRows("refund_order", `{"order_id":8,"amount_minor":100}`, aRefund, `{"order_id":5,"amount_minor":100}`), `"idempotency_key":"k"`)
	for range 2 {
		reply := manager.batch(t, arguments)
		t.Log(kit.TextOf(reply))
		reply.Refused(t, "2 of 3", "GC-000008")
	}
	s.wantWrittenOnce(t, 2)
}

func TestAnotherServerCarriesOnAStoppedBatch(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		manager, before := s.agent(t, "manager"), s.variants(t)
		// A select that ran again would raise the first prices twice.
		arguments := ofSelect("update_variant", fmt.Sprint("select sku, price_minor + 1 as price_minor from variants order by product_id, id limit ", batchSize))
		_, after := s.raise(t)
		s.refuseOnce("/variants/3", http.StatusUnauthorized, "unauthorized")
		stopped := manager.batch(t, arguments)
		t.Log(kit.TextOf(stopped))
		stopped.Refused(t, "of 40 changes were made")

		replica := connect(t, s.serve(t), manager.token)
		arguments = with(arguments, fmt.Sprintf(`"idempotency_key":%q`, kit.Find(t, `idempotency_key "([^"]+)"`, stopped)))
		result := replica.batch(t, arguments).OK(t)
		result.Want(t, `{"changes":40}`)
		replica.batch(t, arguments).OK(t).Want(t, result)
		s.wantVariants(t, after)
		s.wantWrittenOnce(t, batchSize)

		replica.undo(t, result)
		s.wantVariants(t, before)
		s.run(t, "audit", "verify").Want(t, 0)
	})
}

func TestRowsOfSeveralStepsCarryOnWithTheirOwnIDs(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		manager := s.agent(t, "manager")
		var rows []string
		for i := range batchSize {
			rows = append(rows, fmt.Sprintf(`{"title":"Cap %d","price_minor":900,"image_urls":["https://example.com/cap-%d.jpg"],"collections":["Gifts"]}`, i, i))
		}
		arguments := with(ofRows("launch_product", rows...), `"idempotency_key":"caps"`)
		s.refuseOnce("/products/105/media", http.StatusUnauthorized, "unauthorized")
		manager.batch(t, arguments).Refused(t, "of 160 changes were made")

		connect(t, s.serve(t), manager.token).batch(t, arguments).OK(t).Want(t, `{"changes":160}`)
		s.wantWrittenOnce(t, 4*batchSize)
		for _, p := range readAll[product](t, s, "products")[100:] {
			path := fmt.Sprint("/api/admin/products/", p.ID)
			kit.Contains(t, string(s.Admin.Data(t, path+"/media")), "/cap-"+strings.TrimPrefix(p.Title, "Cap ")+".jpg")
			s.Admin.Data(t, path).Want(t, `{"collections":[{"title":"Gifts"}]}`)
		}
	})
}

func TestRowsShareTheirLookups(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager := s.agent(t, "manager")
	readsOfCategories := func(from, rows int) (count int) {
		var list []string
		for i := range rows {
			list = append(list, fmt.Sprintf(`{"product_id":%d,"category":"Kitchen"}`, from+i))
		}
		s.takeRequests()
		manager.batch(t, ofRows("update_product", list...)).OK(t)
		reads, _ := s.takeRequests()
		for address, times := range reads {
			if strings.Contains(address, "/categories") {
				count += times
			}
		}
		return count
	}
	ofOne := readsOfCategories(1, 1)
	kit.Equal(t, "one row reads the categories", ofOne > 0, true)
	kit.Equal(t, "reads of the categories by many rows", readsOfCategories(2, batchSize), ofOne)
}

func TestABatchCostsTheStoreNoMoreThanItsRows(t *testing.T) {
	t.Parallel()
	tw := newTwins(t)
	arguments, _ := tw.batched.raise(t)
	tw.batcher.batch(t, arguments).OK(t)
	for _, row := range arguments.Get("rows").Items() {
		tw.caller.try(t, "update_variant", row).OK(t)
	}
	t.Logf("%d requests for the batch, and %d for its rows", tw.batched.Requests(), tw.single.Requests())
	kit.Equal(t, "the batch makes fewer requests", tw.batched.Requests() < tw.single.Requests(), true)
}

func TestRowsMayAddDifferentMembersToOneGroup(t *testing.T) {
	t.Parallel()
	manager := newShop(t).agent(t, "manager")
	const first, second = `{"group":"Newsletter","add":["a@example.com"]}`, `{"group":"Newsletter","add":["b@example.com"]}`
	manager.batch(t, with(ofRows("update_group", first, second), `"dry_run":true`)).OK(t).Want(t, `{"changes":2}`)
	manager.batch(t, ofRows("update_group", first, first)).Refused(t, "Row 2", "make them one row")
}

func TestAChangeThatWasUndoneIsNoRepeat(t *testing.T) {
	t.Parallel()
	manager := newShop(t).agent(t, "manager")
	const warning = "the same change was made"
	stock := ofRows("update_stock", `{"lines":[{"sku":"MUG-001","adjust":1}]}`)
	both := ofRows("update_stock", `{"lines":[{"sku":"MUG-001","adjust":1}]}`, `{"lines":[{"sku":"TOTE-001","adjust":6000}]}`)
	made := manager.batch(t, stock).OK(t)
	manager.batch(t, both).Refused(t, "held for approval", warning)
	manager.undo(t, made)
	held := manager.batch(t, both)
	held.Refused(t, "held for approval")
	lacks(t, kit.TextOf(held), warning)
}
