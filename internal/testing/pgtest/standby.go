//go:build unix

package pgtest

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// StartStandby returns a streaming copy of the server. Each commit from then on waits for it.
func (s *Server) StartStandby(t testing.TB) *Server {
	t.Helper()
	dir, err := os.MkdirTemp("", "pgtest")
	check(t, err)
	standby := &Server{bin: s.bin, dir: dir}
	t.Cleanup(standby.Remove)
	check(t, standby.chooseOwner())
	check(t, standby.choosePort())
	check(t, standby.run("pg_basebackup", "--host=127.0.0.1", "--port="+strconv.Itoa(s.port), "--username=postgres",
		"--pgdata="+filepath.Join(dir, "data"), "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"))
	check(t, standby.up())
	standby.configure(t, "wal_retrieve_retry_interval = '50ms'")
	s.configure(t, "synchronous_standby_names = '*'")
	s.AwaitStandby(t)
	return standby
}

// AwaitStandby returns once a synchronous standby has caught up with the server.
func (s *Server) AwaitStandby(t testing.TB) {
	t.Helper()
	const query = "SELECT EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = 'sync')"
	admin, err := sql.Open("pgx", s.url("postgres"))
	check(t, err)
	defer admin.Close()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		var streams bool
		check(t, admin.QueryRowContext(t.Context(), query).Scan(&streams))
		if streams {
			return
		}
	}
	t.Fatal("gave up waiting for the standby")
}

// Promote makes a standby a primary.
func (s *Server) Promote(t testing.TB) {
	t.Helper()
	check(t, s.run("pg_ctl", "promote", "--wait"))
}

// Address is the server's host and port.
func (s *Server) Address() string { return fmt.Sprint("127.0.0.1:", s.port) }

func (s *Server) configure(t testing.TB, setting string) {
	t.Helper()
	admin, err := sql.Open("pgx", s.url("postgres"))
	check(t, err)
	defer admin.Close()
	for _, statement := range []string{"ALTER SYSTEM SET " + setting, "SELECT pg_reload_conf()"} {
		_, err := admin.ExecContext(t.Context(), statement)
		check(t, err)
	}
}
