//go:build unix

package pgtest

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testport"
)

var errNoBouncer = errors.New("PgBouncer is not installed: pgbouncer is neither on PATH nor in /usr/sbin")

// Its pool is smaller than a server's own, so that connections really are shared out.
const bouncerConfig = `[databases]
%[1]s = host=127.0.0.1 port=%[2]d user=%[1]s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %[3]d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`

// Bounce starts a PgBouncer in transaction mode before one of the server's databases, and returns its URL.
func (s *Server) Bounce(t testing.TB, database string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/pgbouncer"); err != nil {
			check(t, errNoBouncer)
		}
	}
	address, err := url.Parse(database)
	check(t, err)
	port, err := testport.Reserve()
	check(t, err)
	address.Host = fmt.Sprint("127.0.0.1:", port)
	config := filepath.Join(s.dir, fmt.Sprint(port, ".ini"))
	check(t, os.WriteFile(config, fmt.Appendf(nil, bouncerConfig, address.User.Username(), s.port, port), 0o644))

	cmd := exec.Command(program, config) //nolint:noctx // it must outlive the servers that use it
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.owner}
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	pool, err := sql.Open("pgx", address.String())
	check(t, err)
	defer pool.Close()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if err := pool.PingContext(t.Context()); err == nil || time.Since(start) > time.Minute {
			check(t, err)
			return address.String()
		}
	}
}
