package sandbox

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"time"
)

type database struct {
	pool *sql.DB
	// writing queues this process's writers, which would otherwise poll for
	// SQLite's lock.
	writing sync.Mutex
}

// tx is one transaction. It begins at its first statement.
//
// It keeps its first failure, such as a statement that failed, or a record that is
// missing or not valid. From then on no statement runs and every record is blank,
// so work can go on unchecked: it is undone, and ends with that failure whatever
// it returns. A check that later code relies on must still return its error.
type tx struct {
	ctx        context.Context
	pool       *sql.DB
	writes     bool
	open       *sql.Tx
	statements map[string]*sql.Stmt
	counters   map[string]int64 // the last id given out, by kind of record
	settled    *locale          // nil until locale has read it
	now        time.Time
	actor      string // the caller's email, for the stock ledger
	err        error
}

func (db *database) read(ctx context.Context, work func(*tx) error) error {
	return db.transact(ctx, false, work)
}

// write runs work holding the database's write lock; an error undoes it all.
func (db *database) write(ctx context.Context, work func(*tx) error) error {
	return db.transact(ctx, true, func(t *tx) error {
		if t.counters, _ = document[map[string]int64](t, `SELECT value FROM meta WHERE key = 'counters'`); t.err != nil {
			return t.err
		}
		return work(t)
	})
}

func (db *database) transact(ctx context.Context, writes bool, work func(*tx) error) (err error) {
	if writes {
		db.writing.Lock()
		defer db.writing.Unlock()
	}
	t := &tx{
		// Cancelling a statement discards its connection, and with it a shop
		// held in memory.
		ctx: context.WithoutCancel(ctx), pool: db.pool, writes: writes,
		statements: map[string]*sql.Stmt{}, now: time.Now().UTC().Truncate(time.Microsecond),
	}
	defer func() {
		if t.open == nil {
			return
		}
		if undo := t.open.Rollback(); undo != nil && !errors.Is(undo, sql.ErrTxDone) {
			err = errors.Join(err, undo)
		}
	}()
	t.fail(work(t))
	if t.counters != nil {
		t.put(`UPDATE meta SET value = ? WHERE key = 'counters'`, t.counters)
	}
	if t.err != nil || t.open == nil {
		return t.err
	}
	return t.open.Commit()
}

// fail keeps err, unless it is nil or something has failed before.
func (t *tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *tx) nextID(kind string) int64 {
	t.counters[kind]++
	return t.counters[kind]
}

// prepare compiles each query once; the statements close with the transaction.
// It returns nil after a failure.
func (t *tx) prepare(query string) *sql.Stmt {
	if t.err == nil && t.open == nil {
		t.open, t.err = t.pool.BeginTx(t.ctx, &sql.TxOptions{ReadOnly: !t.writes})
	}
	if t.err != nil {
		return nil
	}
	if t.statements[query] == nil {
		t.statements[query], t.err = t.open.PrepareContext(t.ctx, query)
	}
	return t.statements[query]
}

func (t *tx) exec(query string, args ...any) {
	if stmt := t.prepare(query); stmt != nil {
		_, t.err = stmt.ExecContext(t.ctx, args...)
	}
}

// put runs a statement whose last parameter, after columns, is doc as JSON.
func (t *tx) put(query string, doc any, columns ...any) {
	t.exec(query, append(columns, string(t.encode(doc)))...)
}

// each scans every row of a query into the targets, and calls visit after each.
func (t *tx) each(query string, args, into []any, visit func()) {
	stmt := t.prepare(query)
	if stmt == nil {
		return
	}
	rows, err := stmt.QueryContext(t.ctx, args...)
	if err != nil {
		t.fail(err)
		return
	}
	for t.err == nil && rows.Next() {
		if t.err = rows.Scan(into...); t.err == nil {
			visit()
		}
	}
	t.fail(errors.Join(rows.Err(), rows.Close()))
}

// scan reads a query's one row. Without a row, the targets stay as they are.
func (t *tx) scan(query string, args []any, into ...any) { t.each(query, args, into, func() {}) }

// column returns the one column of every row, or nil if there is no row.
func column[T any](t *tx, query string, args ...any) (values []T) {
	var v T
	t.each(query, args, []any{&v}, func() { values = append(values, v) })
	return values
}

// count runs a query that yields one number.
func (t *tx) count(query string, args ...any) (n int64) {
	t.scan(query, args, &n)
	return n
}

// documents decodes the one JSON column of every row; no row gives nil.
func documents[T any](t *tx, query string, args ...any) (docs []T) {
	for _, text := range column[[]byte](t, query, args...) {
		var doc T
		if err := json.Unmarshal(text, &doc); err != nil {
			t.fail(err)
			return nil
		}
		docs = append(docs, doc)
	}
	return docs
}

func document[T any](t *tx, query string, args ...any) (doc T, found bool) {
	if docs := documents[T](t, query, args...); len(docs) > 0 {
		return docs[0], true
	}
	return doc, false
}

// byID loads a record, or fails with a 404 that calls it noun.
func byID[T any](t *tx, table, noun string, id int64) *T {
	doc, found := document[T](t, "SELECT doc FROM "+table+" WHERE id = ?", id)
	if !found {
		t.fail(notFound("%s %d not found", noun, id))
	}
	return &doc
}

// save writes a record to a table that has no columns but id and doc.
func (t *tx) save(table string, id int64, doc any) {
	t.put("REPLACE INTO "+table+" VALUES (?, ?)", doc, id)
}

// exists reports whether there is such a row. rows is what follows FROM.
func (t *tx) exists(rows string, args ...any) bool {
	return t.count("SELECT count(*) FROM "+rows, args...) > 0
}
