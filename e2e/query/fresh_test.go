package query

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// feedFault is a status that the feeds answer with, or 0. With 200 they are empty.
type feedFault struct{ atomic.Int64 }

var feedPath = regexp.MustCompile(`^/api/admin/(events|audit|locations/\d+/movements)$`)

func (f *feedFault) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := int(f.Load())
		if status == 0 || !feedPath.MatchString(r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `{"data":[],"meta":{"total":0,"limit":50,"offset":0,"page":1,"total_pages":0}}`)
	})
}

// A copier is a server without limits, and the folder that has its one copy.
type copier struct {
	*kit.Server
	temp string
}

func newCopier(t *testing.T, store *kit.Store, flags ...string) copier {
	t.Helper()
	home, temp := store.Home(t).Unrestricted(), t.TempDir()
	home.Env = append(home.Env, "TMPDIR="+temp)
	return copier{home.Serve(t, append(flags, "--toolsets", "all", "--rate=0")...), temp}
}

func (c copier) answer(t *testing.T, statement string) kit.JSON {
	t.Helper()
	for {
		reply := c.Call(t, "query", kit.Encode(t, map[string]string{"sql": statement}))
		if !strings.Contains(string(reply.JSON), "still loading") {
			return reply.OK(t)
		}
	}
}

const everySource = "SELECT 1 FROM orders, products, stock, collections, discounts, price_lists, list_prices LIMIT 0"

func (c copier) file(t *testing.T) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(c.temp, "*", "*.db"))
	if err != nil || len(paths) != 1 {
		t.Fatalf("copies: %v, %v", paths, err)
	}
	return paths[0]
}

// differences returns, by table, some rows that only one has of a copy and another that is made afresh.
func differences(t *testing.T, kept, afresh copier) map[string]string {
	t.Helper()
	kept.answer(t, everySource)
	afresh.answer(t, everySource)
	db, err := sql.Open("sqlite", "file:"+kept.file(t)+"?mode=ro")
	kit.Check(t, err)
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(t.Context(), "ATTACH ? AS afresh", "file:"+afresh.file(t)+"?mode=ro")
	kit.Check(t, err)
	text := func(format string, args ...any) string {
		var value sql.NullString
		kit.Check(t, db.QueryRowContext(t.Context(), fmt.Sprintf(format, args...)).Scan(&value))
		return value.String
	}
	found := map[string]string{}
	for table := range strings.SplitSeq(text("SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table'"), ",") {
		row := "json_array(" + text(`SELECT group_concat('"' || name || '"') FROM pragma_table_info('%s')`, table) + ")"
		if rows := text(`SELECT group_concat(iif(n > 0, 'kept ', 'afresh ') || r) FROM (SELECT r, sum(n) AS n FROM
			(SELECT %[1]s AS r, 1 AS n FROM main.%[2]s UNION ALL SELECT %[1]s, -1 FROM afresh.%[2]s) GROUP BY r HAVING sum(n) LIMIT 4)`, row, table); rows != "" {
			found[table] = rows
		}
	}
	kit.Check(t, db.Close())
	kit.Check(t, os.Remove(afresh.file(t)))
	return found
}

// A shopMove is one change. It is a tool's call, or a request to the store if it starts with a method.
type shopMove struct {
	// pick selects the values that may stand for $1. $n is a number that no other move has had.
	pick, action string
	body         string
	// untold has the tables whose change neither a feed nor the trail tells of.
	untold string
}

const (
	whereOrder   = "SELECT id FROM orders WHERE "
	whereNumber  = "SELECT number FROM orders WHERE "
	refundable   = "payment_status = 'paid' AND payment_provider = 'card' AND refunded_minor = 0"
	anyProduct   = "SELECT id FROM products WHERE id > 4"
	anyVariant   = "SELECT id FROM variants WHERE available > 9"
	anySKU       = "SELECT sku FROM variants WHERE available > 9"
	anyAddress   = `"address":{"line1":"1 Road","city":"Austin","state":"TX","postal_code":"78701","country":"US"}`
	afterRemoval = "stock order_lines"
)

