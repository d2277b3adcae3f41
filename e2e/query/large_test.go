package query

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// A largeShop has more products, and more orders, than a list that is read whole may have.
type largeShop struct {
	shop
	admin agent
	// orderSearches counts the requests that have the store search its orders.
	orderSearches *atomic.Int64
	orders        []largeOrder
}

type largeAmount struct {
	Minor int `json:"amount_minor"`
}

type largeOrder struct {
	ID                   int
	Number, Name, Status string
	Payment              string    `json:"payment_status"`
	CreatedAt            time.Time `json:"created_at"`
	Total, Discount      largeAmount
	Discounts            []struct{ Code string }
	Refunds              []struct {
		Status    string
		Amount    largeAmount
		CreatedAt time.Time `json:"created_at"`
	}
}

func newLargeShop(t *testing.T) largeShop {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.db")
	seeded, err := sandbox.Open(sandbox.Config{Path: path, Products: 5200, Orders: 6000})
	kit.Check(t, err)
	kit.Check(t, seeded.Close())
	s := largeShop{orderSearches: new(atomic.Int64)}
	s.shop = newShop(t, kit.StoreConfig{Path: path, Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/admin/orders" && r.URL.Query().Has("q") {
				s.orderSearches.Add(1)
			}
			store.ServeHTTP(w, r)
		})
	}})
	s.admin = s.agent(t, "unrestricted")
	for offset := 0; len(s.orders) == offset; offset += 200 {
		s.orders = append(s.orders, decode[[]largeOrder](t, s.Admin.Data(t, fmt.Sprint("/api/admin/orders?limit=200&offset=", offset)))...)
	}
	return s
}

// within wants a call to succeed, and to cost the store at most so many requests.
func (s largeShop) within(t *testing.T, most int, a agent, tool string, arguments kit.JSON) kit.JSON {
	t.Helper()
	before := s.Requests()
	result := a.try(t, tool, arguments).OK(t)
	made := s.Requests() - before
	t.Logf("%s %.80s: %d requests", tool, arguments, made)
	if made > most {
		t.Errorf("%s may make %d requests", tool, most)
	}
	return result
}

// onceLoaded repeats a call for as long as it is told to.
func onceLoaded(t *testing.T, a agent, tool string, arguments kit.JSON) {
	t.Helper()
	reply := a.try(t, tool, arguments)
	for strings.Contains(string(reply.JSON), "still loading") {
		reply = a.try(t, tool, arguments)
	}
	reply.OK(t)
}

func (s largeShop) ordersWhere(keep func(largeOrder) bool) []largeOrder {
	return slices.DeleteFunc(slices.Clone(s.orders), func(o largeOrder) bool { return !keep(o) })
}

func (s largeShop) draft(t *testing.T, title, sku string) kit.JSON {
	t.Helper()
	body := jsonf(`{"title":%q,"sku":%q,"price_minor":5000,"status":"draft","vendor":"Rare & Co"}`, title, sku)
	return send(t, s.Admin, http.MethodPost, "/api/admin/products", body)
}

func dollarsOf(minor int) string {
	whole := fmt.Sprint(minor / 100)
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	return fmt.Sprintf("$%s.%02d", whole, minor%100)
}

// The parts share one shop, and count its requests, so they run in order.
func TestALargeShop(t *testing.T) {
	t.Parallel()
	s := newLargeShop(t)
	t.Run("a SKU that is on sale needs no copy", s.checkSKUsOnSale)
	t.Run("the orders that wait need no copy", s.checkWaitingOrders)
	onceLoaded(t, s.admin, "query", `{"sql":"select count(*) from orders union all select count(*) from products"}`)
	t.Run("the briefing", s.checkBriefing)
	t.Run("refunds by their day", s.checkRefunds)
	t.Run("what a code earned", s.checkCode)
	t.Run("what to reorder", s.checkReorder)
	t.Run("a search under a mask", s.checkMaskedSearch)
	t.Run("drafts and loose spellings", s.checkDrafts)
	t.Run("five join a long collection", s.checkCollection)
}

func (s largeShop) checkSKUsOnSale(t *testing.T) {
	s.within(t, 12, s.admin, "update_stock", `{"lines":[{"sku":"TOTE-001","set":480}]}`).Want(t, `{"changed":1,"examples":[{"on_hand":480}]}`)
	s.within(t, 10, s.admin, "reprice", `{"skus":["TOTE-001"],"percent":10}`).Want(t, `{"changed":1,"examples":[{"price":"$44.00"}]}`)
	s.within(t, 14, s.admin, "schedule_sale", `{"name":"Later","percent":10,"first_day":"2099-01-03","last_day":"2099-01-04","skus":["TOTE-001"]}`).
		Want(t, `{"variants":1}`)
	s.within(t, 10, s.admin, "update_products", `{"product_ids":[1,2],"add_tags":["large"]}`).Want(t, `{"changed":2}`)
	s.admin.try(t, "reprice", `{"skus":["TOTE-001"],"vendor":"Nobody","percent":10}`).Refused(t, `"unknown":["TOTE-001"]`)
	copies, err := filepath.Glob(filepath.Join(s.temp, "gocommerce-mcp-copies-*"))
	kit.Check(t, err)
	kit.Equal(t, "folders of copies", len(copies), 0)
}

