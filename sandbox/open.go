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

// images holds a func() ([]byte, error) for each locale, which seeds once.
var images sync.Map

// seededImage is the seeded database as bytes. Copying it is far cheaper than
// seeding, which matters to tests that open a store for each case.
func seededImage(where locale) ([]byte, error) {
	once, _ := images.LoadOrStore(where, sync.OnceValues(func() ([]byte, error) { return makeImage(where) }))
	return once.(func() ([]byte, error))()
}

func makeImage(where locale) (image []byte, err error) {
	ctx := context.Background()
	db, err := seedMemory(ctx, seeding{where, defaultSize})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.pool.Close()) }()
	err = db.withImager(ctx, func(c imager) (err error) {
		image, err = c.Serialize()
		return err
	})
	return image, err
}

func seedMemory(ctx context.Context, shop seeding) (*database, error) {
	db, err := emptyMemory()
	if err != nil {
		return nil, err
	}
	if err := db.transact(ctx, true, func(t *tx) error { return install(t, shop) }); err != nil {
		return nil, errors.Join(err, db.pool.Close())
	}
	return db, nil
}

func emptyMemory() (*database, error) {
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	// A second connection would be a second, empty database.
	pool.SetMaxOpenConns(1)
	return &database{pool: pool}, nil
}

func openMemory(ctx context.Context, shop seeding) (*database, error) {
	if shop.size != defaultSize {
		return seedMemory(ctx, shop) // too large to keep an image of
	}
	image, err := seededImage(shop.locale)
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
func openFile(ctx context.Context, path string, asked seeding, reset bool) (*database, string, error) {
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
	if err = db.settle(ctx, path, asked, reset); err == nil {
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

// settle leaves the file with a shop in the current layout and as it is asked for.
func (db *database) settle(ctx context.Context, path string, asked seeding, reset bool) error {
	if err := db.bringUpToDate(ctx, path, asked.or(defaultSeeding)); err != nil {
		return err
	}
	if reset {
		return db.reset(ctx, asked)
	}
	return db.read(ctx, func(t *tx) error { return errors.Join(t.checkLocale(asked.locale), t.checkSize(asked.size)) })
}

// bringUpToDate seeds an empty file with that shop, and migrates an older one.
func (db *database) bringUpToDate(ctx context.Context, path string, shop seeding) error {
	var layout int
	err := db.read(ctx, func(t *tx) (err error) {
		layout, err = layoutOf(t)
		return err
	})
	if err != nil || layout == schemaVersion {
		return err
	}
	// An empty file may be someone else's making, with their mode.
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	if err := db.enableWAL(ctx); err != nil {
		return err
	}
	return db.transact(ctx, true, func(t *tx) error {
		// Another process may have done the work while this one waited for the lock.
		layout, err := layoutOf(t)
		switch {
		case err != nil || layout == schemaVersion:
			return err
		case layout == 0:
			return install(t, shop)
		}
		migrate(t, layout)
		return nil
	})
}

// layoutOf gives 0 for an empty database, and fails for one that is not a usable sandbox.
func layoutOf(t *tx) (int, error) {
	var app, layout, objects int
	t.scan(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, nil, &app, &layout, &objects)
	switch {
	case app == 0 && objects == 0:
		return 0, nil
	case app != applicationID:
		return 0, errors.New("the file is a database but not a sandbox; choose another path")
	case layout < oldestLayout || layout > schemaVersion:
		return 0, fmt.Errorf("the file has layout %d and this build reads layouts %d to %d; delete it to start again", layout, oldestLayout, schemaVersion)
	}
	return layout, nil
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
