package oauth

import (
	"context"
	"database/sql"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func awaitReadiness(t *testing.T, server *kit.Server, status int) {
	t.Helper()
	eventually(t, "readiness to be "+http.StatusText(status), func() bool {
		return server.Do(t, http.MethodGet, "/health/ready", "").Status == status
	})
}

// cutWaitingCommit ends the connection of a commit of tokens, once that waits for the standby.
func (s *site) cutWaitingCommit(t *testing.T) {
	t.Helper()
	address, err := url.Parse(s.postgres)
	kit.Check(t, err)
	address.User = url.User("postgres")
	db, err := sql.Open("pgx", address.String())
	kit.Check(t, err)
	defer db.Close()
	const query = `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
		WHERE wait_event = 'SyncRep' AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'mcp_tokens'::regclass AND mode = 'RowExclusiveLock')`
	eventually(t, "a commit to wait", func() bool {
		var signalled int
		kit.Check(t, db.QueryRowContext(t.Context(), query).Scan(&signalled))
		return signalled > 0
	})
}

// sendLater gives the answer's status, or 0 if there was none.
func sendLater(request *http.Request) <-chan int {
	status := make(chan int, 1)
	go func() {
		defer close(status)
		if response, err := http.DefaultClient.Do(request); err == nil {
			status <- response.StatusCode
			_ = response.Body.Close()
		}
	}()
	return status
}

func TestACommitWithoutItsStandbyEndsNoGrant(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	s := newSite(t, siteConfig{postgres: primary.NewDatabase(t)})
	standby := primary.StartStandby(t)
	a := s.app(t)
	first, code := a.connect(t, s.owner, "manager"), a.code(t)

	standby.Crash(t)
	for _, form := range []kit.JSON{a.refreshForm(first.refresh), a.exchangeForm(code)} {
		status := sendLater(s.NewRequest(t, http.MethodPost, routes+"token", form, formType))
		// As when the server's patience ends, the commit stays on the primary and the server hears of a failure.
		s.cutWaitingCommit(t)
		kit.Equal(t, "status", kit.Await(t, "an answer", status), http.StatusServiceUnavailable)
	}
	standby.Resume(t)
	primary.AwaitStandby(t)
	kit.Equal(t, "refreshes that landed", s.refreshes(t), 1)

	// The outage has outlasted the grace period and the access tokens.
	s.age(t, "mcp_tokens", "used_at", "true", 2*time.Hour)
	s.expireAccess(t)
	s.pairOf(t, a.exchange(t, code)).wantAlive(t)
	second := s.pairOf(t, a.refresh(t, first.refresh))
	second.wantAlive(t)

	s.age(t, "mcp_tokens", "used_at", "true", 3*time.Minute)
	wantFault(t, a.refresh(t, first.refresh), "invalid_grant")
	a.wantEnded(t, second)
}

func TestARefreshThatNobodyWaitsForSpendsNoToken(t *testing.T) {
	t.Parallel()
	refreshing, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	var armed atomic.Bool
	resume := make(chan struct{})
	s := newSite(t, siteConfig{store: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if armed.CompareAndSwap(true, false) {
				<-resume
			}
			next.ServeHTTP(w, r)
		})
	}})
	a := s.app(t)
	first := a.connect(t, s.owner, "manager")
	armed.Store(true)
	request := s.replicas[0].NewRequest(t, http.MethodPost, routes+"token", a.refreshForm(first.refresh), formType)
	status := sendLater(request.WithContext(refreshing))
	eventually(t, "the store to be asked", func() bool { return !armed.Load() })
	hangUp()
	kit.Equal(t, "status", kit.Await(t, "the client to give up", status), 0)
	close(resume)
	eventually(t, "the refresh to land", func() bool { return s.refreshes(t) == 1 })
	s.age(t, "mcp_tokens", "used_at", "true", 3*time.Minute)
	s.pairOf(t, a.refresh(t, first.refresh)).wantAlive(t)
}

func TestATokenThatWasNotMarkedAsSpentIsSpentWithItsSuccessor(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	first := a.connect(t, s.owner, "manager")
	second := s.pairOf(t, a.refresh(t, first.refresh))
	_, err := openSQLite(t, s.home.Data+"/trail.db").ExecContext(t.Context(), "UPDATE mcp_tokens SET used_at = NULL WHERE kind = 'refresh'")
	kit.Check(t, err)
	third := s.pairOf(t, a.refresh(t, second.refresh))
	s.age(t, "mcp_tokens", "used_at", "true", 3*time.Minute)
	wantFault(t, a.refresh(t, first.refresh), "invalid_grant")
	a.wantEnded(t, third)
}

func TestAServerIsNotReadyWithoutItsSynchronousStandby(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	server := kit.NewStore(t, kit.StoreConfig{}).Home(t).Serve(t, "--db", primary.NewDatabase(t))
	standby := primary.StartStandby(t)
	awaitReadiness(t, server, http.StatusOK)
	standby.Crash(t)
	awaitReadiness(t, server, http.StatusServiceUnavailable)
	server.Do(t, http.MethodGet, "/health/ready", "").Want(t, http.StatusServiceUnavailable, `not ready: trail"`)
	server.Do(t, http.MethodGet, "/health", "").Want(t, http.StatusOK)
	standby.Resume(t)
	awaitReadiness(t, server, http.StatusOK)
}

func TestAServerWithTwoHostsFindsThePrimary(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	database := primary.NewDatabase(t)
	standby := primary.StartStandby(t)
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	server := home.Serve(t, "--db", strings.Replace(database, primary.Address(), primary.Address()+","+standby.Address(), 1))
	verifyAt := func(hosts string) {
		t.Helper()
		args := []string{"audit", "verify", "--db", strings.Replace(database, primary.Address(), hosts, 1)}
		home.Run(t, append(args, home.Flags...)...).Want(t, 0)
	}
	wantWrite := func(title string) {
		t.Helper()
		awaitReadiness(t, server, http.StatusOK)
		server.Call(t, "update_product", kit.JSON(`{"product_id":1,"title":"`+title+`"}`)).OK(t)
	}

	primary.Crash(t)
	awaitReadiness(t, server, http.StatusServiceUnavailable)
	primary.Resume(t)
	primary.AwaitStandby(t)
	wantWrite("After a restart")

	// A command may read a standby that it names alone, and passes over a host that says nothing.
	verifyAt(standby.Address())
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	kit.Check(t, err)
	defer silent.Close()
	verifyAt(silent.Addr().String() + "," + primary.Address())

	primary.Crash(t)
	standby.Promote(t)
	wantWrite("After a promotion")
}
