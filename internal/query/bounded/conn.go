// Package bounded runs a stranger's SELECT on SQLite, within limits of time and memory and with no temporary file.
package bounded

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The limits of one statement.
const (
	MaxMemory = 48 << 20
	MaxValue  = 1 << 20
	maxSteps  = 20_000
)

// A Conn is used by one goroutine, and holds one of few places until it is closed.
type Conn struct {
	conn interface {
		driver.Conn
		driver.ExecerContext
		driver.QueryerContext
		sqlite.AuthorizerRegisterer
		ColumnInfo(string) ([]sqlite.ColumnInfo, error)
	}
	// The driver keeps these to itself, but has no way to stop a statement after its first row, or to place an error.
	thread *libc.TLS
	handle uintptr

	account *account
	// tables has the name of each, by the first page of its rows or of one of its indexes.
	tables map[int64]string
}

var places = make(chan struct{}, MostOpen)

// Open opens a database by its URI, runs setUp on it, and from then on lets statements only read its tables and views.
func Open(ctx context.Context, uri, setUp string) (*Conn, error) {
	if !isCounting {
		return nil, errors.New("this program used SQLite before its memory could be bounded; open no database in an init function")
	}
	select {
	case places <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Without _dqs, a misspelt name in double quotes would be taken for text.
	opened, err := sqliteDriver().Open(uri + "&_dqs=0&_pragma=temp_store(memory)&_pragma=cache_size(-4096)&_pragma=busy_timeout(5000)")
	if err != nil {
		<-places
		return nil, err
	}
	c := new(Conn)
	reflect.ValueOf(&c.conn).Elem().Set(reflect.ValueOf(opened))
	fields := reflect.ValueOf(opened).Elem()
	c.thread, c.handle = (*libc.TLS)(fields.FieldByName("tls").UnsafePointer()), uintptr(fields.FieldByName("db").Uint())
	c.account = openAccount(c.thread)
	if err := c.confine(ctx, setUp); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close gives up the connection's place.
func (c *Conn) Close() error {
	c.account.close()
	<-places
	return c.conn.Close()
}

func (c *Conn) confine(ctx context.Context, setUp string) error {
	if _, err := c.conn.ExecContext(ctx, setUp+"; PRAGMA query_only = true", nil); err != nil {
		return err
	}
	c.tables = map[int64]string{}
	err := c.each(ctx, "SELECT rootpage, tbl_name FROM sqlite_schema WHERE rootpage > 0", nil, func(row []driver.Value) bool {
		page, _ := row[0].(int64)
		c.tables[page], _ = row[1].(string)
		return true
	})
	if err != nil {
		return err
	}
	for limit, most := range map[int32]int32{
		sqlite3.SQLITE_LIMIT_LENGTH: MaxValue, sqlite3.SQLITE_LIMIT_ATTACHED: 0, sqlite3.SQLITE_LIMIT_VDBE_OP: maxSteps,
		sqlite3.SQLITE_LIMIT_COLUMN: 200, sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 200, sqlite3.SQLITE_LIMIT_EXPR_DEPTH: 200,
	} {
		sqlite3.Xsqlite3_limit(c.thread, c.handle, limit, most)
	}
	return c.conn.RegisterAuthorizer(authorize)
}

// internalTables are those that SQLite offers by itself, but for json_each and json_tree.
var internalTables = []string{"sqlite_", "pragma_", "dbstat", "bytecode", "tables_used", "carray", "fts", "rtree", "geopoly"}

func isInternal(name string) bool {
	return slices.ContainsFunc(internalTables, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) })
}

func authorize(action sqlite.AuthorizerActionCode, table, function, _, _ string) sqlite.AuthorizerReturnCode {
	switch {
	case action == sqlite.AuthSelect, action == sqlite.AuthRecursive:
	case action == sqlite.AuthRead && !isInternal(table):
	case action == sqlite.AuthFunction && !slices.Contains(refusedFunctions, function):
	default:
		return sqlite.AuthorizerDeny
	}
	return sqlite.AuthorizerOK
}

// Run visits the rows of a statement that Prepare has accepted, until visit returns false. The row is used again.
func (c *Conn) Run(ctx context.Context, s *Statement, parameters map[string]driver.Value, visit func(row []driver.Value) bool) error {
	hasVisited := false
	run := func() error {
		return c.explainError(ctx, s.SQL, c.each(ctx, s.SQL, s.arguments(parameters), func(row []driver.Value) bool {
			hasVisited = true
			return visit(row)
		}))
	}
	if err := run(); hasVisited || !errors.Is(err, errCrowdedOut) {
		return err
	}
	return c.account.whenAlone(ctx, run)
}

func (c *Conn) each(ctx context.Context, sql string, args []driver.NamedValue, visit func([]driver.Value) bool) (err error) {
	defer c.interruptAtEnd(ctx)()
	c.account.isCrowdedOut = false
	rows, err := c.conn.QueryContext(context.WithoutCancel(ctx), sql, args)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for row := make([]driver.Value, len(rows.Columns())); ; {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !visit(row) {
			return nil
		}
	}
}

// interruptAtEnd keeps interrupting, since SQLite forgets an interrupt when a statement begins.
// SQLite looks for one only in loops, so the statement also gets no more memory.
func (c *Conn) interruptAtEnd(ctx context.Context) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	neverBegan := context.AfterFunc(ctx, func() {
		defer close(stopped)
		c.account.isFrozen.Store(true)
		defer c.account.isFrozen.Store(false)
		thread := libc.NewTLS()
		defer thread.Close()
		for {
			sqlite3.Xsqlite3_interrupt(thread, c.handle)
			select {
			case <-finished:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() {
		close(finished)
		if !neverBegan() {
			<-stopped
		}
	}
}

// An Error says what is wrong with a statement.
type Error struct {
	Message string
	// Offset is the byte at which the fault is, or -1.
	Offset int
	// CanQuote says that the message is SQLite's, which may have a value of a row in it.
	CanQuote bool
}

func faultAt(offset int, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Offset: offset}
}

func (e *Error) Error() string { return e.Message }

// explainError must follow the call that failed, before the connection is used again.
func (c *Conn) explainError(ctx context.Context, sql string, err error) error {
	ofSQLite, isOfSQLite := errors.AsType[*sqlite.Error](err)
	if !isOfSQLite {
		return err
	}
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), err)
	}
	switch ofSQLite.Code() & 0xff {
	case sqlite3.SQLITE_NOMEM:
		if c.account.isCrowdedOut {
			return errCrowdedOut
		}
		return faultAt(-1, "the statement needs more than the limit of %d MB of memory; filter or group before you sort or join", MaxMemory>>20)
	case sqlite3.SQLITE_TOOBIG:
		return errTooBig
	case sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY:
		return errNotOurs
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE:
		offset := int(sqlite3.Xsqlite3_error_offset(c.thread, c.handle))
		if offset >= len(sql) {
			offset = -1
		}
		return &Error{Message: libc.GoString(sqlite3.Xsqlite3_errmsg(c.thread, c.handle)), Offset: offset, CanQuote: true}
	}
	return err
}

var (
	errNotOurs = faultAt(-1, "a statement can only read the shop's tables")
	errTooBig  = faultAt(-1, "the statement makes a value of more than the limit of %d MB", MaxValue>>20)
)