func (o largeOrder) awaitsShipment() bool {
	return (o.Status == "confirmed" || o.Status == "partial") && o.Payment != "refunded"
}

func (o largeOrder) awaitsPayment() bool {
	return o.Status == "pending" || (o.Status != "cancelled" && (o.Payment == "pending" || o.Payment == "failed"))
}

func (s largeShop) checkWaitingOrders(t *testing.T) {
	waiting := s.ordersWhere(largeOrder.awaitsShipment)
	s.within(t, 7, s.admin, "list_orders", `{"awaiting":"shipment","limit":2}`).
		Want(t, jsonf(`{"total":%d,"orders":[{"id":%d},{"id":%d}]}`, len(waiting), waiting[0].ID, waiting[1].ID))
}

func (s largeShop) checkBriefing(t *testing.T) {
	toShip, unpaid, owed := s.ordersWhere(largeOrder.awaitsShipment), s.ordersWhere(largeOrder.awaitsPayment), 0
	for _, o := range unpaid {
		owed += o.Total.Minor
	}
	briefing := s.within(t, 16, s.admin, "daily_briefing", `{}`)
	briefing.Want(t, jsonf(`{"to_ship":{"count":%d},"awaiting_payment":{"count":%d,"total":%q}}`, len(toShip), len(unpaid), dollarsOf(owed)))
	kit.Equal(t, "the oldest", briefing.Get("to_ship.oldest.0.number").Text(), toShip[len(toShip)-1].Number)
}

func (s largeShop) checkRefunds(t *testing.T) {
	answer := s.within(t, 12, s.admin, "compare_sales", `{"period":"last_30_days"}`)
	first, last, refunded := answer.Get("period.first_day").Text(), answer.Get("period.last_day").Text(), 0
	for _, o := range s.orders {
		for _, r := range o.Refunds {
			if day := r.CreatedAt.UTC().Format(time.DateOnly); r.Status == "succeeded" && day >= first && day <= last {
				refunded += r.Amount.Minor
			}
		}
	}
	kit.Equal(t, "there are refunds", refunded > 0, true)
	kit.Equal(t, "refunded", answer.Get("sales.refunded").Text(), dollarsOf(refunded))
}

func (s largeShop) checkCode(t *testing.T) {
	used := s.ordersWhere(func(o largeOrder) bool {
		return o.Status != "cancelled" && len(o.Discounts) > 0 && o.Discounts[0].Code == "WELCOME10"
	})
	sales, given := 0, 0
	for _, o := range used {
		sales, given = sales+o.Total.Minor, given+o.Discount.Minor
	}
	kit.Equal(t, "it was used", len(used) > 0, true)
	s.within(t, 8, s.admin, "list_offers", `{"code":"welcome10"}`).
		Want(t, jsonf(`{"earned":{"orders":%d,"sales":%q,"given_away":%q}}`, len(used), dollarsOf(sales), dollarsOf(given)))
}

func lastThirtyDays() string {
	today := time.Now().UTC()
	return "from=" + today.AddDate(0, 0, -30).Format(time.DateOnly) + "&to=" + today.Format(time.DateOnly)
}

func (s largeShop) checkReorder(t *testing.T) {
	report := s.within(t, 14, s.admin, "reorder_report", `{}`)
	// The store's own report must have the same units for the variants that sold most.
	bySKU := map[string]string{}
	for _, row := range s.Admin.Data(t, "/api/admin/reports/top-products?by=variant&sort=units&limit=200&"+lastThirtyDays()).Items() {
		bySKU[row.Get("sku").Text()] = string(row.Get("units"))
	}
	compared := 0
	for _, row := range s.admin.try(t, "reorder_report", `{"days":3000}`).OK(t).Get("variants").Items() {
		if units, isListed := bySKU[row.Get("sku").Text()]; isListed {
			compared++
			kit.Equal(t, "sold of "+row.Get("sku").Text(), string(row.Get("sold_in_30_days")), units)
		}
	}
	kit.Equal(t, "some were compared", compared > 0, true)

	// One vendor's products are read from the store, and not from the copy.
	urgent := report.Get("variants.0")
	product := s.Admin.Data(t, "/api/products/sku/"+urgent.Get("sku").Text())
	ofVendor := s.admin.try(t, "reorder_report", jsonf(`{"vendor":%s}`, product.Get("vendor"))).OK(t)
	kit.Equal(t, "the most urgent", ofVendor.Get("variants.0"), urgent)
}

