//go:build unix

package faults

import (
	"database/sql"
	"database/sql/driver"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A database is the test's own connection to a trail.
type database struct {
	pool       *sql.DB
	isPostgres bool
}

// openDatabase opens the home's SQLite file, unless it is given a PostgreSQL URL.
func openDatabase(t *testing.T, home *kit.Home, postgres string) database {
	t.Helper()
	name, source := "sqlite", filepath.Join(home.Data, db.FileName)+"?_pragma=busy_timeout(60000)"
	if postgres != "" {
		// Row security shows no row until a store is named.
		name, source = "pgx", postgres+"&gocommerce.store_id=default"
	}
	pool, err := sql.Open(name, source)
	kit.Check(t, err)
	return database{pool, postgres != ""}
}

func (d database) close(t *testing.T) {
	t.Helper()
	kit.Check(t, d.pool.Close())
}

func (d database) exec(t *testing.T, statement string, args ...any) {
	t.Helper()
	_, err := d.pool.ExecContext(t.Context(), statement, args...)
	kit.Check(t, err)
}

func (d database) number(t *testing.T, query string) (n int64) {
	t.Helper()
	kit.Check(t, d.pool.QueryRowContext(t.Context(), query).Scan(&n))
	return n
}

// text returns a query's one column, a row on each line.
func (d database) text(t *testing.T, query string) string {
	t.Helper()
	rows, err := d.pool.QueryContext(t.Context(), query)
	kit.Check(t, err)
	defer rows.Close()
	var lines strings.Builder
	for rows.Next() {
		var line string
		kit.Check(t, rows.Scan(&line))
		lines.WriteString(line + "\n")
	}
	kit.Check(t, rows.Err())
	return lines.String()
}

// passDeadlines spares a test the 90 s for which a row stays pending.
func (d database) passDeadlines(t *testing.T) {
	t.Helper()
	const statement = "UPDATE mcp_audit SET deadline = $1 WHERE store_id = 'default' AND kind = 'write' AND outcome = 'pending'"
	past := d.moment(time.Now().Add(-time.Second))
	d.exec(t, statement, past)
	// What a plan has reserved of a limit ends with its deadline.
	d.exec(t, "UPDATE mcp_usage SET used_at = $1 WHERE store_id = 'default' AND seq > 0", past)
}

// moment returns a time as an argument of a statement.
func (d database) moment(at time.Time) driver.Value {
	if d.isPostgres {
		return at
	}
	return at.UnixMicro()
}

func (r *rig) passDeadlines(t *testing.T) {
	t.Helper()
	// A deadline promises that its write can no longer land.
	eventually(t, "the store to finish its writes", func() bool { return r.writing.Load() == 0 })
	trail := openDatabase(t, r.home, r.postgres)
	defer trail.close(t)
	trail.passDeadlines(t)
}

// afterDeadlines runs wait as if the deadlines of the unknown rows had passed.
// The chain covers those, so they are put back afterwards.
func (r *rig) afterDeadlines(t *testing.T, wait func(*testing.T)) {
	t.Helper()
	trail := openDatabase(t, r.home, r.postgres)
	defer trail.close(t)
	trail.exec(t, "CREATE TABLE true_deadlines AS SELECT id, deadline FROM mcp_audit WHERE outcome = 'unknown'")
	const moved = " WHERE id IN (SELECT id FROM true_deadlines)"
	// The server looks at a row as soon as it sees its deadline go by.
	trail.exec(t, "UPDATE mcp_audit SET deadline = $1"+moved, trail.moment(time.Now().Add(time.Second)))
	wait(t)
	trail.exec(t, "UPDATE mcp_audit SET deadline = (SELECT d.deadline FROM true_deadlines d WHERE d.id = mcp_audit.id)"+moved)
	trail.exec(t, "DROP TABLE true_deadlines")
}

// unjudged counts the rows in doubt that the server has neither settled nor left to a person.
func (r *rig) unjudged(t *testing.T) int64 {
	t.Helper()
	trail := openDatabase(t, r.home, r.postgres)
	defer trail.close(t)
	return trail.number(t, "SELECT count(*) FROM mcp_audit WHERE outcome = 'pending' OR (outcome = 'unknown' AND clues <> '')")
}

// awaitSettling reads the database, so that the server gets no call.
func (r *rig) awaitSettling(t *testing.T) {
	t.Helper()
	eventually(t, "the server to judge every row in doubt", func() bool {
		time.Sleep(200 * time.Millisecond)
		return r.unjudged(t) == 0
	})
}
