package db

import "strings"

// A Row is one of a query's result.
type Row interface{ Scan(into ...any) error }

// A statement has ? for each argument. "IN {set}" stands for a list that is
// passed as one argument, a []string or an []int64.
type statement struct {
	query string
	args  []any
	// visit gets each row of a query. changed, if set, gets the count of any other statement.
	visit   func(Row) error
	changed *int64
}

// A connection is one that a transaction has to itself.
type connection interface {
	// send runs the statements in order, in one round trip, and stops at the first error.
	send(statements []statement) error
	// script runs several statements that have no arguments.
	script(text string) error
	insert(table string, columns []string, rows [][]any) []statement
	update(table string, columns []string, rows [][]any) []statement
	nextIDs(table string, n int, into *[]int64) statement
	// hint follows a table's name to suggest an index, which may be "".
	hint(index string) string
	items(column, field string) string
}

// A Tx is a transaction on one store's rows. Do, Fetch, Insert and Update only
// queue a statement. Wait, and every method that returns an error, sends the queue.
// So does the commit.
type Tx struct {
	// Store is the store_id that every query must name.
	Store string

	conn   connection
	queued []statement
}

// Do queues a statement.
func (t *Tx) Do(query string, args ...any) {
	t.queued = append(t.queued, statement{query: query, args: args})
}

// Fetch queues a query. visit must not use the transaction.
func (t *Tx) Fetch(visit func(Row) error, query string, args ...any) {
	t.queued = append(t.queued, statement{query: query, args: args, visit: visit})
}

// JSON is text for a column that PostgreSQL has as jsonb.
type JSON string

// Insert queues new rows. A value is a string, a JSON, a sql.NullString, an
// int64, a bool or a time.Time, of which the zero is NULL.
func (t *Tx) Insert(table, columns string, rows ...[]any) {
	if len(rows) > 0 {
		t.queued = append(t.queued, t.conn.insert(table, strings.Fields(columns), rows)...)
	}
}

// Update queues changes to rows, each of which is found by its first column.
func (t *Tx) Update(table, columns string, rows ...[]any) {
	if len(rows) > 0 {
		t.queued = append(t.queued, t.conn.update(table, strings.Fields(columns), rows)...)
	}
}

// FetchIDs queues a request for n ids of new rows, in rising order. Some may stay unused.
func (t *Tx) FetchIDs(table string, n int, into *[]int64) {
	if n > 0 {
		t.queued = append(t.queued, t.conn.nextIDs(table, n, into))
	}
}

// Wait sends what is queued.
func (t *Tx) Wait() error {
	queued := t.queued
	t.queued = nil
	if len(queued) == 0 {
		return nil
	}
	return t.conn.send(queued)
}

// Exec runs a statement and returns how many rows changed.
func (t *Tx) Exec(query string, args ...any) (changed int64, err error) {
	t.queued = append(t.queued, statement{query: query, args: args, changed: &changed})
	err = t.Wait()
	return changed, err
}

func (t *Tx) script(text string) error {
	if err := t.Wait(); err != nil {
		return err
	}
	return t.conn.script(text)
}

// Hint follows a table's name to suggest an index. It may be "".
func (t *Tx) Hint(index string) string { return t.conn.hint(index) }

// Items is a table to join. Its column value has each item of a list, which is a field of a text column's JSON object.
func (t *Tx) Items(column, field string) string { return t.conn.items(column, field) }

// Each visits every row of a query.
func (t *Tx) Each(visit func(Row) error, query string, args ...any) error {
	t.Fetch(visit, query, args...)
	return t.Wait()
}

// Number returns the result of a count or a sum.
func (t *Tx) Number(query string, args ...any) (n int64, err error) {
	err = t.Each(func(row Row) error { return row.Scan(&n) }, query, args...)
	return n, err
}

// Into returns a visitor that appends each row to a list.
func Into[T any](list *[]T, scan func(Row) (T, error)) func(Row) error {
	return func(row Row) error {
		v, err := scan(row)
		*list = append(*list, v)
		return err
	}
}

// All returns every row of a query, and never nil.
func All[T any](t *Tx, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := t.Each(Into(&all, scan), query, args...)
	return all, err
}

// First returns a query's first row, or nil.
func First[T any](t *Tx, scan func(Row) (T, error), query string, args ...any) (*T, error) {
	rows, err := All(t, scan, query+" LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// ScanOne reads a row of one column.
func ScanOne[T any](row Row) (T, error) {
	var v T
	err := row.Scan(&v)
	return v, err
}
