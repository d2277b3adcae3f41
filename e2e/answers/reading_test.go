package answers

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestOneDayIsThatWholeDayInTheShopsZone(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{TimeZone: "Pacific/Auckland"})
	a := s.agent(t, "analyst")
	zone, err := time.LoadLocation("Pacific/Auckland")
	kit.Check(t, err)
	placed := map[string]int{}
	for _, order := range s.all(t, "/orders?") {
		placed[decode[time.Time](t, order.Get("created_at")).In(zone).Format(time.DateOnly)]++
	}
	for back := 2; back < 8; back++ {
		a.call(t, "list_orders", jsonf(`{"from":%q,"to":%[1]q}`, day(-back))).Want(t, jsonf(`{"total":%d}`, placed[day(-back)]))
	}

	moved := s.post(t, "/variants/3/inventory", `{"adjust":4}`)
	today := decode[time.Time](t, s.read(t, "/variants/%s/movements", moved.Get("id")).Get("0.created_at")).In(zone).Format(time.DateOnly)
	a.call(t, "list_stock_movements", jsonf(`{"variant_id":3,"kind":"adjust","from":%q,"to":%[1]q}`, today)).Want(t, `{"movements":[{"on_hand_delta":4}]}`)
}

func TestAnswersSayWhatTheyAre(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")

	t.Run("a count is its location's", func(t *testing.T) {
		got := a.call(t, "update_stock", `{"location":"shop","lines":[{"sku":"MUG-001","set":17},{"sku":"TOTE-001","adjust":5}]}`)
		got.Want(t, `{"examples":[{"sku":"MUG-001","location":"shop","on_hand":17},{"sku":"TOTE-001","location":"shop","on_hand":5}]}`)
		kit.Equal(t, "mugs in the shop", s.onHand(t, 2, "shop"), 17)
		s.agent(t, "default").call(t, "update_variant_inventory", `{"variant_id":2,"location_id":2,"set":18}`).Want(t, `{"at_location":{"on_hand":18}}`)
	})

	t.Run("a refund counts on the day on which it was made", func(t *testing.T) {
		figures := func(period string) kit.JSON {
			return a.call(t, "compare_sales", jsonf(`{"period":%q}`, period)).Get("sales")
		}
		cents := func(sales kit.JSON) int {
			return decode[int](t, kit.JSON(strings.TrimLeft(strings.NewReplacer("$", "", ",", "", ".", "").Replace(sales.Get("refunded").Text()), "0")+"0")) / 10
		}
		closed, today := figures("last_month"), figures("today")
		closed.Want(t, `{"net":null}`)
		lastMonth := a.call(t, "list_orders", `{"period":"last_month","status":"delivered","payment_status":"paid","limit":50}`).Get("orders")
		for _, order := range lastMonth.Items() {
			if order.Get("payment_method").Text() == "card" && order.Get("refunded_minor") == "0" {
				s.post(t, "/orders/"+order.Get("id").Text()+"/refund", `{"amount_minor":700}`)
				break
			}
		}
		figures("last_month").Want(t, closed)
		kit.Equal(t, "more refunded today", cents(figures("today"))-cents(today), 700)
	})

	t.Run("a hold and a dry run give names", func(t *testing.T) {
		held := a.held(t, "reprice", `{"skus":["MUG-001"],"percent":50}`, "MUG-001")
		lacks(t, kit.TextOf(held), "variant 2")
		rehearsal := a.call(t, "launch_product",
			`{"title":"Oak Table","price_minor":14500,"image_urls":["https://example.com/oak.png"],"collections":["Gifts"],"dry_run":true}`)
		summaries := string(rehearsal.Get("effects"))
		kit.Contains(t, summaries, "Oak Table", "Gifts")
		lacks(t, summaries, "earlier step", "the new product")
	})

	t.Run("a customer has all the orders of their email", func(t *testing.T) {
		for _, name := range []string{"Zoe Vance", "Z. Vance", "Zoe Vance"} {
			s.post(t, "/orders/"+s.buy(t, purchase{variant: 2, email: "zoe@example.com", name: name}).Get("id").Text()+"/mark-paid", `{}`)
		}
		for _, name := range []string{"Zoe Vance", "Z. Vance", "zoe@example.com"} {
			a.call(t, "get_customer", jsonf(`{"customer":%q}`, name)).Want(t, `{"orders":3,"spent":"$90.00"}`)
		}
	})

	t.Run("descriptions warn of what the store does", func(t *testing.T) {
		described := map[string]string{}
		for tool, err := range s.agent(t, "default").Tools(t.Context(), nil) {
			kit.Check(t, err)
			described[tool.Name] = string(kit.Encode(t, tool))
		}
		kit.Contains(t, described["update_group"], "Verified")
		kit.Contains(t, described["list_customers"], "counts only the orders under it")
	})

	t.Run("a wildcard in a name is plain text", func(t *testing.T) {
		id, _ := s.product(t, "100% Wool_Hat", "HAT-8", 3000)
		s.product(t, "100 Pure Wool Hat", "HAT-9", 3000)
		a.call(t, "get_product", `{"product":"100% Wool_Hat"}`).Want(t, jsonf(`{"id":%d}`, id))
		a.try(t, "update_product", `{"product":"Stoneware M_g","status":"draft"}`).Refused(t)
	})

	t.Run("no collection is left out in silence", func(t *testing.T) {
		for i := range 247 {
			s.post(t, "/collections", jsonf(`{"title":"Shelf %d"}`, i))
		}
		first := a.call(t, "describe_shop", `{}`)
		rest := a.call(t, "describe_shop", jsonf(`{"collections_offset":%s}`, first.Get("next_collections_offset")))
		kit.Equal(t, "collections", len(first.Get("collections").Items())+len(rest.Get("collections").Items()), 250)
		last := rest.Get("collections.49")
		a.call(t, "curate_collection", jsonf(`{"collection":%s,"add":["MUG-001"]}`, last.Get("title")))
		s.read(t, "/collections/%s/products", last.Get("id")).Want(t, `[{"id":2}]`)
	})
}

