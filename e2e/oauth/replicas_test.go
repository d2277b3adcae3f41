package oauth

import (
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestParallelRefreshesSignNobodyOutButALateReplayDoes(t *testing.T) {
	t.Parallel()
	const calls = 20
	s := newSite(t, siteConfig{postgres: pgtest.NewDatabase(t)})
	a := s.app(t)
	first := a.connect(t, s.owner, "manager")
	s.expireAccess(t)
	call := kit.ToolCall(1, "get_order", `{"id":6}`)
	for _, response := range together(t, calls, func(int) *http.Request { return first.NewRequest(t, http.MethodPost, "/mcp", call) }) {
		response.Want(t, http.StatusUnauthorized)
	}
	var pairs []pair
	for _, response := range together(t, calls, func(int) *http.Request {
		return s.NewRequest(t, http.MethodPost, routes+"token", a.refreshForm(first.refresh), formType)
	}) {
		pairs = append(pairs, s.pairOf(t, response))
	}
	for _, response := range together(t, calls, func(i int) *http.Request { return pairs[i].NewRequest(t, http.MethodPost, "/mcp", call) }) {
		response.Want(t, http.StatusOK, "GC-000006")
	}

	// A second use must not move the end of the grace period.
	s.age(t, "mcp_tokens", "used_at", "kind = 'refresh'", time.Minute)
	s.pairOf(t, a.refresh(t, first.refresh))
	s.age(t, "mcp_tokens", "used_at", "kind = 'refresh'", time.Minute+time.Second)
	// The client may have kept any of the pairs.
	kept := s.pairOf(t, a.refresh(t, pairs[7].refresh))
	kept.wantAlive(t)

	wantFault(t, a.refresh(t, first.refresh), "invalid_grant")
	for _, p := range append(pairs, kept) {
		a.wantEnded(t, p)
	}
	kit.Contains(t, string(s.As(s.owner).Trail(t, "tool=grants.revoke")), "token_replayed")
}

func TestOneOfManyExchangesOfACodeWins(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{postgres: pgtest.NewDatabase(t)})
	a := s.app(t)
	form := a.exchangeForm(a.code(t))
	responses := together(t, 10, func(int) *http.Request { return s.NewRequest(t, http.MethodPost, routes+"token", form, formType) })
	slices.SortFunc(responses, func(a, b kit.Response) int { return a.Status - b.Status })
	for _, response := range responses[1:] {
		wantFault(t, response, "invalid_grant")
	}
	a.wantEnded(t, s.pairOf(t, responses[0]))
}

func wantUnavailable(t *testing.T, a app, tokens pair, code string) {
	t.Helper()
	a.refresh(t, tokens.refresh).Want(t, http.StatusServiceUnavailable, "temporarily_unavailable")
	a.exchange(t, code).Want(t, http.StatusServiceUnavailable, "temporarily_unavailable")
	tokens.Post(t, kit.ToolCall(1, "refund_order", smallRefund)).Want(t, http.StatusServiceUnavailable)
}

func TestAnOutageOfTheStoreSignsNobodyOut(t *testing.T) {
	t.Parallel()
	var fault atomic.Pointer[http.HandlerFunc]
	s := newSite(t, siteConfig{store: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if broken := fault.Load(); broken != nil {
				(*broken)(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}})
	a := s.app(t)
	fail := func(w http.ResponseWriter, status int, code string) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `{"error":{"code":"`+code+`","message":"no"}}`)
	}
	for name, broken := range map[string]http.HandlerFunc{
		"it hangs up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"it fails": func(w http.ResponseWriter, _ *http.Request) {
			fail(w, http.StatusInternalServerError, "internal_error")
		},
		"a firewall refuses": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "blocked", http.StatusForbidden) },
		// The engine takes a session that it cannot look up for an unknown one.
		"its database is down": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/health/ready" {
				fail(w, http.StatusServiceUnavailable, "not_ready")
			} else {
				fail(w, http.StatusUnauthorized, "unauthorized")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			tokens, code := a.connect(t, s.owner, "manager"), a.code(t)
			fault.Store(&broken)
			wantUnavailable(t, a, tokens, code)
			fault.Store(nil)
			s.pairOf(t, a.refresh(t, tokens.refresh)).wantAlive(t)
			s.pairOf(t, a.exchange(t, code)).wantAlive(t)
		})
	}
}

func TestAnOutageOfTheTrailSignsNobodyOut(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	s := newSite(t, siteConfig{postgres: postgres.NewDatabase(t)})
	a := s.app(t)
	tokens, code := a.connect(t, s.owner, "manager"), a.code(t)
	postgres.Crash(t)
	wantUnavailable(t, a, tokens, code)
	a.revoke(t, tokens.refresh).Want(t, http.StatusServiceUnavailable)
	postgres.Resume(t)
	response := a.refresh(t, tokens.refresh)
	// Each pooled connection may fail once more.
	for tries := 0; response.Status == http.StatusServiceUnavailable && tries < 50; tries++ {
		response = a.refresh(t, tokens.refresh)
	}
	s.pairOf(t, response)
}
