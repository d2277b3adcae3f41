//go:build unix

package faults

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestSQLiteIsLocked(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.surviveOutage(t, func(*kit.Server) func() {
		lock := r.openTrail(t)
		exec := func(statement string) {
			_, err := lock.ExecContext(t.Context(), statement)
			kit.Check(t, err)
		}
		exec("BEGIN IMMEDIATE")
		return func() { exec("ROLLBACK") }
	})
}

func TestPostgreSQLCrashes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	postgres := r.usePostgres(t)
	r.surviveOutage(t, func(*kit.Server) func() {
		postgres.Crash(t)
		return func() { postgres.Resume(t) }
	})
}

// surviveOutage takes the trail away under load, and gives it back to the same process.
func (r *rig) surviveOutage(t *testing.T, begin func(*kit.Server) (end func())) {
	server := r.serve(t)
	awaitReadiness(t, server, http.StatusOK)
	load := r.startLoad(t, server, 100*time.Millisecond, mixedWrite)
	r.awaitDone(t, 2*writers)

	// One write is sure to be at the store when the outage begins.
	arrived, open := make(chan struct{}), make(chan struct{})
	release := sync.OnceFunc(func() { close(open) })
	defer release()
	caught := r.inject(newWrite(), func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		close(arrived)
		<-open
		store.ServeHTTP(w, req)
	})
	caughtAnswer := r.sendAll(t, server, []write{caught})
	kit.Await(t, "the write", arrived)
	end := begin(server)
	release()

	refused := newWrite()
	a := r.send(t.Context(), server, refused)
	wantClaim(t, "a write with no trail", a, unchanged)
	kit.Contains(t, a.text, "audit trail")
	kit.Contains(t, awaitReadiness(t, server, http.StatusServiceUnavailable), "trail")
	server.Do(t, http.MethodGet, "/health", "").Want(t, http.StatusOK)
	wantClaim(t, "a write whose outcome could not be recorded at once", caughtAnswer()[0], done)

	end()
	awaitReadiness(t, server, http.StatusOK)
	r.awaitDone(t, 2*writers)
	for _, w := range load.stop() {
		if a := r.send(t.Context(), server, w); !a.settled() {
			t.Errorf("a retry after the outage: %s", a.text)
		}
	}
	kit.Equal(t, "answers lost", r.answers.count(lost), 0)

	e := r.check(t, server)
	kit.Equal(t, "ok rows of the caught write, whose outcome was retried", e.of(caught.marker).rows(audit.OK), 1)
}

func awaitReadiness(t *testing.T, server *kit.Server, status int) (body string) {
	t.Helper()
	eventually(t, "readiness to be "+http.StatusText(status), func() bool {
		response := server.Do(t, http.MethodGet, "/health/ready", "")
		if body = string(response.Body); response.Status != status {
			time.Sleep(100 * time.Millisecond)
		}
		return response.Status == status
	})
	return body
}

// openTrail opens the server's SQLite file, as another process would.
func (r *rig) openTrail(t *testing.T) *sql.Conn {
	t.Helper()
	file, err := sql.Open("sqlite", filepath.Join(r.home.Data, db.FileName)+"?_pragma=busy_timeout(60000)")
	kit.Check(t, err)
	conn, err := file.Conn(t.Context())
	kit.Check(t, err)
	t.Cleanup(func() {
		kit.Check(t, conn.Close())
		kit.Check(t, file.Close())
	})
	return conn
}
