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
}

func (db *database) read(ctx context.Context, work func(*tx) error) error {
	return db.transact(ctx, false, work)
}

// write runs work holding the database's write lock; an error undoes it all.
func (db *database) write(ctx context.Context, work func(*tx) error) error {
	return db.transact(ctx, true, func(t *tx) (err error) {
		if t.counters, _, err = document[map[string]int64](t, `SELECT value FROM meta WHERE key = 'counters'`); err != nil {
			return err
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
	if err := work(t); err != nil || t.open == nil {
		return err
	}
	if t.counters != nil {
		if err := t.put(`UPDATE meta SET value = ? WHERE key = 'counters'`, t.counters); err != nil {
			return err
		}
	}
	return t.open.Commit()
}

func (t *tx) nextID(kind string) int64 {
	t.counters[kind]++
	return t.counters[kind]
}

// prepare compiles each query once; the statements close with the transaction.
func (t *tx) prepare(query string) (stmt *sql.Stmt, err error) {
	if t.open == nil {
		if t.open, err = t.pool.BeginTx(t.ctx, &sql.TxOptions{ReadOnly: !t.writes}); err != nil {
			return nil, err
		}
	}
	if stmt = t.statements[query]; stmt == nil {
		stmt, err = t.open.PrepareContext(t.ctx, query)
		t.statements[query] = stmt
	}
	return stmt, err
}

func (t *tx) exec(query string, args ...any) error {
	stmt, err := t.prepare(query)
	if err != nil {
		return err
	}
	_, err = stmt.ExecContext(t.ctx, args...)
	return err
}

// put runs a statement whose last parameter, after columns, is doc as JSON.
func (t *tx) put(query string, doc any, columns ...any) error {
	text, err := t.encode(doc)
	if err != nil {
		return err
	}
	return t.exec(query, append(columns, string(text))...)
}

func (t *tx) each(query string, args []any, scan func(*sql.Rows) error) (err error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(t.ctx, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the one column of every row, or nil if there is no row.
func column[T any](t *tx, query string, args ...any) (values []T, err error) {
	err = t.each(query, args, func(row *sql.Rows) error {
		var v T
		err := row.Scan(&v)
		values = append(values, v)
		return err
	})
	return values, err
}

// count runs a query that yields one number.
func (t *tx) count(query string, args ...any) (n int64, err error) {
	err = t.each(query, args, func(row *sql.Rows) error { return row.Scan(&n) })
	return n, err
}

// documents decodes the one JSON column of every row; no row gives nil.
func documents[T any](t *tx, query string, args ...any) ([]T, error) {
	texts, err := column[[]byte](t, query, args...)
	if err != nil || texts == nil {
		return nil, err
	}
	docs := make([]T, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal(text, &docs[i]); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

func document[T any](t *tx, query string, args ...any) (doc T, found bool, err error) {
	docs, err := documents[T](t, query, args...)
	if len(docs) == 0 {
		return doc, false, err
	}
	return docs[0], true, nil
}

// byID loads a record, or fails with a 404 that calls it noun.
func byID[T any](t *tx, table, noun string, id int64) (*T, error) {
	doc, found, err := document[T](t, "SELECT doc FROM "+table+" WHERE id = ?", id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, notFound("%s %d not found", noun, id)
	}
	return &doc, nil
}

// save writes a record to a table that has no columns but id and doc.
func (t *tx) save(table string, id int64, doc any) error {
	return t.put("REPLACE INTO "+table+" VALUES (?, ?)", doc, id)
}

// exists reports whether table has a row with this id.
func (t *tx) exists(table string, id int64) (bool, error) {
	n, err := t.count("SELECT count(*) FROM "+table+" WHERE id = ?", id)
	return n > 0, err
}
