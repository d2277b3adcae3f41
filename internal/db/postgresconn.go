package db

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// A postgresConnection sends statements in batches, which database/sql cannot.
// It takes one from the pool when it first has something to send.
type postgresConnection struct {
	ctx     context.Context
	pool    *sql.DB
	opening []statement
	// lookingUp makes each batch a transaction of its own.
	lookingUp bool

	held  *sql.Conn
	conn  *pgx.Conn
	begun bool
}

// A connGrabber is an argument that pgx hands its connection to. sql.Conn.Raw
// would not do, because GoCommerce wraps the driver's connections in its own.
type connGrabber struct{ conn *pgx.Conn }

var errGrabbed = errors.New("no statement was meant to be sent")

func (g *connGrabber) RewriteQuery(_ context.Context, conn *pgx.Conn, _ string, _ []any) (string, []any, error) {
	g.conn = conn
	return "", nil, errGrabbed
}

func (c *postgresConnection) acquire() (err error) {
	if c.held, err = c.pool.Conn(c.ctx); err != nil {
		return outage{err}
	}
	var grabber connGrabber
	_, err = c.held.ExecContext(c.ctx, "", &grabber)
	if c.conn = grabber.conn; c.conn == nil {
		return outage{fmt.Errorf("no connection of the pgx driver: %w", err)}
	}
	return nil
}

// release ends a transaction that is still open, or else has the pool drop the connection.
func (c *postgresConnection) release() {
	if c.held == nil {
		return
	}
	const idle = 'I'
	if c.conn != nil && !c.conn.IsClosed() && c.conn.PgConn().TxStatus() != idle {
		_ = c.script("ROLLBACK") // the check below sees a failure
	}
	if c.conn == nil || c.conn.IsClosed() || c.conn.PgConn().TxStatus() != idle {
		_ = c.held.Raw(func(any) error { return driver.ErrBadConn })
	}
	_ = c.held.Close() // fails only if it was dropped just now
	c.held, c.conn = nil, nil
}

func (c *postgresConnection) send(statements []statement) (err error) {
	if c.lookingUp || !c.begun {
		statements = slices.Concat(c.opening, statements)
	}
	if c.begun {
		_, err = c.sendBatch(statements)
		return err
	}
	// A restart of PostgreSQL breaks every pooled connection, so each gets one try.
	for range c.pool.Stats().Idle + 1 {
		if err = c.acquire(); err == nil {
			c.begun, err = c.sendBatch(statements)
		}
		if c.begun || c.ctx.Err() != nil {
			break
		}
		c.release()
	}
	return err
}

// sendBatch also reports whether the server answered at all.
func (c *postgresConnection) sendBatch(statements []statement) (answered bool, err error) {
	var batch pgx.Batch
	for _, s := range statements {
		batch.Queue(forPostgres(s.query), s.args...)
	}
	results := c.conn.SendBatch(c.ctx, &batch)
	for i := 0; i < len(statements) && err == nil; i++ {
		err = readResult(results, statements[i])
		answered = answered || err == nil
	}
	err = cmp.Or(err, results.Close())
	if err != nil && (c.conn.IsClosed() || isServerFault(err)) {
		return answered, outage{err}
	}
	return true, err
}

// isServerFault is false for an error in one statement's data: SQLSTATE classes 22, 23 and 54.
func isServerFault(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && !slices.ContainsFunc([]string{"22", "23", "54"}, func(class string) bool {
		return strings.HasPrefix(failure.Code, class)
	})
}

func readResult(results pgx.BatchResults, s statement) error {
	if s.visit == nil {
		tag, err := results.Exec()
		if s.changed != nil {
			*s.changed = tag.RowsAffected()
		}
		return err
	}
	rows, err := results.Query()
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = s.visit(rows)
	}
	rows.Close()
	return cmp.Or(err, rows.Err())
}

func (c *postgresConnection) script(text string) error {
	_, err := c.conn.PgConn().Exec(c.ctx, text).ReadAll()
	return err
}

// forPostgres turns each ? into $1, $2 and so on.
func forPostgres(query string) string {
	var b strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(query, "IN {set}", "= ANY(?)"), "?") {
		if i > 0 {
			b.WriteString("$" + strconv.Itoa(i))
		}
		b.WriteString(part)
	}
	return b.String()
}

// unnest passes rows as one array a column, so the statement's text is the same for any number.
func unnest(rows [][]any) (call string, arrays []any) {
	var casts []string
	for i := range rows[0] {
		typ, array := columnOf(rows, i)
		casts = append(casts, "?::"+typ+"[]")
		arrays = append(arrays, array)
	}
	return "unnest(" + strings.Join(casts, ", ") + ")", arrays
}

func columnOf(rows [][]any, i int) (typ string, array any) {
	switch rows[0][i].(type) {
	case int64:
		return "bigint", arrayOf(rows, i, func(n int64) int64 { return n })
	case bool:
		return "boolean", arrayOf(rows, i, func(b bool) bool { return b })
	case JSON:
		return "jsonb", arrayOf(rows, i, func(text JSON) string { return string(text) })
	case sql.NullString:
		return "text", arrayOf(rows, i, func(s sql.NullString) pgtype.Text { return pgtype.Text(s) })
	case time.Time:
		return "timestamptz", arrayOf(rows, i, func(t time.Time) pgtype.Timestamptz {
			return pgtype.Timestamptz{Time: t, Valid: !t.IsZero()}
		})
	}
	return "text", arrayOf(rows, i, func(s string) string { return s })
}

// arrayOf panics on a value of another type, which must not be stored as a blank.
func arrayOf[From, To any](rows [][]any, i int, convert func(From) To) []To {
	array := make([]To, len(rows))
	for n, row := range rows {
		array[n] = convert(row[i].(From))
	}
	return array
}

func (*postgresConnection) insert(table string, columns []string, rows [][]any) []statement {
	source, arrays := unnest(rows)
	query := fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM %s", table, strings.Join(columns, ", "), source)
	return []statement{{query: query, args: arrays}}
}

func (*postgresConnection) update(table string, columns []string, rows [][]any) []statement {
	var sets []string
	for _, column := range columns[1:] {
		sets = append(sets, column+" = given."+column)
	}
	source, arrays := unnest(rows)
	query := fmt.Sprintf("UPDATE %[1]s SET %[2]s FROM %[3]s AS given (%[4]s) WHERE %[1]s.%[5]s = given.%[5]s",
		table, strings.Join(sets, ", "), source, strings.Join(columns, ", "), columns[0])
	return []statement{{query: query, args: arrays}}
}

func (*postgresConnection) nextIDs(table string, n int, into *[]int64) statement {
	const query = "SELECT nextval((SELECT pg_get_serial_sequence(?, 'id'))) FROM generate_series(1, ?::int)"
	return statement{query: query, args: []any{table, n}, visit: Into(into, ScanOne[int64])}
}

// hint leaves the choice to the planner's statistics.
func (*postgresConnection) hint(string) string { return "" }

// items replaces NUL, which PostgreSQL refuses anywhere in a JSON text.
func (*postgresConnection) items(column, field string) string {
	return "json_array_elements(CAST(replace(" + column + `, '\u0000', '\u0020') AS json) -> '` + field + "')"
}
