package answers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A churn stands before the store, and makes a third of the rows of every paged list come and go.
// The store itself can delete few kinds of row.
type churn struct {
	mu sync.Mutex
	// A list whose rows have ids is filled up to this length with copies.
	length int
	seed   uint64
	// In round 0, only the rows that always stay are there. Each of the next few reads starts a round.
	round, changesLeft uint64
	lists              map[string][]kit.JSON
}

func (c *churn) reset(seed uint64, length int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if length != c.length {
		c.lists = map[string][]kit.JSON{}
	}
	c.seed, c.length, c.round, c.changesLeft = seed, length, 0, 0
}

func (c *churn) change(times uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changesLeft = times
}

func (c *churn) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rows, isList := c.rowsNow(store, r)
		if !isList {
			store.ServeHTTP(w, r)
			return
		}
		limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
		offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
		page := rows[min(offset, len(rows)):min(offset+limit, len(rows))]
		_, _ = fmt.Fprintf(w, `{"data":[%s],"meta":{"total":%d,"limit":%d,"offset":%d,"page":%d,"total_pages":%d}}`,
			strings.Join(page, ","), len(rows), limit, offset, offset/limit+1, (len(rows)+limit-1)/limit)
	})
}

func (c *churn) rowsNow(store http.Handler, r *http.Request) (rows []string, isList bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	query := r.URL.Query()
	if c.lists == nil || !query.Has("limit") {
		return nil, false
	}
	query.Del("limit")
	query.Del("offset")
	list := r.URL.Path + "?" + query.Encode()
	if _, isKnown := c.lists[list]; !isKnown {
		c.lists[list] = filledUp(wholeList(store, r, list), c.length)
		if r.URL.Path == "/api/admin/orders" && !query.Has("sort") {
			// The store gives orders by falling id, which the filter awaiting relies on to merge its lists.
			slices.SortFunc(c.lists[list], func(a, b kit.JSON) int { return idIn(b) - idIn(a) })
		}
	}
	if c.changesLeft > 0 {
		c.round++
		c.changesLeft--
	}
	stays, comes := rand.New(rand.NewPCG(c.seed, 0)), rand.New(rand.NewPCG(c.seed, c.round))
	for _, row := range c.lists[list] {
		if stays.IntN(3) > 0 || (c.round > 0 && comes.IntN(2) == 0) {
			rows = append(rows, string(row))
		}
	}
	return rows, c.lists[list] != nil
}

func idIn(row kit.JSON) int {
	id, _ := strconv.Atoi(string(row.Get("id")))
	return id
}

// wholeList is nil for a route that is not paged.
func wholeList(store http.Handler, like *http.Request, list string) (rows []kit.JSON) {
	for offset := 0; len(rows) == offset; offset += 200 {
		r := httptest.NewRequestWithContext(like.Context(), http.MethodGet, fmt.Sprintf("%s&limit=200&offset=%d", list, offset), nil)
		r.Header = like.Header
		got := httptest.NewRecorder()
		store.ServeHTTP(got, r)
		var page struct {
			Data []json.RawMessage
			Meta struct{ Limit int }
		}
		if json.Unmarshal(got.Body.Bytes(), &page) != nil || page.Meta.Limit == 0 {
			return nil
		}
		for _, row := range page.Data {
			rows = append(rows, kit.JSON(row))
		}
	}
	return rows
}

func filledUp(rows []kit.JSON, length int) []kit.JSON {
	for i := 0; len(rows) > 0 && len(rows) < length; i++ {
		var fields map[string]json.RawMessage
		if json.Unmarshal([]byte(rows[i]), &fields) != nil || fields["id"] == nil {
			break
		}
		fields["id"] = strconv.AppendInt(nil, int64(10_000+i), 10)
		copied, _ := json.Marshal(fields)
		rows = append(rows, kit.JSON(copied))
	}
	return rows
}

// namesIn returns what tells apart the rows of a result's list.
func namesIn(t *testing.T, result kit.JSON, list string) (names []string) {
	t.Helper()
	for field, value := range decode[map[string]json.RawMessage](t, result) {
		if list != "" && field != list {
			continue
		}
		if field == "on_hand" {
			return slices.Collect(maps.Keys(decode[map[string]int](t, kit.JSON(value))))
		}
		for _, row := range kit.JSON(value).Items() {
			names = append(names, string(cmp.Or(row.Get("id"), row.Get("row"), row.Get("sku"), row.Get("email"), row.Get("product_id"), row)))
		}
	}
	return names
}

func wantAll(t *testing.T, seed uint64, got, stayed []string) {
	t.Helper()
	missed := slices.DeleteFunc(slices.Clone(stayed), func(name string) bool { return slices.Contains(got, name) })
	if len(missed) > 0 {
		t.Errorf("seed %d: %d of the %d rows that stayed were missed: %.500s", seed, len(missed), len(stayed), fmt.Sprint(missed))
	}
}

// A walk follows a tool's pages. The zero value suits a tool that needs no arguments.
type walk struct {
	arguments kit.JSON
	// list is the result's field, if it has several lists. length is the least that gives several pages.
	list   string
	length int
}

