//go:build unix

// Package pgtest runs throw-away PostgreSQL servers for tests and the benchmark.
package pgtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testport"
)

// envRequired turns a missing PostgreSQL from a skip into a failure.
const envRequired = "REQUIRE_TEST_TOOLS"

// A Server is a PostgreSQL cluster in a temporary folder, on a loopback port.
type Server struct {
	bin, dir  string
	port      int
	owner     *syscall.Credential
	durable   bool
	databases atomic.Int32
}

var (
	shared     atomic.Pointer[Server]
	openShared = sync.OnceValues(func() (*Server, error) {
		s, err := start(false)
		shared.Store(s)
		return s, err
	})
)

// ErrMissing says that no server can be started on this machine.
var ErrMissing = errors.New("PostgreSQL is not installed: initdb is neither on PATH nor in /usr/lib/postgresql")

// NewDatabase returns the URL of an empty database on the package's shared
// server, which TestMain ends with Stop.
func NewDatabase(t testing.TB) string {
	t.Helper()
	s, err := openShared()
	check(t, err)
	return s.NewDatabase(t)
}

// Stop removes the shared server, if one was started.
func Stop() {
	if s := shared.Load(); s != nil {
		s.Remove()
	}
}

// Start returns a server of the test's own, for one that stops it.
func Start(t testing.TB) *Server {
	t.Helper()
	s, err := start(false)
	check(t, err)
	t.Cleanup(s.Remove)
	return s
}

// StartDurable returns a server that syncs each commit, as one in production
// does. The caller ends it with Remove.
func StartDurable() (*Server, error) { return start(true) }

func check(t testing.TB, err error) {
	t.Helper()
	if (errors.Is(err, ErrMissing) || errors.Is(err, errNoBouncer)) && os.Getenv(envRequired) == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// NewDatabase is CreateDatabase for a test.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	database, err := s.CreateDatabase(t.Context())
	check(t, err)
	return database
}

// CreateDatabase returns the URL of an empty database. Its owner is an ordinary
// role, since a superuser would bypass row security.
func (s *Server) CreateDatabase(ctx context.Context) (string, error) {
	name := fmt.Sprint("shop", s.databases.Add(1))
	admin, err := sql.Open("pgx", s.url("postgres"))
	if err != nil {
		return "", err
	}
	defer admin.Close()
	for _, statement := range []string{"CREATE ROLE %[1]s LOGIN", "CREATE DATABASE %[1]s OWNER %[1]s"} {
		if _, err := admin.ExecContext(ctx, fmt.Sprintf(statement, name)); err != nil {
			return "", err
		}
	}
	return s.url(name), nil
}

// NewReader returns the URL of a database for a new role, which may only read the tables that it has now.
func (s *Server) NewReader(t testing.TB, database string) string {
	t.Helper()
	address, err := url.Parse(database)
	check(t, err)
	reader := address.User.Username() + "_reader"
	address.User = url.User("postgres")
	admin, err := sql.Open("pgx", address.String())
	check(t, err)
	defer admin.Close()
	for _, statement := range []string{"CREATE ROLE %s LOGIN", "GRANT SELECT ON ALL TABLES IN SCHEMA public TO %s"} {
		_, err := admin.ExecContext(t.Context(), fmt.Sprintf(statement, reader))
		check(t, err)
	}
	address.User = url.User(reader)
	return address.String()
}

// Crash stops the server without a checkpoint, as a power cut would.
func (s *Server) Crash(t testing.TB) {
	t.Helper()
	check(t, s.run("pg_ctl", "stop", "-m", "immediate"))
}

// Resume starts the server again on the same port.
func (s *Server) Resume(t testing.TB) {
	t.Helper()
	check(t, s.up())
}

func (s *Server) url(name string) string {
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/%[1]s?sslmode=disable", name, s.port)
}

func start(durable bool) (s *Server, err error) {
	s = &Server{durable: durable}
	if s.bin, err = findPrograms(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.chooseOwner, s.choosePort, s.initialise, s.up} {
		if err := step(); err != nil {
			s.Remove()
			return nil, err
		}
	}
	return s, nil
}

func findPrograms() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		// The other programs are beside the file, and may have no link.
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1]), nil
	}
	return "", ErrMissing
}

// chooseOwner hands the cluster to nobody under root, which PostgreSQL refuses to run as.
func (s *Server) chooseOwner() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.dir, uid, gid)
}

func (s *Server) choosePort() (err error) {
	s.port, err = testport.Reserve()
	return err
}

func (s *Server) initialise() error {
	return s.run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
}

func (s *Server) up() error {
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=%t -c max_connections=300", s.port, s.durable)
	logFile := filepath.Join(s.dir, "log")
	if err := s.run("pg_ctl", "start", "--wait", "--log", logFile, "-o", options); err != nil {
		log, _ := os.ReadFile(logFile)
		return fmt.Errorf("%w%s", err, log)
	}
	return nil
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PGDATA=" + filepath.Join(s.dir, "data"), "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// Remove stops the server and deletes it. It ignores errors: the server may never have started.
func (s *Server) Remove() {
	_ = s.run("pg_ctl", "stop", "-m", "immediate")
	_ = os.RemoveAll(s.dir)
}
