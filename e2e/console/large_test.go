package console

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// largestAnswer is in bytes. A page is far below it, and any whole list far above.
const largestAnswer = 40_000

// fill copies a held refund into 100,000 rows and 1,000 waiting approvals.
// The first thousand rows become the effects of the plan in row plan.
func fill(t *testing.T, driver, source, held, plan string) {
	t.Helper()
	database, err := sql.Open(driver, source)
	kit.Check(t, err)
	defer database.Close()
	const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
	statements := []string{
		fmt.Sprintf(numbers+`INSERT INTO mcp_audit (store_id, tool, arguments, outcome, called_at, caller, summary, parent_id)
			SELECT store_id, tool, arguments, 'ok', called_at, caller, 'Refund $1.00 of GC-' || (700000 + i %% 2000), CASE WHEN i <= 1000 THEN %s ELSE 0 END
			FROM n, mcp_audit WHERE id = %s`, 100_000, plan, held),
		fmt.Sprintf(numbers+`INSERT INTO mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at)
			SELECT 1000 + i, store_id, 'copy', status, tool, caller, details, requested_at, expires_at FROM n, mcp_approvals WHERE id = %s`, 998, held),
	}
	if driver == "pgx" {
		// Rows are seen only under their store, and autovacuum would have analysed a trail that grew.
		statements = slices.Concat([]string{"SELECT set_config('gocommerce.store_id', scope, false) FROM mcp_binding"}, statements, []string{"ANALYZE"})
	}
	connection, err := database.Conn(t.Context())
	kit.Check(t, err)
	defer connection.Close()
	for _, statement := range statements {
		_, err := connection.ExecContext(t.Context(), statement)
		kit.Check(t, err)
	}
}

// newLargeShop also has a held plan of 1,000 effects.
func newLargeShop(t *testing.T, postgres string) (s *shop, heldPlan, planRow string) {
	t.Helper()
	s = newShop(t, shopConfig{flags: dbFlags(postgres)})
	var sizes, variants []string
	for i := range 100 {
		sizes = append(sizes, fmt.Sprintf(`"%d"`, i))
		variants = append(variants, fmt.Sprintf(`{"sku":"BOLT-N-%d","price_minor":1000,"options":["%[1]d"]}`, i))
	}
	for product := range 10 {
		s.inStore(http.MethodPost, "/products", jsonf(`{"title":"Bolt %d","vendor":"Bolts","status":"active","options":[{"name":"Size","values":[%s]}],"variants":[%s]}`,
			product, strings.Join(sizes, ","), strings.ReplaceAll(strings.Join(variants, ","), "-N-", fmt.Sprintf("-%d-", product))))
	}
	pricing := s.agent("pricing", "manager")
	planRow = string(pricing.Call(t, "reprice", `{"skus":["MUG-001","TOTE-001"],"percent":5}`).OK(t).Get("row"))
	heldPlan = hold(t, pricing, "reprice", `{"vendor":"Bolts","percent":-50}`)
	held := hold(t, s.agent("helpdesk", "support"), "refund_order", refund(6, 15000))
	if postgres != "" {
		fill(t, "pgx", postgres, held, planRow)
		return s, heldPlan, planRow
	}
	files, err := filepath.Glob(filepath.Join(s.home.Data, "*", "*", "trail.db"))
	kit.Check(t, err)
	if len(files) != 1 {
		t.Fatalf("trails: %v", files)
	}
	fill(t, "sqlite", files[0]+"?_pragma=busy_timeout(60000)", held, planRow)
	return s, heldPlan, planRow
}

// checkPages wants the right answer from each route, and no more than a page of it.
func (s *shop) checkPages(heldPlan, planRow string) {
	s.t.Helper()
	for route, want := range map[string]kit.JSON{
		"status":                                  `{"waiting":1000}`,
		"activity?period=7d":                      `{"more":true}`,
		"activity?offset=99000":                   `{"more":false}`,
		"activity?q=GC-700123":                    `{"more":true}`,
		"activity?q=GC-700123&offset=25":          `{"more":false}`,
		"month":                                   `{"series":[{"total":{"amount":100002}}]}`,
		"activity?q=nothing":                      `{"entries":[]}`,
		"activity?show=unknown&period=30d":        `{"entries":[]}`,
		"activity?show=reads":                     `{"entries":[]}`,
		"activity/" + planRow:                     `{"made":1002}`,
		"approvals/" + heldPlan + "/review":       `{"would":"run","approval":{"changes":1000}}`,
		"approvals?brief=true&limit=1&offset=999": jsonf(`[{"id":%s}]`, heldPlan),
		"agents": `{"total":2}`,
	} {
		page := s.get(route)
		page.Want(s.t, want)
		if len(page) > largestAnswer {
			s.t.Errorf("%s has %d bytes", route, len(page))
		}
	}
	// These rows have one time, and fill several of the export's pages.
	ids := map[string]bool{}
	lines := exported(s.t, s.owner, "parent="+planRow)
	for _, line := range lines {
		ids[line["Entry"]] = true
	}
	kit.Equal(s.t, "exported lines, and different ones", fmt.Sprint(len(lines), len(ids)), "1002 1002")
}

func TestEachRouteGivesAPageOnPostgreSQL(t *testing.T) {
	t.Parallel()
	s, heldPlan, planRow := newLargeShop(t, pgtest.NewDatabase(t))
	s.checkPages(heldPlan, planRow)
}

func TestEachScreenLoadsAPage(t *testing.T) {
	t.Parallel()
	s, heldPlan, planRow := newLargeShop(t, "")
	s.checkPages(heldPlan, planRow)
	b := s.visit("approvals")
	b.see("main", "1,000 waiting", "1000 changes")
	kit.Equal(t, "approvals shown", b.count(".rows > li"), 25)
	b.press("Later requests")
	b.see("main", "Back to the oldest")
	b.lacks("main", "1000 changes")
	b.open("approvals/"+heldPlan, "$10,000.00 → $5,000.00")
	kit.Equal(t, "effects shown", b.count(".effects tbody"), 25)
	b.open("activity", "99,005 in all")
	b.open("activity/"+planRow, "Each change")
	b.open("undo?row="+planRow, "2 changes will be undone", "Cannot be undone (1,000)")
	for _, place := range []string{"overview", "overview/month", "agents", "limits", "limits/tools"} {
		b.open(place)
	}
	large := evaluate[[]string](b, `performance.getEntriesByType("resource").filter((e) => e.decodedBodySize > %d).map((e) => e.name)`, largestAnswer)
	kit.Equal(t, "large answers", strings.Join(large, " "), "")
}
