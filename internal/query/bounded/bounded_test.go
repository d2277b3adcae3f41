package bounded_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// secret is in the schema and in a deleted row, and so in the file but in no table.
const secret = "okapi7391"

const (
	counting = "with recursive n(i) as (select 1 union all select i + 1 from n) "
	// million is a text of that many letters.
	million = "printf('%.*c', 1000000, 'a')"
)

// newFile returns a database, and a connection to it that has no bounds.
func newFile(t testing.TB) (path string, db *sql.DB) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "shop.db")
	db, err := sql.Open("sqlite", path)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), strings.ReplaceAll(`
		CREATE TABLE orders (id INTEGER PRIMARY KEY, name TEXT DEFAULT 'SECRET');
		CREATE TABLE lines (order_id INTEGER, sku TEXT);
		CREATE INDEX SECRET ON lines (order_id);
		CREATE VIEW sales AS SELECT * FROM orders;
		INSERT INTO orders VALUES (1, 'Ava'), (2, 'Ben'), (3, 'SECRET');
		INSERT INTO lines VALUES (1, 'TOTE'), (2, 'MUG');
		DELETE FROM orders WHERE id = 3`, "SECRET", secret))
	testkit.Check(t, err)
	return path, db
}

// run opens the file for writing, so that only the package's own guards protect it.
func run(ctx context.Context, path, text string, visit func([]driver.Value) bool) (s *bounded.Statement, err error) {
	conn, err := bounded.Open(context.WithoutCancel(ctx), "file:"+filepath.ToSlash(path)+"?mode=rw", "")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	if s, err = conn.Prepare(ctx, text); err != nil {
		return nil, err
	}
	return s, conn.Run(ctx, s, nil, visit)
}

func answer(ctx context.Context, path, text string) (rows string, err error) {
	_, err = run(ctx, path, text, func(row []driver.Value) bool {
		rows += fmt.Sprint(row)
		return true
	})
	return rows, err
}

func isFault(err error) bool {
	_, is := errors.AsType[*bounded.Error](err)
	return is
}

var refused = []string{
	"", ";", "-- select 1", "select 1\x00", "explain select 1", "select '" + strings.Repeat("a", bounded.MaxSQL) + "'",
	"delete from orders", "drop table orders", "vacuum into 'other.db'", "attach ':memory:' as other", "pragma query_only = 0", "begin",
	"with t as (select 1) delete from orders returning id",
	"with t as (select 1) insert into orders values (9, 'x')",
	"with t as (select 1) update orders set name = 'x'",
	"select 1; delete from orders", "select 1 /* ; */ ; select 2", "select ';'; attach ':memory:' as other",
	"select :a('); select 2 --'", "select :a::b", "select :1", "select ?", "select @a", "select $a",
	"select sql from sqlite_schema", "select count(*) from sqlite_master", `select * from main."SQLITE_MASTER"`, "select * from temp.sqlite_master",
	"select data from sqlite_dbpage", "select * from [sqlite_dbpage]('main')", "select name from `DBSTAT`", "select count(*) from 'dbstat'",
	"select * from pragma_table_info('orders')", "select * from pragma_database_list", "select 1 where 1 in pragma_page_count",
	"select 1 from (select 'orders' as name) join sqlite_schema using (name)",
	"select name from (select null as name) full join sqlite_schema using (name)",
	"select name from (select null as name) natural full join dbstat",
	"select data from (select null as data) full join 'sqlite_dbpage' using (data)",
	"select data from (select null as data) full join \uFEFFsqlite_dbpage using (data)",
	"select name from (select null as name) full join/**/main.\"pragma_index_list\"('lines') using (name)",
	"with dbstat as (select 1) select name from (select null as name) natural full join main.dbstat",
	"select load_extension('none')", `select id from orders where "naem" = 'Ava'`,
	"select zeroblob(900000000)", "select printf('%.*c', 2000000000, 'a')", "select randomblob(2000000)", "select " + million + " || " + million,
	"select replace(" + million + ", 'a', " + million + ")",
	"with recursive t(x) as (select 'a' union all select x || x from t) select max(length(x)) from t",
	"select ltrim(" + million + ", printf('%.*c', 80000, 'b') || 'a')",
	"select unhex(" + million + ", " + million + ")", "select JSON_PATCH('{}', '{}')",
}

// greedy statements need memory without end.
var greedy = []string{
	counting + "select i, i || zeroblob(100000) from n order by 2",
	counting + "select count(distinct i || zeroblob(100000)) from n",
	"with recursive t(x) as (select zeroblob(100000) || 1 union all select x from t, orders) select count(*) from t",
	doubling("select a.x from t%[1]d a, t%[1]d b"),
	doubling("select x + x + x as x from t%d"),
}

// slow statements need little memory.
var slow = []string{
	counting + "select i from n where i = 1",
	counting + "select count(*) from n",
	counting + "select max(instr(" + million + ", printf('%.*c', 500000, 'a') || i)) from n",
	counting + "select max(replace(" + million + ", printf('%.*c', 500000, 'a') || i, '')) from n",
	counting + "select max(" + million + " like '%" + strings.Repeat("a", 20) + "' || i) from n",
}

// doubling makes 40 tables, each of the one before.
func doubling(step string) string {
	text := "with t0 as not materialized (select id as x from orders)"
	for i := range 40 {
		text += fmt.Sprintf(", t%d as not materialized (%s)", i+1, fmt.Sprintf(step, i))
	}
	return text + " select x from t40"
}

