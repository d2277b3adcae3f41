package console

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// onTwoReplicas gives check a second server of the same trail, in which the owner is signed in too.
func onTwoReplicas(t *testing.T, check func(s *shop, other kit.Client)) {
	t.Helper()
	for name, database := range map[string]func(*testing.T) string{
		"SQLite":     func(*testing.T) string { return "" },
		"PostgreSQL": func(t *testing.T) string { return pgtest.NewDatabase(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, shopConfig{flags: dbFlags(database(t)), zone: "Asia/Tokyo", wrap: rejectVariant(4)})
			check(s, s.home.Serve(t, s.flags...).As(s.owner.Token))
		})
	}
}

func rejectVariant(id int) kit.Middleware {
	return kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if r.URL.Path != fmt.Sprint("/api/admin/variants/", id) {
			store.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":{"code":"validation_failed","message":"this price is fixed"}}`)
	})
}

// alterTrail runs one statement on the trail's database.
func (s *shop) alterTrail(statement string, args ...any) {
	s.t.Helper()
	driver, source := "sqlite", ""
	if s.flags != nil {
		driver, source = "pgx", s.flags[1]
	} else {
		files, err := filepath.Glob(filepath.Join(s.home.Data, "*", "*", "trail.db"))
		kit.Check(s.t, err)
		source = files[0] + "?_pragma=busy_timeout(60000)"
	}
	database, err := sql.Open(driver, source)
	kit.Check(s.t, err)
	defer database.Close()
	database.SetMaxOpenConns(1)
	if driver == "pgx" {
		_, err = database.ExecContext(s.t.Context(), "SELECT set_config('gocommerce.store_id', scope, false) FROM mcp_binding")
		kit.Check(s.t, err)
	}
	_, err = database.ExecContext(s.t.Context(), statement, args...)
	kit.Check(s.t, err)
}

func (s *shop) moveRow(row string, to time.Time) {
	s.t.Helper()
	var at any = to
	if s.flags == nil {
		at = to.UnixMicro()
	}
	s.alterTrail("UPDATE mcp_audit SET called_at = $1 WHERE id = "+row, at)
}

// exported returns the lines of an export, each by column.
func exported(t *testing.T, viewer kit.Client, query string) (lines []map[string]string) {
	t.Helper()
	response := viewer.Do(t, http.MethodGet, api+"export?"+query, "")
	response.Want(t, http.StatusOK)
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(response.Body), "\uFEFF"))).ReadAll()
	kit.Check(t, err)
	for _, record := range records[1:] {
		line := map[string]string{}
		for i, name := range records[0] {
			line[name] = record[i]
		}
		lines = append(lines, line)
	}
	return lines
}

// unbound is an agent with every tool and no limit, which only the command line can make.
func (s *shop) unbound() kit.Client {
	s.t.Helper()
	made := s.home.Run(s.t, append([]string{"keys"}, s.home.Args("create", append([]string{"--name", "builder", "--profile", "unrestricted"}, s.flags...)...)...)...)
	made.Want(s.t, 0)
	return s.server.As(strings.TrimSpace(made.Stdout))
}

func setPrice(t *testing.T, agent kit.Client, sku string, minor int) {
	t.Helper()
	agent.Call(t, "update_variant", jsonf(`{"sku":%q,"price_minor":%d}`, sku, minor)).OK(t)
}

const twoPrices = `{"tool":"update_variant","rows":[{"sku":"MARK-001","price_minor":1250},{"sku":"TRAY-001","price_minor":5700}]}`

func TestAnUndoTakesBackWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	onTwoReplicas(t, func(s *shop, other kit.Client) {
		t, pricing := s.t, s.agent("pricing", "manager")
		const all = `"caller":"key:pricing","since":"2020-01-01T00:00:00Z"`
		preview := func() kit.JSON { return s.act("undo", `{`+all+`,"dry_run":true}`).Get("preview") }
		undo := func(code kit.JSON) kit.Response { return post(t, other, "undo", jsonf(`{%s,"preview":%s}`, all, code)) }
		prices := func() string { return s.price(1) + " " + s.price(2) + " " + s.price(3) }

		// A later change stays.
		setPrice(t, pricing, "MUG-001", 2500)
		code := preview()
		setPrice(t, pricing, "TOTE-001", 4100)
		undo(code).Body.Want(t, `{"data":{"counts":{"undone":1,"conflicts":0}}}`)
		kit.Equal(t, "prices", prices(), "4100 2400 1200")

		// A change that the preview would have left is not undone either.
		setPrice(t, pricing, "MARK-001", 1250)
		s.inStore(http.MethodPatch, "/variants/1", `{"price_minor":4200}`)
		code = preview()
		s.inStore(http.MethodPatch, "/variants/1", `{"price_minor":4100}`)
		undo(code).Want(t, http.StatusConflict, "changed_since")
		undo(`"nonsense"`).Want(t, http.StatusBadRequest)
		kit.Equal(t, "prices", prices(), "4100 2400 1250")

		command := func(more ...string) kit.Exit {
			return s.home.Run(t, s.home.Args("undo", append(append(more, s.flags...), "--caller", "key:pricing", "--since", "1h")...)...)
		}
		given := regexp.MustCompile(`--preview (\S+)`).FindStringSubmatch(command("--dry-run").Stdout)
		setPrice(t, pricing, "MUG-001", 2450)
		command("--preview", given[1]).Want(t, 0, "2 undone")
		kit.Equal(t, "prices", prices(), "4000 2450 1200")
	})
}

func TestSearchFindsEveryRowAboutARecord(t *testing.T) {
	t.Parallel()
	onTwoReplicas(t, func(s *shop, other kit.Client) {
		t, manager, helpdesk := s.t, s.unbound(), s.agent("helpdesk", "support")
		want := func(text string, entries kit.JSON) {
			t.Helper()
			other.Data(t, api+"activity?q="+text).Get("entries").Want(t, entries)
		}
		number := s.agent("desk", "manager").Call(t, "take_order", `{"email":"ann@example.com","lines":[{"sku":"TOTE-001","quantity":1}],
			"address":{"name":"Ann","line1":"1 Quay St","city":"Portland","state":"OR","postal_code":"97201","country":"US"}}`).OK(t).Get("number").Text()
		want(number, `[{"outcome":"ok"}]`)

		manager.Call(t, "update_variant_inventory", `{"variant_id":2,"adjust":3}`).OK(t)
		manager.Call(t, "update_product", `{"product_id":2,"status":"draft"}`).OK(t)
		s.agent("pricing", "manager").Call(t, "update_variant", `{"sku":"MUG-001","price_minor":-1}`).Refused(t)
		want("mug-001", `[{"outcome":"error"},{"outcome":"ok"},{"outcome":"ok"}]`)

		held := hold(t, helpdesk, "refund_order", refund(6, 15000))
		want("GC-000006", `[{"outcome":"held","answer":"waiting"}]`)
		s.act("approvals/"+held+"/deny", "")
		helpdesk.Call(t, "refund_order", refund(6, 15000)).Refused(t, "denied")
		helpdesk.Call(t, "refund_order", refund(6, 99999999)).Refused(t)
		s.act("pause", "")
		helpdesk.Call(t, "refund_order", refund(6, 100)).Refused(t, "paused")
		const rows = `[{"outcome":"error"},{"outcome":"error"},{"outcome":"error"},{"category":"people"},{"outcome":"held","answer":"denied"}]`
		want("%23GC-000006", rows)
		s.alterTrail("DELETE FROM mcp_approvals")
		want("GC-000006", rows)
	})
}

