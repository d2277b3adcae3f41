package audit

import (
	"context"
	"database/sql"
	"errors"
)

// A database runs transactions for one store at a time.
type database interface {
	// write returns once op's changes are durable. op may run more than once.
	// Writes of one store do not overlap, in any process.
	write(ctx context.Context, store string, op func(*tx) error) error
	// append is write for rows that depend on no others.
	append(ctx context.Context, store string, op func(*tx) error) error
	read(ctx context.Context, store string, op func(*tx) error) error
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
}

// A tx is a transaction on one store's rows.
type tx struct {
	store string
	sql   statements
	// head is the chain's last link, once this transaction has read it.
	head *link
}

// exec returns how many rows changed.
func (t *tx) exec(query string, args ...any) (int64, error) {
	result, err := t.sql.exec(query, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (t *tx) insert(query string, args ...any) (int64, error) { return t.sql.insert(query, args) }

func (t *tx) each(visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := t.sql.query(query, args)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = visit(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// all returns every row of a query, and never nil.
func all[T any](t *tx, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	out := []T{}
	err := t.each(func(rows *sql.Rows) error {
		v, err := scan(rows)
		out = append(out, v)
		return err
	}, query, args...)
	return out, err
}

// first returns a query's first row, or nil.
func first[T any](t *tx, scan func(*sql.Rows) (T, error), query string, args ...any) (*T, error) {
	rows, err := all(t, scan, query+" LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

func scanOne[T any](rows *sql.Rows) (T, error) {
	var v T
	err := rows.Scan(&v)
	return v, err
}

// number returns the result of a count or a sum.
func (t *tx) number(query string, args ...any) (n int64, err error) {
	err = t.each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query, args...)
	return n, err
}