var answers = map[string]string{
	"select name from sales order by id; -- the end":                      "[Ava][Ben]",
	"select ';' /* ; */, \"name\" from [orders] where id = 1;;":           "[; Ava]",
	"\uFEFFselect sku from orders join lines on id = order_id limit 1":    "[TOTE]",
	"select sum(value) from json_each('[1,2]')":                           "[3]",
	"select :absent is null, (:absent)":                                   "[1 <nil>]",
	"values (upper('é'), lower('É'), fold('É') = fold('é'), upper(null))": "[É é 1 <nil>]",
}

func TestAnswers(t *testing.T) {
	path, _ := newFile(t)
	for text, want := range answers {
		got, err := answer(t.Context(), path, text)
		testkit.Check(t, err)
		testkit.Equal(t, text, got, want)
	}
}

func TestTheReplacedFunctionsAgreeWithSQLites(t *testing.T) {
	path, db := newFile(t)
	const values = "with v(x) as (values ('éaébé'), ('é'), ('a'), (''), (null), (101), (1), (1.5), (10.0)) "
	for _, call := range []string{"instr(a.x, b.x)", "replace(a.x, b.x, c.x)", "trim(a.x, b.x)", "ltrim(a.x, b.x)", "rtrim(a.x, b.x)", "trim(' ' || a.x)"} {
		text, want := values+"select group_concat(quote("+call+" || '')) from v a, v b, v c where c.x is not null", ""
		testkit.Check(t, db.QueryRowContext(t.Context(), text).Scan(&want))
		got, err := answer(t.Context(), path, text)
		testkit.Check(t, err)
		testkit.Equal(t, call, got, "["+want+"]")
	}
}

func TestWhatIsRefused(t *testing.T) {
	path, _ := newFile(t)
	for _, text := range slices.Concat(refused, greedy) {
		t.Run(fmt.Sprintf("%.140s", text), func(t *testing.T) {
			if rows, err := answer(t.Context(), path, text); !isFault(err) {
				t.Errorf("got %.200q and the error %v", rows, err)
			}
		})
	}
}

func TestATableThatIsOnlyJoinedIsFound(t *testing.T) {
	path, _ := newFile(t)
	s, err := run(t.Context(), path, "select 1 from (select 1 as order_id) join lines using (order_id)", func([]driver.Value) bool { return false })
	testkit.Check(t, err)
	testkit.Equal(t, "tables", strings.Join(s.Tables, " "), "lines")
}

func TestASlowStatementEndsWithItsContext(t *testing.T) {
	path, _ := newFile(t)
	for _, text := range slow {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		ended := make(chan error, 1)
		go func() {
			_, err := answer(ctx, path, text)
			ended <- err
		}()
		if err := testkit.Await(t, text, ended); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", text, err)
		}
		cancel()
	}
}

// The trail is another database of the same process.
func TestOthersWorkWhileAStatementIsSlowOrOutOfMemory(t *testing.T) {
	path, _ := newFile(t)
	_, trail := newFile(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	began, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := run(ctx, path, slow[0], func([]driver.Value) bool {
			close(began)
			return true
		})
		ended <- err
	}()
	testkit.Await(t, "the first row", began)

	_, err := answer(t.Context(), path, greedy[0])
	testkit.Contains(t, fmt.Sprint(err), "48 MB of memory")
	rows, err := answer(t.Context(), path, "select count(*) from orders")
	testkit.Check(t, err)
	testkit.Equal(t, "another's rows", rows, "[2]")
	_, err = trail.ExecContext(t.Context(), "INSERT INTO lines VALUES (length(zeroblob(?) || 'more than a statement may have'), 'BIG')", bounded.MaxMemory+1)
	testkit.Check(t, err)

	cancel()
	testkit.Equal(t, "cancelled", errors.Is(testkit.Await(t, "the end", ended), context.Canceled), true)
}

func TestLargeStatementsShareTheirMemory(t *testing.T) {
	const large = "with recursive n(i) as (select 1 union all select i + 1 from n limit 300) select i from n order by i || zeroblob(100000) "
	path, _ := newFile(t)
	_, err := run(t.Context(), path, large, func([]driver.Value) bool {
		// This statement now holds its sorted rows.
		rows, err := answer(t.Context(), path, "select count(*) from orders")
		testkit.Check(t, err)
		testkit.Equal(t, "a small statement's rows", rows, "[2]")
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		_, err = answer(ctx, path, large)
		testkit.Contains(t, fmt.Sprint(err), "other statements are using the memory")
		return false
	})
	testkit.Check(t, err)
	_, err = answer(t.Context(), path, large)
	testkit.Check(t, err)
}

func FuzzStatement(f *testing.F) {
	for _, text := range slices.Concat(refused, greedy, slow) {
		f.Add(text)
	}
	for text := range answers {
		f.Add(text)
	}
	// This one takes seconds to reach the limit of memory.
	f.Add(counting + ", m as materialized (select i || zeroblob(100000) from n) select count(*) from m a, m b")
	path, _ := newFile(f)
	before, err := os.ReadFile(path)
	testkit.Check(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		ended, size := make(chan error, 1), 0
		go func() {
			_, err := run(ctx, path, text, func(row []driver.Value) bool {
				shown := fmt.Sprintf("%s", row)
				if strings.Contains(shown, secret) && !strings.Contains(text, secret) {
					t.Errorf("it read what is in no table: %.200q", shown)
				}
				size += len(shown)
				return size < bounded.MaxValue
			})
			ended <- err
		}()
		if err := testkit.Await(t, "the statement to end", ended); err != nil && !isFault(err) && !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the error is not one for the statement's author: %v", err)
		}
		after, err := os.ReadFile(path)
		testkit.Check(t, err)
		testkit.Equal(t, "the file is as it was", slices.Equal(after, before), true)
		files, err := os.ReadDir(filepath.Dir(path))
		testkit.Check(t, err)
		testkit.Equal(t, "files", len(files), 1)
	})
}
