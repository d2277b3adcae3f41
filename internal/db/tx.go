package db

import (
	"context"
	"database/sql"
	"errors"
	"math/bits"
	"slices"
	"strings"
)

// A backend runs transactions for one store at a time.
type backend interface {
	write(ctx context.Context, store string, op func(*Tx) error) error
	append(ctx context.Context, store string, op func(*Tx) error) error
	read(ctx context.Context, store string, op func(*Tx) error) error
	lookUp(ctx context.Context, store string, op func(*Tx) error) error
	close() error
}

// statements runs SQL with ? placeholders and time.Time arguments.
type statements interface {
	exec(query string, args []any) (sql.Result, error)
	query(query string, args []any) (*sql.Rows, error)
	// insert runs an INSERT and returns the new id.
	insert(query string, args []any) (int64, error)
	// hint follows a table's name to suggest an index, which may be "".
	hint(index string) string
	// batchSize is how many rows one statement should take.
	batchSize() int
}

// A Tx is a transaction on one store's rows.
type Tx struct {
	// Store is the store_id that every query must name.
	Store string
	// ChainHead is the trail's last link, once this transaction has read it.
	ChainHead *Link

	sql statements
}

// A Link is a row's place in the trail's hash chain.
type Link struct {
	ID, Seq int64
	Hash    string
}

// Exec runs a statement and returns how many rows changed.
func (t *Tx) Exec(query string, args ...any) (int64, error) {
	result, err := t.sql.exec(query, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Insert runs an INSERT and returns the new id.
func (t *Tx) Insert(query string, args ...any) (int64, error) { return t.sql.insert(query, args) }

// ExecBatch runs a statement for many rows, in as few round trips as pays. %s in
// it stands for the rows, each in brackets. fixed are the arguments before those.
func (t *Tx) ExecBatch(query string, fixed []any, rows [][]any) error {
	var text string
	var textRows int
	for len(rows) > 0 {
		// Sizes are powers of two, since each connection remembers every text that it has sent.
		batch := rows[:1<<(bits.Len(uint(min(len(rows), t.sql.batchSize())))-1)]
		rows = rows[len(batch):]
		if len(batch) != textRows {
			row := ", (?" + strings.Repeat(", ?", len(batch[0])-1) + ")"
			text, textRows = strings.Replace(query, "%s", strings.Repeat(row, len(batch))[2:], 1), len(batch)
		}
		if _, err := t.sql.exec(text, slices.Concat(append([][]any{fixed}, batch...)...)); err != nil {
			return err
		}
	}
	return nil
}

// Hint follows a table's name to suggest an index. It may be "".
func (t *Tx) Hint(index string) string { return t.sql.hint(index) }

// Each visits every row of a query.
func (t *Tx) Each(visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := t.sql.query(query, args)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = visit(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// Number returns the result of a count or a sum.
func (t *Tx) Number(query string, args ...any) (n int64, err error) {
	err = t.Each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query, args...)
	return n, err
}

// All returns every row of a query, and never nil.
func All[T any](t *Tx, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	out := []T{}
	err := t.Each(func(rows *sql.Rows) error {
		v, err := scan(rows)
		out = append(out, v)
		return err
	}, query, args...)
	return out, err
}

// First returns a query's first row, or nil.
func First[T any](t *Tx, scan func(*sql.Rows) (T, error), query string, args ...any) (*T, error) {
	rows, err := All(t, scan, query+" LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// ScanOne reads a row of one column.
func ScanOne[T any](rows *sql.Rows) (T, error) {
	var v T
	err := rows.Scan(&v)
	return v, err
}
