package db

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"slices"
)

const maxGroup = 256

// A groupWriter runs all waiting writes in one SQLite transaction, so that
// they share one sync to disk.
type groupWriter struct {
	conn       *sql.Conn
	statements *sqliteStatements
	jobs       chan job
	stop, done chan struct{}
}

type job struct {
	store  string
	op     func(*Tx) error
	result chan error
}

func newGroupWriter(conn *sql.Conn) *groupWriter {
	w := &groupWriter{
		conn: conn, statements: newSQLiteStatements(context.Background(), conn),
		jobs: make(chan job), stop: make(chan struct{}), done: make(chan struct{}),
	}
	go w.run()
	return w
}

// do gives up only while op has not been taken, so an error means "not written".
func (w *groupWriter) do(ctx context.Context, store string, op func(*Tx) error) error {
	j := job{store, op, make(chan error, 1)}
	select {
	case w.jobs <- j:
		return <-j.result
	case <-w.stop:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *groupWriter) run() {
	defer close(w.done)
	for {
		select {
		case j := <-w.jobs:
			w.commit(w.gather(j))
		case <-w.stop:
			return
		}
	}
}

func (w *groupWriter) gather(first job) []job {
	// On a busy processor, this lets writes that are about to ask share the commit.
	runtime.Gosched()
	group := []job{first}
	for len(group) < maxGroup {
		select {
		case j := <-w.jobs:
			group = append(group, j)
		default:
			return group
		}
	}
	return group
}

// commit answers every job. One that fails is dropped, and the rest run again.
func (w *groupWriter) commit(group []job) {
	for len(group) > 0 {
		culprit, err := w.attempt(group)
		if culprit < 0 {
			for _, j := range group {
				j.result <- err
			}
			return
		}
		group[culprit].result <- err
		group = slices.Delete(group, culprit, culprit+1)
	}
}

func (w *groupWriter) attempt(group []job) (culprit int, err error) {
	if _, err := w.statements.exec("BEGIN IMMEDIATE", nil); err != nil {
		return -1, err
	}
	defer func() {
		if err != nil {
			// Fails when SQLite has rolled back by itself, as on a full disk.
			_, _ = w.statements.exec("ROLLBACK", nil)
		}
	}()
	var t *Tx
	for i, j := range group {
		if t == nil || t.Store != j.store {
			t = &Tx{Store: j.store, sql: w.statements}
		}
		if err := j.op(t); err != nil {
			return i, err
		}
	}
	_, err = w.statements.exec("COMMIT", nil)
	return -1, err
}

func (w *groupWriter) close() error {
	close(w.stop)
	<-w.done
	return errors.Join(w.statements.close(), w.conn.Close())
}
