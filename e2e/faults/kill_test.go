//go:build unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

func TestKillsOnSQLite(t *testing.T) {
	t.Parallel()
	killUnderLoad(t, newRig(t))
}

func TestKillsOnPostgreSQL(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.usePostgres(t)
	killUnderLoad(t, r)
}

func killUnderLoad(t *testing.T, r *rig) {
	t.Logf("-kills=%d -seed=%d", *kills, *seed)
	random := rand.New(rand.NewPCG(*seed, 0))
	// Small enough to run out while the kills go on.
	limit := 5 * *kills
	r.addTool(t, cappedTool, fmt.Sprintf(budget, limit))
	var turn atomic.Int64
	next := func() write {
		w := mixedWrite()
		if turn.Add(1)%3 == 0 {
			w.tool = cappedTool
		}
		return w
	}

	// A retry of a pending write waits for it, so each is given two lives and no more.
	var fresh, older []write
	for range *kills {
		server := r.serve(t)
		retries := r.sendAll(t, server, slices.Concat(fresh, older))
		load := r.startLoad(t, server, 0, next)
		r.awaitDone(t, 1+random.IntN(30))
		time.Sleep(time.Duration(random.Int64N(int64(10 * time.Millisecond))))
		if exit := server.Kill(t); exit.Code != -1 || strings.Contains(exit.Stderr, "DATA RACE") {
			t.Fatalf("the server failed before it was killed: %+v", exit)
		}
		fresh, older = load.stop(), fresh
		retries()
	}

	server := r.serve(t)
	retries := r.sendAll(t, server, slices.Concat(fresh, older))
	for _, a := range retries() {
		if a.claim == lost {
			t.Errorf("a retry got no answer: %s", a.text)
		}
	}
	r.spendTheRest(t, server, limit)

	e := r.check(t, server)
	wantBudgetKept(t, e, limit)
	if e.rows[trail.Pending]+e.rows[trail.Unknown] == 0 {
		t.Error("no kill caught a write in flight")
	}
}

func (r *rig) spendTheRest(t *testing.T, server *kit.Server, limit int) {
	t.Helper()
	for range limit + 1 {
		w := newWrite()
		w.tool = cappedTool
		if a := r.send(t.Context(), server, w); a.claim != done {
			kit.Contains(t, a.text, "over budget")
			return
		}
	}
	t.Error("the budget never ran out")
}

// wantBudgetKept wants the budget used exactly: a kill neither frees nor leaks any.
func wantBudgetKept(t *testing.T, e *evidence, limit int) {
	t.Helper()
	var spent, reserved int
	for _, h := range e.writes {
		if h.tool == cappedTool {
			spent += h.changes
			reserved += h.admitted()
		}
	}
	t.Logf("the store made %d changes on a budget of %d", spent, limit)
	if spent > limit {
		t.Error("the budget was passed")
	}
	kit.Equal(t, "writes that hold the budget", reserved, limit)
}