var shopMoves = []shopMove{
	{"", "take_order", `{"email":"a$n@example.com","lines":[{"sku":"TOTE-001","quantity":2}],` + anyAddress + `}`, ""},
	{"", "POST orders", `{"email":"b$n@example.com","payment_method":"card","lines":[{"variant_id":2,"quantity":1}],` + anyAddress + `}`, ""},
	{whereOrder + "status = 'pending'", "POST orders/$1/mark-paid", `{}`, ""},
	{whereOrder + "status = 'pending'", "POST orders/$1/cancel", `{}`, ""},
	{whereOrder + "status = 'confirmed' AND payment_status = 'pending'", "mark_order_paid", `{"order_id":$1}`, ""},
	{whereOrder + "status = 'confirmed'", "POST create-fulfillment", `{"order_id":$1,"tracking":"T$n"}`, ""},
	{whereOrder + "status = 'shipped'", "mark_order_delivered", `{"order_id":$1}`, ""},
	{whereOrder + "status = 'confirmed'", "PATCH orders/$1", `{"email":"c$n@example.com"}`, ""},
	{whereOrder + refundable, "refund_order", `{"order_id":$1,"amount_minor":$n}`, ""},
	{whereOrder + refundable, "POST orders/$1/refund", `{}`, ""},
	{"SELECT id FROM parcels WHERE status = 'shipped'", "DELETE fulfillments/$1", "", ""},
	{"SELECT id FROM parcels", "PATCH fulfillments/$1", `{"tracking":"U$n"}`, "parcels"},
	{whereNumber + "status = 'shipped'", "update_order", `{"number":"$1","tracking":"V$n"}`, ""},
	{"", "refund_return", `{"number":"GC-000010","lines":[{"sku":"TOTE-001","quantity":1}],"restock":true,"reason":"R$n"}`, ""},
	{"", "POST orders/10/returns", `{"lines":[{"line_id":12,"quantity":2,"restock":true}]}`, ""},
	{"SELECT order_id || '/returns/' || id FROM returns WHERE status = 'received'", "DELETE orders/$1", "", ""},

	{"", "launch_product", `{"title":"Lamp $n","price_minor":900,"stock":12,"collections":["gifts"]}`, ""},
	{"", "POST products", `{"title":"Vase $n","price_minor":900,"stock":14,"tags":["new"]}`, ""},
	{anyProduct, "update_product", `{"product_id":$1,"tags":["t$n"],"category_id":2}`, ""},
	{anyProduct, "PATCH products/$1", `{"title":"Thing $n","category_id":null}`, ""},
	{anyProduct, "DELETE products/$1", "", afterRemoval},
	{anyVariant, "PATCH variants/$1", `{"price_minor":$n}`, ""},
	{anySKU, "update_variant", `{"sku":"$1","cost_minor":$n}`, ""},
	{"SELECT sku FROM variants WHERE label = 'Sand'", "add_option_value", `{"product":"$1","option":"Color","value":"C$n","stock":3}`, ""},
	{"SELECT product_id FROM variants WHERE label = 'M'", "PUT products/$1/options", `{"options":[{"name":"Fit","values":["F$n"]}]}`, afterRemoval + " variants"},
	{anyVariant, "POST variants/$1/inventory", `{"adjust":$n,"location_id":2}`, ""},
	{"SELECT variant_id FROM stock WHERE location = 'shop'", "POST variants/$1/inventory", `{"set":0,"location_id":2}`, ""},
	{"", "transfer_stock", `{"variant_id":1,"from_location_id":1,"to_location_id":2,"quantity":$n}`, ""},

	{"", "POST collections", `{"title":"Shelf $n"}`, ""},
	{"SELECT id FROM collections", "PATCH collections/$1", `{"title":"Renamed $n"}`, ""},
	{anyProduct, "PUT collections/2/products", `{"product_ids":[$1,1]}`, ""},
	{anyProduct, "PUT products/$1/collections", `{"collection_ids":[1,2,3]}`, ""},
	{"SELECT DISTINCT category_id FROM products WHERE category_id", "PATCH categories/$1", `{"title":"Kind $n"}`, ""},
	{"", "create_discount", `{"code":"OFF$n","kind":"percentage","value_bp":500}`, ""},
	{"SELECT id FROM discounts", "PATCH discounts/$1", `{"title":"Offer $n"}`, ""},
	{"SELECT id FROM discounts", "DELETE discounts/$1", "", ""},
	{"", "schedule_sale", `{"name":"Sale $n","skus":["MUG-001"],"percent":10,"first_day":"2099-01-01","last_day":"2099-01-02"}`, ""},
	{"", "PUT price-lists/1/prices", `{"variant_id":2,"min_quantity":1,"amount_minor":$n}`, "list_prices"},
}