func TestTheMonthAndItsExport(t *testing.T) {
	t.Parallel()
	onTwoReplicas(t, func(s *shop, other kit.Client) {
		t, pricing, helpdesk := s.t, s.agent("pricing", "manager"), s.agent("helpdesk", "support")
		days := s.get("month").Get("series.0.days").Column("from")
		for day, offset := range map[int]time.Duration{0: -time.Second, 10: -time.Second, 11: 0} {
			start, err := time.Parse(time.RFC3339, strings.Trim(days[day], `"`))
			kit.Check(t, err)
			kit.Equal(t, "the start of a day", start.UTC().Hour(), 15)
			helpdesk.Call(t, "refund_order", refund(3, 100+day)).OK(t)
			s.moveRow(s.newestRow(), start.Add(offset))
		}
		pricing.Call(t, "refund_order", refund(5, 700)).OK(t)
		pricing.Call(t, "batch", twoPrices).Refused(t, "1 of 2")
		first := hold(t, helpdesk, "refund_order", refund(6, 15000))
		hold(t, helpdesk, "refund_order", refund(6, 15000))
		s.act("approvals/"+first+"/approve", `{"run":true}`)
		denied := hold(t, helpdesk, "refund_order", `{"order_id":10,"amount_minor":15000,"reason":"torn\u0000"}`)
		s.act("approvals/"+denied+"/deny", `{"note":"=1+1;@x\n\"y\""}`)
		hold(t, pricing, "reprice", `{"vendor":"Harbor Goods","percent":-35}`)

		month := other.Data(t, api+"month")
		month.Get("series.0").Want(t, `{"total":{"amount":5},"agents":[{"who":{"name":"helpdesk"},"amount":3},{"who":{"name":"pricing"},"amount":2}]}`)
		refunds := month.Get("series.1")
		refunds.Want(t, `{"label":"Refunds","total":{"text":"$159.21"}}`)
		for day, amount := range map[int]int{0: 0, 9: 110, 10: 0, 11: 111, 29: 15700} {
			refunds.Get(fmt.Sprint("days.", day)).Want(t, jsonf(`{"amount":%d}`, amount))
		}
		month.Get("holds.0").Want(t, `{"profile":"support","limit":"Refunds for each order","held":2,"answers":{"approved":1,"denied":1}}`)
		month.Get("holds.1").Want(t, `{"profile":"manager","held":1,"answers":{"waiting":1}}`)

		// The chart, each filter and the export agree.
		counts := s.get("activity?period=7d").Get("bars.6.counts")
		counts.Want(t, `{"changed":2,"partial":1,"refused":1,"held":4}`)
		for _, show := range []string{"changed", "partial", "refused", "held", "people"} {
			query := "period=7d&show=" + show
			kit.Equal(t, "listed as "+show, fmt.Sprint(len(s.get("activity?"+query).Get("entries").Items())), string(counts.Get(show)))
			kit.Equal(t, "exported as "+show, fmt.Sprint(len(exported(t, other, query))), string(counts.Get(show)))
		}
		kit.Equal(t, "a note", exported(t, other, "show=people")[0]["Message or note"], `'=1+1;'@x "y"`)
		line := exported(t, other, "show=held&q=GC-000010")[0]
		kit.Equal(t, "state", line["State"], "Held, then denied")
		kit.Contains(t, line["Customer"], "@")
		clerk := s.person()
		kit.Equal(t, "the customer, for a clerk", exported(t, clerk, "show=held&q=GC-000010")[0]["Customer"], "")
		kit.Equal(t, "lines that a clerk finds by customer", len(exported(t, clerk, "show=held&q="+line["Customer"])), 0)
		other.Do(t, http.MethodGet, api+"export?period=soon", "").Want(t, http.StatusBadRequest)
		s.server.As(s.store.Session(t, "orders.read")).Do(t, http.MethodGet, api+"export", "").Want(t, http.StatusForbidden)
	})
}

