//go:build unix

package faults

import (
	"database/sql"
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
	driver, source := "sqlite", filepath.Join(home.Data, db.FileName)+"?_pragma=busy_timeout(60000)"
	if postgres != "" {
		// Row security shows no row until a store is named.
		driver, source = "pgx", postgres+"&gocommerce.store_id=default"
	}
	pool, err := sql.Open(driver, source)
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
	if past := time.Now().Add(-time.Second); d.isPostgres {
		d.exec(t, statement, past)
	} else {
		d.exec(t, statement, past.UnixMicro())
	}
}

func (r *rig) passDeadlines(t *testing.T) {
	t.Helper()
	trail := openDatabase(t, r.home, r.postgres)
	defer trail.close(t)
	trail.passDeadlines(t)
}
