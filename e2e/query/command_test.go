package query

import (
	"encoding/csv"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func runQuery(t *testing.T, home *kit.Home, args ...string) kit.Exit {
	t.Helper()
	return home.Run(t, append(append([]string{"query"}, home.Flags...), args...)...)
}

func csvCells(t *testing.T, exit kit.Exit) [][]string {
	t.Helper()
	exit.Want(t, 0)
	text, hasMark := strings.CutPrefix(exit.Stdout, "\uFEFF")
	kit.Equal(t, "the mark of UTF-8", hasMark, true)
	cells, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	kit.Check(t, err)
	return cells
}

func TestTheCommandPrintsATableAndLeavesOnlyARowOnTheTrail(t *testing.T) {
	t.Parallel()
	home, temp := kit.NewStore(t, kit.StoreConfig{}).Home(t), t.TempDir()
	home.Env = append(home.Env, "TMPDIR="+temp)
	const sql = `select name, total_minor as "in all", null as gap from orders where id = 1`
	exit := runQuery(t, home, sql)
	exit.Want(t, 0)
	kit.Equal(t, "the table", exit.Stdout, "name        in all  gap\nAva Carter  5400    NULL\n")
	kit.Equal(t, "a warning", strings.Contains(exit.Stderr, "warning"), false)
	kit.Contains(t, string(home.Trail(t, "--kind", "all")), "from orders where id = 1")
	left, err := os.ReadDir(temp)
	kit.Check(t, err)
	kit.Equal(t, "files left", len(left), 0)
}

func TestTheCommandKeepsTextAsText(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	send(t, store.Admin, http.MethodPatch, "/api/admin/products/1", `{"title": "=1+1", "description": "a\u001b[2J\rb\n@c", "vendor": "می\u200cخواهم"}`)
	const sql = `select title as "=x", description, vendor, -5, -0.25, '-5', null from products where id = 1`

	cells := csvCells(t, runQuery(t, home, "--csv", sql))
	kit.Equal(t, "the first name", cells[0][0], "'=x")
	kit.Equal(t, "the row", strings.Join(cells[1], "|"), `'=1+1|a\x1b[2J\rb`+"\n'@c|می\u200cخواهم|-5|-0.25|'-5|")

	table := runQuery(t, home, sql)
	table.Want(t, 0, `a\x1b[2J\rb\n@c`)
	kit.Equal(t, "lines", strings.Count(table.Stdout, "\n"), 2)
}

func TestTheCommandGivesLongAnswersAndSaysIfOneIsCut(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	const numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 20000) "
	whole := runQuery(t, home, "--csv", numbers+"select i from n")
	kit.Equal(t, "lines", len(csvCells(t, whole)), 20_001)
	kit.Equal(t, "stderr", whole.Stderr, "")

	cut := runQuery(t, home, "--csv", numbers+"select hex(zeroblob(250000)) from n")
	cut.Want(t, 0)
	kit.Contains(t, cut.Stderr, "the answer was cut after 134 rows")
}

func TestTheCommandSeesWhatItsProfileWould(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	runQuery(t, home).Want(t, 0, "orders(id,", ",email,", "variants(")
	masked := runQuery(t, home, "--profile", "analyst")
	masked.Want(t, 0, "orders(id,")
	kit.Equal(t, "the analyst has emails", strings.Contains(masked.Stdout, ",email,"), false)
	kit.Equal(t, "requests for the lists of tables", store.Requests(), 0)

	runQuery(t, home, "--profile", "analyst", "select email from orders").Want(t, 1, "conceals the column orders.email")
	runQuery(t, home, "--profile", "support", "select 1").Want(t, 1, "has no tool that runs SQL")
	runQuery(t, home, "delete from orders").Want(t, 1, "one SELECT")
	runQuery(t, home, "--csv").Want(t, 2, "goes with a statement")
}

func TestTheCommandShowsProgressAndOutwaitsAnAgent(t *testing.T) {
	t.Parallel()
	slowStock := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/stock") {
				time.Sleep(8 * time.Second)
			}
			next.ServeHTTP(w, r)
		})
	}
	home := kit.NewStore(t, kit.StoreConfig{Wrap: slowStock}).Home(t)
	exit := runQuery(t, home, "select count(*) > 0 as found from stock")
	exit.Want(t, 0)
	kit.Equal(t, "the table", exit.Stdout, "found\n1\n")
	kit.Contains(t, exit.Stderr, "loading the shop: 1 of ")
	kit.Contains(t, string(home.Trail(t, "--kind", "all")), "still_loading")
}
