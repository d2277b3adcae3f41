package answers

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestARepriceMissesNoProductWhileOthersLeaveTheList(t *testing.T) {
	t.Parallel()
	var hasShrunk atomic.Bool
	shrinking := func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			store.ServeHTTP(w, r)
			if r.URL.Query().Get("vendor") == "" || hasShrunk.Swap(true) {
				return
			}
			// The newest products are on the page that has just been read.
			for id := 306; id <= 310; id++ {
				edit := httptest.NewRequestWithContext(t.Context(), http.MethodPatch, fmt.Sprint("/api/admin/products/", id), strings.NewReader(`{"vendor":"Gone"}`))
				edit.Header.Set("Authorization", r.Header.Get("Authorization"))
				store.ServeHTTP(httptest.NewRecorder(), edit)
			}
		})
	}
	s := newShop(t, kit.StoreConfig{Wrap: shrinking})
	s.ownRange(t, 210)
	s.agent(t, "manager").call(t, "reprice", ownRise)
	kit.Equal(t, "products that stayed", len(s.prices(t, "Own")), 205)
	s.wantOwnPrices(t, 1100)
}

func TestWorkingThroughAListMissesNoRow(t *testing.T) {
	t.Parallel()
	s := plainShop(t)

	t.Run("shipping each page", func(t *testing.T) {
		a := s.agent(t, "default")
		for offset := kit.JSON("0"); isOffset(offset); {
			page := a.call(t, "list_orders", jsonf(`{"awaiting":"shipment","limit":10,"offset":%s}`, offset))
			var orders []map[string]string
			for _, number := range page.Get("orders").Column("number") {
				orders = append(orders, map[string]string{"number": number})
			}
			a.call(t, "ship_orders", jsonf(`{"orders":%s}`, kit.Encode(t, orders)))
			offset = page.Get("next_offset")
		}
		for _, status := range []string{"confirmed", "partial"} {
			kit.Equal(t, status+" orders", len(s.read(t, "/orders?status=%s", status).Items()), 0)
		}
	})

	t.Run("entering counts between pages", func(t *testing.T) {
		a := s.agent(t, "default")
		seen := map[string]int{}
		for offset := kit.JSON("0"); isOffset(offset); {
			page := a.call(t, "count_sheet", jsonf(`{"location":"main","offset":%s}`, offset))
			counts := decode[map[string]int](t, page.Get("on_hand"))
			maps.Copy(seen, counts)
			skus := slices.Sorted(maps.Keys(counts))
			for _, sku := range skus[:min(3, len(skus))] {
				a.call(t, "update_stock", jsonf(`{"lines":[{"sku":%q,"set":600}]}`, sku))
			}
			offset = page.Get("next_offset")
		}
		kit.Equal(t, "SKUs on the sheet", len(seen), len(s.all(t, "/locations/1/stock?nonzero=false&")))
	})
}

func isOffset(next kit.JSON) bool { return next != "" && next != "null" }