func (s largeShop) checkMaskedSearch(t *testing.T) {
	support, name := s.agent(t, "support"), s.orders[0].Name
	theirs := s.ordersWhere(func(o largeOrder) bool { return strings.Contains(o.Name, name) })
	onceLoaded(t, support, "list_orders", jsonf(`{"query":%q}`, name))
	s.within(t, 12, support, "list_orders", jsonf(`{"query":%q,"limit":2}`, strings.ToUpper(name))).
		Want(t, jsonf(`{"total":%d,"next_offset":2,"orders":[{"id":%d},{"id":%d}]}`, len(theirs), theirs[0].ID, theirs[1].ID))

	// The store's own search also looks into emails, which have no space.
	for arguments, query := range map[string]string{
		`"status":"delivered"`:                                    "status=delivered",
		`"sort":"total","descending":true`:                        "sort=total&order=desc",
		`"sort":"created_at","offset":1`:                          "sort=created_at&offset=1",
		`"to":"` + theirs[1].CreatedAt.Format(time.RFC3339) + `"`: "to=" + theirs[1].CreatedAt.UTC().Format(time.RFC3339),
	} {
		got := support.try(t, "list_orders", jsonf(`{"query":%q,"limit":5,%s}`, name, arguments)).OK(t)
		want := s.Admin.Data(t, "/api/admin/orders?limit=5&q="+strings.ReplaceAll(name, " ", "+")+"&"+query)
		kit.Equal(t, arguments, fmt.Sprint(got.Get("orders").Column("number")), fmt.Sprint(want.Column("number")))
	}
	support.try(t, "list_orders", `{"query":"example.com"}`).OK(t).Want(t, `{"total":0}`)
	support.try(t, "list_orders", `{"query":"GC-","awaiting":"shipment","limit":2}`).OK(t).
		Want(t, jsonf(`{"total":%d}`, len(s.ordersWhere(largeOrder.awaitsShipment))))
	kit.Equal(t, "searches that reached the store", s.orderSearches.Load(), 0)
}

func (s largeShop) checkDrafts(t *testing.T) {
	made := s.draft(t, "Maker’s Lamp", "LATE-001")
	s.within(t, 14, s.admin, "get_product", `{"product":"LATE-001"}`).Want(t, jsonf(`{"id":%s}`, made.Get("id")))
	s.within(t, 18, s.admin, "set_variant_price", `{"sku":"late-001","price_minor":6000}`)
	s.within(t, 18, s.admin, "update_stock", `{"lines":[{"sku":"late-001","set":7}]}`).Want(t, `{"examples":[{"sku":"LATE-001","on_hand":7}]}`)
	s.within(t, 14, s.admin, "list_products", `{"vendor":"rare & co"}`).Want(t, `{"total":1}`)

	send(t, s.Admin, http.MethodPatch, "/api/admin/variants/"+made.Get("variants.0.id").Text(), `{"price_minor":7000}`)
	s.within(t, 18, s.admin, "reprice", `{"skus":["LATE-001"],"percent":10}`).Want(t, `{"examples":[{"price":"$77.00"}]}`)

	before := s.Requests()
	s.admin.try(t, "update_stock", `{"lines":[{"sku":"NOPE","set":7}]}`).Refused(t, `"unknown":["NOPE"]`)
	kit.Equal(t, "an unknown SKU costs few requests", s.Requests()-before <= 10, true)
}

func (s largeShop) checkCollection(t *testing.T) {
	size := func() int {
		page := s.Admin.Do(t, http.MethodGet, "/api/admin/collections/3/products?limit=1", "")
		return decode[int](t, page.Body.Get("meta.total"))
	}
	before, front := size(), s.Admin.Data(t, "/api/admin/collections/3/products?limit=5").Column("title")
	kit.Equal(t, "it is long", before > 200, true)
	var names []string
	for i := range 5 {
		s.draft(t, fmt.Sprint("Newcomer ", i), fmt.Sprint("NEW-", i))
		names = append(names, fmt.Sprint("NEW-", i))
	}
	arguments := jsonf(`{"collection":"Gifts","add":%s}`, kit.Encode(t, names))
	s.within(t, 70, s.admin, "curate_collection", arguments).Want(t, jsonf(`{"products":%d,"first":%s}`, before+5, kit.Encode(t, front)))
	kit.Equal(t, "products", size(), before+5)
	last := s.Admin.Data(t, fmt.Sprint("/api/admin/collections/3/products?offset=", before)).Column("title")
	kit.Equal(t, "the last", strings.Join(slices.Sorted(slices.Values(last)), ","), "Newcomer 0,Newcomer 1,Newcomer 2,Newcomer 3,Newcomer 4")
}
