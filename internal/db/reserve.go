package db

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A file beside the trail holds some of the disk back, so that a person can
// still stop an agent once the disk is full.
const (
	reserveName = "reserve"
	reserveSize = 1 << 20
	// reserveStep is room for one small transaction.
	reserveStep = 128 << 10
)

// FillReserve does its best, since a server must run on a full disk too. It only
// ever adds to the file: what it gave up for a moment, another writer could take.
func (d *DB) FillReserve() {
	if d.dir == "" {
		return
	}
	file, err := os.OpenFile(filepath.Join(d.dir, reserveName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < reserveSize {
		// Random bytes, since a file system may compress zeros to nothing.
		content := make([]byte, reserveSize-info.Size())
		rand.Read(content)
		_, _ = file.Write(content)
	}
}

// withReserve tries again, each time with a little more of the reserve, while the disk is full.
func (d *DB) withReserve(try func() error) error {
	for {
		err := try()
		failure, fromSQLite := errors.AsType[*driver.Error](err)
		if d.dir == "" || !fromSQLite || (failure.Code()&0xff != sqlite3.SQLITE_FULL && failure.Code()&0xff != sqlite3.SQLITE_IOERR) {
			return err
		}
		path := filepath.Join(d.dir, reserveName)
		if info, missing := os.Stat(path); missing != nil || info.Size() == 0 || os.Truncate(path, max(0, info.Size()-reserveStep)) != nil {
			return err
		}
	}
}

// WriteUrgently is Write for a revocation or a pause, which may use the reserve.
func (d *DB) WriteUrgently(ctx context.Context, op func(*Tx) error) error {
	return d.withReserve(func() error { return d.Write(ctx, op) })
}
