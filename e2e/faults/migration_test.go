//go:build unix

package faults

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	// oldRelease holds trails in the formats of commit f4e0382, which are bound to oldStore.
	oldRelease = "../release/testdata/v1"
	oldStore   = "http://127.0.0.1:28417"
)

// An oldTrail is a stored trail that is put back for each kill.
type oldTrail struct {
	home *kit.Home
	// postgres is the URL of a database to fill, unless the trail is on SQLite.
	postgres      string
	content, head string
	// whole describes the trail after a migration that was left alone.
	whole string
	// lasts is a guess at how long a migration takes, which each kill corrects.
	lasts time.Duration
}

func newOldTrail(t *testing.T, store *kit.Store, postgres string) *oldTrail {
	t.Helper()
	o := &oldTrail{home: store.Home(t), postgres: postgres, lasts: 20 * time.Millisecond}
	file, where := "sqlite/trail.db", "--data="+o.home.Data
	if postgres != "" {
		file, where = "postgres/trail.sql", "--db="+postgres
	}
	o.home.Flags = append(o.home.Flags, where)
	o.home.Tools, _ = filepath.Abs(filepath.Join(oldRelease, "tools.d"))
	content, err := os.ReadFile(filepath.Join(oldRelease, file))
	kit.Check(t, err)
	manifest, err := os.ReadFile(filepath.Join(oldRelease, filepath.Dir(file), "manifest.json"))
	kit.Check(t, err)
	// The trail moves to the test's store. Both addresses are as long, so the SQLite file stays sound.
	kit.Equal(t, "the length of the store's address", len(store.URL), len(oldStore))
	o.content = strings.ReplaceAll(string(content), oldStore, store.URL)
	o.head = kit.JSON(manifest).Get("head").Text()

	o.putBack(t)
	kit.Equal(t, "the stored trail needs a migration", o.open(t), true)
	o.whole = o.describe(t)
	return o
}

func (o *oldTrail) putBack(t *testing.T) {
	t.Helper()
	if o.postgres == "" {
		kit.Check(t, os.RemoveAll(o.home.Data))
		kit.WriteFile(t, filepath.Join(o.home.Data, db.FileName), o.content)
		return
	}
	trail := openDatabase(t, o.home, o.postgres)
	defer trail.close(t)
	trail.exec(t, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
	trail.exec(t, o.content)
}

// open wants the stored chain to verify, and reports whether the trail had yet to be migrated.
func (o *oldTrail) open(t *testing.T) (migrated bool) {
	t.Helper()
	exit := o.home.Run(t, append([]string{"audit", "verify", "--head", o.head}, o.home.Flags...)...)
	exit.Want(t, 0)
	return strings.Contains(exit.Stderr, "the trail was migrated")
}

// describe returns the schema, and the stored rows that the chain does not vouch for.
func (o *oldTrail) describe(t *testing.T) string {
	t.Helper()
	trail := openDatabase(t, o.home, o.postgres)
	defer trail.close(t)
	schema := "SELECT coalesce(sql, name) FROM sqlite_schema"
	if trail.isPostgres {
		schema = `SELECT concat_ws(' ', table_name, column_name, data_type, column_default) FROM information_schema.columns WHERE table_schema = 'public'
			UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
			UNION ALL SELECT concat_ws(' ', tablename, policyname, qual) FROM pg_policies`
	}
	return trail.text(t, schema+`
		UNION ALL SELECT id FROM mcp_migrations
		UNION ALL SELECT name || hash FROM mcp_keys
		UNION ALL SELECT binding || status FROM mcp_approvals
		UNION ALL SELECT audit_id || ' spent ' || amount FROM mcp_spend
		UNION ALL SELECT audit_id || ' spent ' || amount FROM mcp_usage
		UNION ALL SELECT tool || id FROM mcp_audit WHERE kind = 'read'
		ORDER BY 1`)
}

// killInMigration kills a server that has begun to migrate, and wants the trail to open whole.
// The kill was in time if the next process has to migrate it.
func (o *oldTrail) killInMigration(t *testing.T, random *rand.Rand) phase {
	t.Helper()
	o.putBack(t)
	process := o.home.Start(t, o.home.Args("serve", anyPort)...)
	o.awaitMigration(t)
	time.Sleep(time.Duration(random.Int64N(int64(o.lasts))))
	wantKilled(t, process.Kill(t))

	inTime := o.open(t)
	kit.Equal(t, "the trail after a killed migration", o.describe(t), o.whole)
	if !inTime {
		o.lasts = max(time.Millisecond, o.lasts*3/4)
		return afterMigration
	}
	// Some kills should come too late, or none would meet the commit.
	o.lasts += o.lasts / 20
	return inMigration
}

// awaitMigration returns once the migration holds its lock, or is over.
func (o *oldTrail) awaitMigration(t *testing.T) {
	t.Helper()
	begun := func() bool { return o.sqliteIsWritten(t) }
	if o.postgres != "" {
		trail := openDatabase(t, o.home, o.postgres)
		defer trail.close(t)
		begun = func() bool {
			return trail.number(t, `SELECT count(*) + (to_regclass('mcp_tokens') IS NOT NULL)::int FROM pg_locks
				WHERE mode = 'AccessExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`) > 0
		}
	}
	for began := time.Now(); !begun(); time.Sleep(time.Millisecond) {
		if time.Since(began) > hangGuard {
			t.Fatal("gave up waiting for the migration")
		}
	}
}

// sqliteIsWritten asks who holds SQLite's write lock, without taking it. A log with content tells of a commit.
func (o *oldTrail) sqliteIsWritten(t *testing.T) bool {
	t.Helper()
	path := filepath.Join(o.home.Data, db.FileName)
	index, err := os.Open(path + "-shm")
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	kit.Check(t, err)
	defer index.Close()
	// https://sqlite.org/walformat.html#locks
	const writeLock, recoveryLock = 120, 122
	held := func(offset int64) bool {
		lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: offset, Len: 1}
		kit.Check(t, syscall.FcntlFlock(index.Fd(), syscall.F_GETLK, &lock))
		return lock.Type != syscall.F_UNLCK
	}
	log, err := os.Stat(path + "-wal")
	return (held(writeLock) && !held(recoveryLock)) || (err == nil && log.Size() > 0)
}