var walks = map[string][]walk{
	"count_sheet":             {{arguments: `{"location":"main"}`}},
	"describe_shop":           {{list: "collections", length: 700}},
	"get_order_timeline":      {{arguments: `{"order_id":6,"limit":4}`}, {arguments: `{"order_id":6,"limit":4,"newest_first":true}`}},
	"list_customers":          {{}, {arguments: `{"sort":"spent"}`}},
	"list_low_stock_variants": {{arguments: `{"threshold":1000,"limit":30}`}},
	"list_offers":             {{list: "codes"}},
	"list_orders":             {{arguments: `{"limit":90}`}, {arguments: `{"limit":90,"sort":"total"}`}, {arguments: `{"awaiting":"shipment","limit":60}`}},
	"list_products":           {{}, {arguments: `{"sort":"price"}`}, {arguments: `{"collection_id":1}`}},
	"list_stock_movements":    {{arguments: `{"variant_id":1}`}},
	"my_activity":             {{arguments: `{"limit":6}`}},
	"reorder_report":          {{arguments: `{"days":3000}`}},
}

// offsetArguments finds the tools that page, and the argument by which each does.
func offsetArguments(t *testing.T, a agent) map[string]string {
	t.Helper()
	found := map[string]string{}
	for tool, err := range a.Tools(t.Context(), nil) {
		kit.Check(t, err)
		for name := range decode[map[string]json.RawMessage](t, cmp.Or(kit.Encode(t, tool.InputSchema).Get("properties"), `{}`)) {
			// An order's lines are one record, and no list of the store's.
			if strings.HasSuffix(name, "offset") && name != "lines_offset" {
				found[tool.Name] = name
			}
		}
	}
	return found
}

func (w walk) follow(t *testing.T, a agent, tool, argument string, beforePage func()) (names []string, pages int) {
	t.Helper()
	for offset := kit.JSON("0"); isOffset(offset); pages++ {
		if pages > 100 {
			t.Fatal("the pages do not end")
		}
		beforePage()
		arguments := jsonf(`{%q:%s}`, argument, offset)
		if w.arguments != "" {
			arguments = with(w.arguments, fmt.Sprintf("%q:%s", argument, offset))
		}
		page := a.call(t, tool, arguments)
		names, offset = append(names, namesIn(t, page, w.list)...), page.Get("next_"+argument)
	}
	return names, pages
}

func TestNoPagingToolMissesARowThatStayed(t *testing.T) {
	t.Parallel()
	var lists churn
	s := newShop(t, kit.StoreConfig{Wrap: lists.wrap})
	a := s.agent(t, "unrestricted")
	notes := 0
	addNote := func(t *testing.T) {
		t.Helper()
		notes++
		a.call(t, "update_product", jsonf(`{"product_id":1,"description":"Note %d"}`, notes))
	}
	for i := range 20 {
		addNote(t)
		s.patch(t, "/orders/6", jsonf(`{"metadata":{"notes":"Note %d"}}`, i))
	}
	paging := offsetArguments(t, a)
	for tool := range walks {
		kit.Equal(t, tool+" pages", paging[tool] != "", true)
	}
	for _, tool := range slices.Sorted(maps.Keys(paging)) {
		ways := walks[tool]
		if ways == nil {
			ways = []walk{{}}
		}
		for _, w := range ways {
			t.Run(tool+string(w.arguments), func(t *testing.T) {
				for seed := range uint64(2) {
					lists.reset(seed, cmp.Or(w.length, 70))
					stayed, pages := w.follow(t, a, tool, paging[tool], func() {})
					kit.Equal(t, "there are several pages", pages > 1, true)
					got, _ := w.follow(t, a, tool, paging[tool], func() {
						lists.change(1 + seed)
						if tool == "my_activity" {
							addNote(t)
						}
					})
					wantAll(t, seed, got, stayed)
				}
			})
		}
	}
}

func TestNoLookupMissesARowThatStayed(t *testing.T) {
	t.Parallel()
	lookups := []struct{ service, rights, input string }{
		{"products.list", "catalog.read", ""},
		{"products.list", "catalog.read", `sort: '"price"'`},
		{"collections.list", "collections.read", ""},
		{"collections.products", "collections.read", "id: 1"},
		{"orders.list", "orders.read", ""},
		{"orders.list", "orders.read", `awaiting: '"shipment"'`},
		{"notifications.list", "orders.read", ""},
		{"discounts.list", "discounts.read", ""},
		{"media.list", "media.read", ""},
		{"carts.list", "carts.read", ""},
		{"reviews.list", "reviews.read", ""},
		{"contact.list", "contact.read", ""},
		{"recovery.list", "abandonment.read", ""},
		{"inventory.movements", "inventory.read", "id: 1"},
		{"inventory.low_stock", "inventory.read", "threshold: 1000"},
		{"locations.stock", "inventory.read", "id: 1"},
	}
	var files []string
	for i, l := range lookups {
		files = append(files, fmt.Sprintf("name: all_%d\ndescription: A tool.\nrights: [%s]\nmutating: false\narguments: {type: object}\n"+
			"lookups: {rows: {service: %s, all: true, input: {%s}}}\nresult: '{ids: map(rows, #.id)}'\n", i, l.rights, l.service, l.input))
	}
	var lists churn
	a := newShop(t, kit.StoreConfig{Wrap: lists.wrap}, files...).agent(t, "unrestricted")
	for i, l := range lookups {
		t.Run(l.service+" "+l.input, func(t *testing.T) {
			for seed := range uint64(2) {
				lists.reset(seed, 420)
				stayed := namesIn(t, a.call(t, fmt.Sprint("all_", i), `{}`), "ids")
				kit.Equal(t, "there are several pages", len(stayed) > 200, true)
				lists.change(2 + 2*seed)
				wantAll(t, seed, namesIn(t, a.call(t, fmt.Sprint("all_", i), `{}`), "ids"), stayed)
			}
		})
	}
}
