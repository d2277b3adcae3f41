package sandbox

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

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const busyTimeout = 30 * time.Second

// imager is the part of the driver's connection that copies whole databases.
type imager interface {
	Serialize() ([]byte, error)
	Deserialize([]byte) error
}

// seededImage is the seeded database as bytes. Copying it is far cheaper than
// seeding, which matters to tests that open a store for each case.
var seededImage = sync.OnceValues(func() (image []byte, err error) {
	ctx := context.Background()
	db, err := emptyMemory()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.pool.Close()) }()
	if err := db.transact(ctx, true, install); err != nil {
		return nil, err
	}
	err = db.withImager(ctx, func(c imager) (err error) {
		image, err = c.Serialize()
		return err
	})
	return image, err
})

func emptyMemory() (*database, error) {
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	// A second connection would be a second, empty database.
	pool.SetMaxOpenConns(1)
	return &database{pool: pool}, nil
}

func openMemory(ctx context.Context) (*database, error) {
	image, err := seededImage()
	if err != nil {
		return nil, err
	}
	db, err := emptyMemory()
	if err != nil {
		return nil, err
	}
	if err := db.withImager(ctx, func(c imager) error { return c.Deserialize(image) }); err != nil {
		return nil, errors.Join(err, db.pool.Close())
	}
	return db, nil
}

func (db *database) withImager(ctx context.Context, use func(imager) error) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	err = conn.Raw(func(driverConn any) error {
		c, ok := driverConn.(imager)
		if !ok {
			return errors.New("the SQLite driver cannot copy a database")
		}
		return use(c)
	})
	return errors.Join(err, conn.Close())
}

// openFile also returns the static token kept in the file.
func openFile(ctx context.Context, path string) (*database, string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, "", err
	}
	if err := createPrivate(path); err != nil {
		return nil, "", err
	}
	dsn := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(NORMAL)",
			busyTimeout.Milliseconds()),
	}
	pool, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, "", err
	}
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(8)
	db := &database{pool: pool}

	var token string
	if err = db.installIfEmpty(ctx, path); err == nil {
		err = pool.QueryRowContext(ctx, `SELECT value FROM meta WHERE key = 'token'`).Scan(&token)
	}
	if err != nil {
		return nil, "", errors.Join(err, pool.Close())
	}
	return db, token, nil
}

// creating keeps SQLite off a new file until createPrivate has closed it:
// closing any descriptor of a file drops all of the process's locks on it.
var creating sync.Mutex

// createPrivate makes the file before SQLite can make it readable by all.
// SQLite gives its side files the same mode.
func createPrivate(path string) error {
	creating.Lock()
	defer creating.Unlock()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func (db *database) installIfEmpty(ctx context.Context, path string) error {
	var empty bool
	err := db.read(ctx, func(t *tx) (err error) {
		empty, err = isEmpty(t)
		return err
	})
	if err != nil || !empty {
		return err
	}
	// The empty file may be someone else's making, with their mode.
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	if err := db.enableWAL(ctx); err != nil {
		return err
	}
	return db.transact(ctx, true, func(t *tx) error {
		// Another process may have seeded while this one waited for the lock.
		if empty, err := isEmpty(t); err != nil || !empty {
			return err
		}
		return install(t)
	})
}

// isEmpty fails for a database that is neither empty nor a usable sandbox.
func isEmpty(t *tx) (bool, error) {
	var app, layout, objects int
	err := t.each(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, nil,
		func(row *sql.Rows) error { return row.Scan(&app, &layout, &objects) })
	switch {
	case err != nil:
		return false, err
	case app == 0 && objects == 0:
		return true, nil
	case app != applicationID:
		return false, errors.New("the file is a database but not a sandbox; choose another path")
	case layout != schemaVersion:
		return false, fmt.Errorf("the file has layout %d and this build reads layout %d; delete it to start again", layout, schemaVersion)
	}
	return false, nil
}

// enableWAL retries by itself because SQLite does not apply the busy timeout
// when two connections change the journal mode at once.
func (db *database) enableWAL(ctx context.Context) error {
	deadline := time.Now().Add(busyTimeout)
	for {
		_, err := db.pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		var failure *sqlite.Error
		if !errors.As(err, &failure) || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}
