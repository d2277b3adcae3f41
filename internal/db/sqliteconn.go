package db

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A sqliteConnection prepares each query once.
type sqliteConnection struct {
	ctx      context.Context
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

func newSQLiteConnection(conn *sql.Conn) *sqliteConnection {
	return &sqliteConnection{ctx: context.Background(), conn: conn, prepared: map[string]*sql.Stmt{}}
}

func (c *sqliteConnection) send(statements []statement) error {
	for _, s := range statements {
		if err := c.run(s); isEngineFault(err) {
			return outage{err}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// isEngineFault is false for an error in one statement's data.
func isEngineFault(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	return ok && failure.Code()&0xff != sqlite3.SQLITE_CONSTRAINT && failure.Code()&0xff != sqlite3.SQLITE_TOOBIG
}

func (c *sqliteConnection) exec(query string) error { return c.send([]statement{{query: query}}) }

func (c *sqliteConnection) run(s statement) error {
	stmt, err := c.prepare(s.query)
	if err != nil {
		return err
	}
	args := make([]any, len(s.args))
	for i, arg := range s.args {
		args[i] = forSQLite(arg)
	}
	if s.visit == nil {
		result, err := stmt.ExecContext(c.ctx, args...)
		if err == nil && s.changed != nil {
			*s.changed, err = result.RowsAffected()
		}
		return err
	}
	rows, err := stmt.QueryContext(c.ctx, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = s.visit(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

func (c *sqliteConnection) prepare(query string) (stmt *sql.Stmt, err error) {
	if stmt = c.prepared[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err = c.conn.PrepareContext(c.ctx, strings.ReplaceAll(query, "{set}", "(SELECT value FROM json_each(?))"))
	if err == nil {
		c.prepared[query] = stmt
	}
	return stmt, err
}

func forSQLite(arg any) any {
	switch arg := arg.(type) {
	case time.Time:
		return arg.UnixMicro()
	case JSON:
		return string(arg)
	case []string, []int64:
		return string(jsonvalue.MustEncode(arg))
	}
	return arg
}

func (c *sqliteConnection) script(text string) error {
	_, err := c.conn.ExecContext(c.ctx, text)
	return err
}

// forEachRow runs one prepared statement for each: that costs no round trip,
// and binding many values at once is slower.
func forEachRow(query string, rows [][]any) []statement {
	statements := make([]statement, len(rows))
	for i, row := range rows {
		for n, value := range row {
			if t, isTime := value.(time.Time); isTime && t.IsZero() {
				row[n] = nil
			}
		}
		statements[i] = statement{query: query, args: row}
	}
	return statements
}

func (*sqliteConnection) insert(table string, columns []string, rows [][]any) []statement {
	values := "?" + strings.Repeat(", ?", len(columns)-1)
	return forEachRow("INSERT INTO "+table+" ("+strings.Join(columns, ", ")+") VALUES ("+values+")", rows)
}

func (*sqliteConnection) update(table string, columns []string, rows [][]any) []statement {
	keyLast := make([][]any, len(rows))
	for i, row := range rows {
		keyLast[i] = slices.Concat(row[1:], row[:1])
	}
	return forEachRow("UPDATE "+table+" SET "+strings.Join(columns[1:], " = ?, ")+" = ? WHERE "+columns[0]+" = ?", keyLast)
}

func (*sqliteConnection) nextIDs(table string, n int, into *[]int64) statement {
	visit := func(row Row) error {
		var last int64
		err := row.Scan(&last)
		for i := range int64(n) {
			*into = append(*into, last+i+1)
		}
		return err
	}
	const query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
	return statement{query: query, args: []any{table}, visit: visit}
}

// hint is binding, since SQLite has no statistics here to choose by.
func (*sqliteConnection) hint(index string) string {
	if index == "" {
		return ""
	}
	return " INDEXED BY " + index
}

func (c *sqliteConnection) closeStatements() (err error) {
	for _, stmt := range c.prepared {
		err = errors.Join(err, stmt.Close())
	}
	clear(c.prepared)
	return err
}

func (*sqliteConnection) items(column, field string) string {
	return "json_each(" + column + ", '$." + field + "')"
}