// searches keeps what the store was asked to search for.
type searches struct {
	mu    sync.Mutex
	asked []string
}

func (s *searches) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.URL.Query().Get("q"), r.URL.Query().Get("email"))
		s.mu.Unlock()
		store.ServeHTTP(w, r)
	})
}

func (s *searches) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.ToLower(fmt.Sprint(s.asked))
}

func TestWhatIsConcealedCannotBeSearchedFor(t *testing.T) {
	t.Parallel()
	var store searches
	s := newShop(t, kit.StoreConfig{Wrap: store.wrap}, "{kind: profile, name: analyst, extends: analyst, tools: [list_customers]}")
	analyst, support := s.agent(t, "analyst"), s.agent(t, "support")
	for _, tool := range []string{"list_orders", "list_customers"} {
		for _, query := range []string{"ava.c", "Ava Carter", "ava.carter@example.com"} {
			reply := analyst.try(t, tool, jsonf(`{"query":%q}`, query))
			if reply.Get("result.isError") != "true" {
				reply.OK(t).Want(t, `{"total":0}`)
			}
		}
	}
	support.call(t, "list_orders", `{"query":"ava.c"}`).Want(t, `{"total":0}`)
	analyst.try(t, "list_orders", `{"email":"ava.carter@example.com"}`).Refused(t)
	lacks(t, store.String(), "ava")

	analyst.call(t, "list_orders", `{"query":"GC-000431"}`).Want(t, `{"orders":[{"id":431}]}`)
	hers := len(s.all(t, "/orders?q=Ava+Carter&"))
	support.call(t, "list_orders", `{"query":"Ava Carter"}`).Want(t, jsonf(`{"total":%d}`, hers))
}
