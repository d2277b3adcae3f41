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
	// Any write empties a reader's cache, so a large one only holds memory: twice its size, as pages are allocated.
	smallCache = "PRAGMA cache_size = -512"
)

// A reader is a SQLite connection that keeps its prepared statements. It connects when it is first used.
type reader struct{ conn *sqliteConnection }

func newReaders() chan *reader {
	readers := make(chan *reader, maxReaders)
	for range maxReaders {
		readers <- new(reader)
	}
	return readers
}

func (db *sqlite) withReader(ctx context.Context, use func(*sqliteConnection) error) error {
	var r *reader
	select {
	case r = <-db.readers:
	case <-db.closing:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { db.readers <- r }()
	if r.conn == nil {
		conn, err := db.pool.Conn(ctx)
		if err != nil {
			return err
		}
		r.conn = newSQLiteConnection(conn)
		if err := r.conn.script(smallCache); err != nil {
			return errors.Join(err, r.close())
		}
	}
	sound := false
	defer func() {
		// After an error or a panic it may be inside its transaction, and would go on showing old rows.
		if !sound || len(r.conn.prepared) > maxPrepared {
			_ = r.close()
		}
	}()
	err := use(r.conn)
	_, refused := errors.AsType[*service.Error](err)
	sound = err == nil || refused
	return err
}

func (r *reader) close() error {
	if r.conn == nil {
		return nil
	}
	conn := r.conn
	r.conn = nil
	err := conn.closeStatements()
	// This error has the pool drop the connection.
	_ = conn.conn.Raw(func(any) error { return driver.ErrBadConn })
	return err
}

func (db *sqlite) read(ctx context.Context, run func(*sqliteConnection) error) error {
	return db.withReader(ctx, func(s *sqliteConnection) error {
		if err := s.exec("BEGIN"); err != nil {
			return err
		}
		s.ctx = ctx
		err := run(s)
		s.ctx = context.Background()
		_, refused := errors.AsType[*service.Error](err)
		if ended := s.exec("ROLLBACK"); ended != nil && (err == nil || refused) {
			return ended
		}
		return err
	})
}

// closeReaders waits for those in use. Whoever asks later waits until closing is closed.
func (db *sqlite) closeReaders() (err error) {
	for range cap(db.readers) {
		err = errors.Join(err, (<-db.readers).close())
	}
	return err
}
