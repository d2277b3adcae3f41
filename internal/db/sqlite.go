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
	"sync"
	"time"

	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the trail's file in a data folder.
const FileName = "trail.db"

// lockWait is how long a write waits for another process's lock.
const lockWait = 5 * time.Second

// sqlite has one writing connection and a few reading ones. In memory, the writer also reads.
type sqlite struct {
	pool *sql.DB
	// writer is nil once the database is closed.
	writer  *sqliteConnection
	writing sync.Mutex
	// readers is nil in memory.
	readers chan *reader
	closing chan struct{}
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
	db := &sqlite{pool: pool, writer: newSQLiteConnection(conn), closing: make(chan struct{})}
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

func (db *sqlite) needsWriter(m mode) bool {
	return m == writing || m == appending || db.readers == nil
}

func (db *sqlite) transact(ctx context.Context, m mode, store string, op func(*Tx) error) error {
	run := func(conn *sqliteConnection) error {
		tx := &Tx{Store: store, conn: conn}
		if err := op(tx); err != nil {
			return err
		}
		return tx.Wait()
	}
	switch {
	case db.needsWriter(m):
		return db.write(run)
	case m == reading:
		return db.read(ctx, run)
	}
	// A lookup starts neither a transaction nor the goroutine with which the driver watches a context.
	return db.withReader(ctx, run)
}

func (db *sqlite) write(run func(*sqliteConnection) error) error {
	db.writing.Lock()
	defer db.writing.Unlock()
	if db.writer == nil {
		return outage{ErrClosed}
	}
	if err := db.writer.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := run(db.writer)
	if err == nil {
		err = db.writer.exec("COMMIT")
	}
	if err != nil {
		// Fails when SQLite has rolled back by itself, as on a full disk.
		_ = db.writer.exec("ROLLBACK")
	}
	return err
}

func (db *sqlite) close() error {
	err := db.closeReaders()
	close(db.closing)
	db.writing.Lock()
	defer db.writing.Unlock()
	err = errors.Join(err, db.writer.closeStatements(), db.writer.conn.Close(), db.pool.Close())
	db.writer = nil
	return err
}
