package db

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	maxReaders = 4
	// Filters make queries of many shapes.
	maxPrepared = 200
)

// A reader is a SQLite connection that keeps its prepared statements. It connects when it is first used.
type reader struct{ statements *sqliteStatements }

func newReaders() chan *reader {
	readers := make(chan *reader, maxReaders)
	for range maxReaders {
		readers <- new(reader)
	}
	return readers
}

func (db *sqlite) withReader(ctx context.Context, use func(*sqliteStatements) error) error {
	var r *reader
	select {
	case r = <-db.readers:
	case <-db.writer.stop:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { db.readers <- r }()
	if r.statements == nil {
		conn, err := db.pool.Conn(ctx)
		if err != nil {
			return err
		}
		r.statements = newSQLiteStatements(context.Background(), conn)
	}
	sound := false
	defer func() {
		// After an error or a panic it may be inside its transaction, and would go on showing old rows.
		if !sound || len(r.statements.prepared) > maxPrepared {
			_ = r.close()
		}
	}()
	err := use(r.statements)
	_, refused := errors.AsType[*service.Error](err)
	sound = err == nil || refused
	return err
}

func (r *reader) close() error {
	if r.statements == nil {
		return nil
	}
	statements := r.statements
	r.statements = nil
	err := statements.close()
	// This error has the pool drop the connection.
	_ = statements.conn.Raw(func(any) error { return driver.ErrBadConn })
	return err
}

func (db *sqlite) read(ctx context.Context, store string, op func(*Tx) error) error {
	if db.readers == nil {
		return db.write(ctx, store, op)
	}
	return db.withReader(ctx, func(s *sqliteStatements) error {
		if _, err := s.exec("BEGIN", nil); err != nil {
			return err
		}
		s.ctx = ctx
		err := op(&Tx{Store: store, sql: s})
		s.ctx = context.Background()
		_, refused := errors.AsType[*service.Error](err)
		if _, ended := s.exec("ROLLBACK", nil); ended != nil && (err == nil || refused) {
			return ended
		}
		return err
	})
}

// lookUp starts neither a transaction nor the goroutine with which the driver watches a context.
func (db *sqlite) lookUp(ctx context.Context, store string, op func(*Tx) error) error {
	if db.readers == nil {
		return db.write(ctx, store, op)
	}
	return db.withReader(ctx, func(s *sqliteStatements) error { return op(&Tx{Store: store, sql: s}) })
}

// closeReaders waits for those in use. Whoever asks later waits until the writer has stopped.
func (db *sqlite) closeReaders() (err error) {
	for range cap(db.readers) {
		err = errors.Join(err, (<-db.readers).close())
	}
	return err
}
