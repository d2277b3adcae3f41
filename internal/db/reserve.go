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

// fillReserve does its best: a server must start on a full disk too.
func (d *DB) fillReserve() {
	if info, err := os.Stat(filepath.Join(d.dir, reserveName)); d.dir != "" && (err != nil || info.Size() < reserveSize) {
		// Random bytes, since a file system may compress zeros to nothing.
		content := make([]byte, reserveSize)
		rand.Read(content)
		_ = os.WriteFile(filepath.Join(d.dir, reserveName), content, 0o600)
	}
}

// withReserve tries again, each time with a little more of the reserve, while the disk is full.
func (d *DB) withReserve(try func() error) error {
	for {
		err := try()
		failure, fromSQLite := errors.AsType[*driver.Error](err)
		if !fromSQLite || (failure.Code()&0xff != sqlite3.SQLITE_FULL && failure.Code()&0xff != sqlite3.SQLITE_IOERR) {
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
