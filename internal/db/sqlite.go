package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the trail's file in a data folder.
const FileName = "trail.db"

// lockWait is how long a write waits for another process's lock.
const lockWait = 5 * time.Second

// sqlite has one writing connection, which commits waiting writes together,
// and a few reading ones. In memory, the writer also reads.
type sqlite struct {
	pool   *sql.DB
	writer *groupWriter
	// readers is nil in memory.
	readers chan *reader
}

func openSQLite(ctx context.Context, dir string) (backend, error) {
	dsn := ":memory:"
	if dir != "" {
		path, err := createFile(dir)
		if err != nil {
			return nil, err
		}
		u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
		// On macOS, only fullfsync makes the drive itself write.
		dsn = fmt.Sprintf("%s?_pragma=busy_timeout(%d)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)", u.String(), lockWait.Milliseconds())
	}
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1 + maxReaders)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	db := &sqlite{pool: pool, writer: newGroupWriter(conn)}
	if dir != "" {
		db.readers = newReaders()
	}
	if err := useWAL(ctx, conn); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

// createFile makes the file private before SQLite sees it; the log files take
// its mode. An existing file is not opened, since closing it would drop this
// process's locks on it.
func createFile(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return path, nil
	} else if err != nil {
		return "", err
	}
	return path, f.Close()
}

// useWAL retries, because the switch ignores the busy timeout when two
// processes make it at once.
func useWAL(ctx context.Context, conn *sql.Conn) error {
	for giveUp := time.Now().Add(lockWait); ; time.Sleep(10 * time.Millisecond) {
		_, err := conn.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		var failure *driver.Error
		if !errors.As(err, &failure) || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(giveUp) {
			return err
		}
	}
}

func (db *sqlite) write(ctx context.Context, store string, op func(*Tx) error) error {
	return db.writer.do(ctx, store, op)
}

func (db *sqlite) append(ctx context.Context, store string, op func(*Tx) error) error {
	return db.write(ctx, store, op)
}

func (db *sqlite) close() error {
	return errors.Join(db.closeReaders(), db.writer.close(), db.pool.Close())
}

// sqliteStatements prepares each query once.
type sqliteStatements struct {
	ctx      context.Context
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

func newSQLiteStatements(ctx context.Context, conn *sql.Conn) *sqliteStatements {
	return &sqliteStatements{ctx: ctx, conn: conn, prepared: map[string]*sql.Stmt{}}
}

func (s *sqliteStatements) prepare(query string, args []any) (*sql.Stmt, []any, error) {
	bound := make([]any, len(args))
	for i, arg := range args {
		bound[i] = arg
		if t, ok := arg.(time.Time); ok {
			bound[i] = t.UnixMicro()
		}
	}
	if stmt := s.prepared[query]; stmt != nil {
		return stmt, bound, nil
	}
	stmt, err := s.conn.PrepareContext(s.ctx, query)
	if err == nil {
		s.prepared[query] = stmt
	}
	return stmt, bound, err
}

func (s *sqliteStatements) exec(query string, args []any) (sql.Result, error) {
	stmt, args, err := s.prepare(query, args)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(s.ctx, args...)
}

func (s *sqliteStatements) query(query string, args []any) (*sql.Rows, error) {
	stmt, args, err := s.prepare(query, args)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(s.ctx, args...)
}

func (s *sqliteStatements) insert(query string, args []any) (int64, error) {
	result, err := s.exec(query, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (s *sqliteStatements) close() (err error) {
	for _, stmt := range s.prepared {
		err = errors.Join(err, stmt.Close())
	}
	clear(s.prepared)
	return err
}

// batchSize is 1: a prepared statement costs no round trip, and binding many values at once is slower.
func (*sqliteStatements) batchSize() int { return 1 }

// hint is binding, since SQLite has no statistics here to choose by.
func (*sqliteStatements) hint(index string) string {
	if index == "" {
		return ""
	}
	return " INDEXED BY " + index
}