func (m shopMove) apply(t *testing.T, store *kit.Store, server copier, dice *rand.Rand, n int) {
	t.Helper()
	values := server.answer(t, cmp.Or(m.pick, "SELECT 0")+" ORDER BY 1").Get("rows").Column("0")
	fill := strings.NewReplacer("$1", values[dice.IntN(len(values))], "$n", fmt.Sprint(n)).Replace
	if method, path, isDirect := strings.Cut(fill(m.action), " "); isDirect {
		send(t, store.Admin, method, "/api/admin/"+path, kit.JSON(fill(m.body)))
	} else {
		server.Call(t, m.action, kit.JSON(fill(m.body))).OK(t)
	}
}

func TestAfterAnyChangeACopyEqualsOneMadeAfresh(t *testing.T) {
	t.Parallel()
	var fault feedFault
	store := kit.NewStore(t, kit.StoreConfig{Wrap: fault.wrap})
	kept, afresh := newCopier(t, store), newCopier(t, store)
	kept.answer(t, everySource)
	dice, isListOn := rand.New(rand.NewPCG(22, 1)), true
	for n, i := range dice.Perm(len(shopMoves)) {
		move := shopMoves[i]
		move.apply(t, store, kept, dice, n+1)
		found := differences(t, kept, afresh)
		maps.DeleteFunc(found, func(table, _ string) bool { return slices.Contains(strings.Fields(move.untold), table) })
		if len(found) > 0 {
			t.Fatalf("after %s %s: %v", move.action, move.body, found)
		}
		if move.untold == "" {
			continue
		}
		// Feeds that go back start a pass at once, as a write to a price list does for its tables.
		isListOn = !isListOn
		kept.Call(t, "switch_offer", jsonf(`{"sale":"Wholesale prices","active":%t}`, isListOn)).OK(t)
		fault.Store(http.StatusOK)
		if found := differences(t, kept, afresh); len(found) > 0 {
			t.Fatalf("after %s and a pass: %v", move.action, found)
		}
		fault.Store(0)
		kept.answer(t, everySource)
	}
}

func TestTheTrailAloneCarriesAWriteToAnotherReplica(t *testing.T) {
	t.Parallel()
	var fault feedFault
	fault.Store(http.StatusForbidden)
	store, db := kit.NewStore(t, kit.StoreConfig{Wrap: fault.wrap}), pgtest.NewDatabase(t)
	writer, reader := newCopier(t, store, "--db", db), newCopier(t, store, "--db", db)
	reader.answer(t, everySource)
	for _, c := range []struct {
		tool      string
		arguments kit.JSON
		statement string
		want      kit.JSON
	}{
		{"refund_order", `{"order_id":6,"amount_minor":300}`, "SELECT refunded_minor FROM orders WHERE id = 6", "300"},
		{"take_order", `{"email":"a@example.com","lines":[{"sku":"TOTE-001","quantity":2}],` + anyAddress + `}`, "SELECT count(*) FROM orders", "501"},
		{"set_variant_price", `{"variant_id":2,"price_minor":2500}`, "SELECT price_minor FROM variants WHERE id = 2", "2500"},
		{"update_variant_inventory", `{"variant_id":3,"adjust":4}`, "SELECT on_hand FROM stock WHERE variant_id = 3", "7"},
		{"create_product", `{"title":"Lamp","price_minor":900}`, "SELECT count(*) FROM products", "101"},
		{"create_discount", `{"code":"OFF","kind":"percentage","value_bp":500}`, "SELECT count(*) FROM discounts", "3"},
		{"curate_collection", `{"collection":"gifts","rename_to":"Presents"}`, "SELECT count(*) FROM collections WHERE title = 'Presents'", "1"},
	} {
		writer.Call(t, c.tool, c.arguments).OK(t)
		kit.Equal(t, "after "+c.tool, reader.answer(t, c.statement).Get("rows.0.0"), c.want)
	}
}

func TestAFreshQueryCostsTheStoreAtMostFiveRequests(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	server := newCopier(t, store)
	for _, tables := range []string{"orders", "orders, products, stock, collections, discounts"} {
		statement := "SELECT 1 FROM " + tables + " LIMIT 1"
		server.answer(t, statement)
		before := store.Requests()
		server.answer(t, statement)
		if cost := store.Requests() - before; cost < 1 || cost > 5 {
			t.Errorf("%s: %d requests", tables, cost)
		}
	}
}