func TestActivityInAMerchantsWords(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{wrap: rejectVariant(4)})
	pricing, helpdesk := s.agent("pricing", "manager"), s.agent("helpdesk", "support")
	for day := range 6 {
		helpdesk.Call(t, "refund_order", refund(3, 100*day+300)).OK(t)
		s.moveRow(s.newestRow(), time.Now().AddDate(0, 0, -4*day-8))
	}
	pricing.Call(t, "refund_order", refund(5, 700)).OK(t)
	refundRow := s.newestRow()
	s.unbound().Call(t, "create_product", `{"title":"Kite","sku":"KITE-1","price_minor":3000,"status":"active"}`).OK(t)
	productRow := s.newestRow()
	pricing.Call(t, "update_order", `{"number":"GC-000010","note":"Called back.","name":"Ann Lee"}`).OK(t)
	noteRow := s.newestRow()
	pricing.Call(t, "update_variant", `{"sku":"MUG-001","cost_minor":1150}`).OK(t)
	pricing.Call(t, "batch", twoPrices).Refused(t, "1 of 2")
	s.act("approvals/"+hold(t, helpdesk, "refund_order", refund(6, 15000))+"/deny", "")
	hold(t, helpdesk, "refund_order", refund(6, 14000))

	b := s.visit("activity")
	b.see("main", "Held, then denied", "Update an order: 2 changes, about GC-000010", "Add a note to GC-000010", "Change the cost of MUG-001 to $11.50",
		"Partly done 1", "Refused or failed 1")
	b.see("figcaption", fmt.Sprint(b.count(".rows > li"), " in all"))
	b.look("activity-states")
	b.press("Refused or failed")
	b.see("figcaption", "1 in all")
	b.press("Change the price of TRAY-001")
	b.see("main", "Failed, as part of a job", "this price is fixed")
	b.lacks("main", "Id", "ID")
	b.press("See the whole job")
	b.see("main", "Not all of its changes were made", "Each change")
	b.lacks("main", "of the trail", "repeat this call")
	b.look("entry-partly-done")
	kit.Contains(t, evaluate[string](b, `document.querySelector(".back").hash`), "show=refused")

	b.open("activity/"+productRow, "Kite")
	b.lacks("main", "Archived")
	b.open("activity/"+noteRow, "Notes", "Called back.")
	b.lacks("main", "etadata")
	b.open("activity/"+refundRow, "Order GC-000005")
	b.open("undo?row="+refundRow, "None of this can be undone now")
	kit.Equal(t, "buttons", b.count("main button"), 0)

	b.open("overview")
	b.press("Last 30 days")
	b.see("main", "$40.00", "Refunds for each order", "1 denied", "1 waiting")
	b.press("Refunds by day")
	b.see("details[open]", "pricing: $7.00", "helpdesk: $8.00")
	b.look("month")
	evaluate[bool](b, `URL.createObjectURL = (blob) => (blob.text().then((text) => window.saved = text), "#"), HTMLAnchorElement.prototype.click = () => {}, true`)
	b.press("Export")
	b.until("the export", `window.saved?.includes("Refund $7.00 of GC-000005")`)

	// The agent works on while the person reads.
	mug := s.agent("mugs", "manager")
	setPrice(t, mug, "MUG-001", 2500)
	b.open("undo?caller=key:mugs", "1 change will be undone")
	setPrice(t, mug, "TOTE-001", 4100)
	setPrice(t, mug, "MUG-001", 2550)
	b.press("Undo")
	b.confirm("Undo now")
	b.see("main", "nothing was undone", "3 changes will be undone")
	b.look("undo-outdated")
	setPrice(t, mug, "MARK-001", 1300)
	b.press("Undo")
	b.see("dialog", "Undo 3 changes?")
	b.confirm("Undo now")
	b.see("main", "3 changes were undone")
	kit.Equal(t, "prices", s.price(1)+" "+s.price(2)+" "+s.price(3), "4000 2400 1300")
}
