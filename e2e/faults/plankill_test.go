//go:build unix

package faults

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The docs allow one call so many effects at the store at once, and so many in doubt after a crash.
const sideBySide, window = 8, 32

// jobKills has a ceiling, since every two kills need a job with variants of its own.
func jobKills() int { return min(*kills, 200) }

// An ordeal is the work that kills interrupt.
type ordeal struct {
	// sign is that of the units which the work sends.
	sign int64
	// request starts the work on a job, or carries it on.
	request func(server *kit.Server, j *job) *http.Request
	// finished matches the answer once nothing is left or in doubt.
	finished *regexp.Regexp
}

func TestKillsDuringPlans(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, r *rig, jobs []*job) {
		t.Helper()
		request := func(server *kit.Server, j *job) *http.Request {
			return server.NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(1, "restock_many", j.arguments(t)))
		}
		r.endure(t, jobs, ordeal{1, request, regexp.MustCompile(fmt.Sprintf(`"changes":%d`, jobSize))})
	})
}

// Half of the undos are an agent's, and half a person's.
func TestKillsDuringUndos(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, r *rig, jobs []*job) {
		t.Helper()
		server := r.serve(t)
		for _, j := range jobs {
			j.row = server.Call(t, "restock_many", j.arguments(t)).OK(t).Get("row").Text()
		}
		server.Stop(t).Want(t, 0)
		owner := r.store.SignIn(t, "owner")
		request := func(server *kit.Server, j *job) *http.Request {
			row := kit.JSON(`{"row":` + j.row + `}`)
			if j.number%2 == 0 {
				return server.As(owner).NewRequest(t, http.MethodPost, "/api/admin/x/mcp/undo", row)
			}
			return server.NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(1, "undo", row))
		}
		r.endure(t, jobs, ordeal{-1, request, regexp.MustCompile(`"conflicts":\[\]|has been undone already`)})
	})
}

// onBothDatabases gives the test a job for every two kills.
func onBothDatabases(t *testing.T, test func(t *testing.T, r *rig, jobs []*job)) {
	t.Helper()
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			t.Logf("-kills=%d -seed=%d", jobKills(), *seed)
			r := newRig(t)
			if database == "PostgreSQL" {
				r.usePostgres(t)
			}
			test(t, r, r.newJobs(t, (jobKills()+1)/2))
		})
	}
}

// endure kills each job once as it starts and once as it is carried on. The jobs
// take turns, so that they share the wait before a dead run can be taken over.
func (r *rig) endure(t *testing.T, jobs []*job, o ordeal) {
	t.Helper()
	random := rand.New(rand.NewPCG(*seed, 0))
	for i := range jobKills() {
		r.killDuring(t, jobs[i%len(jobs)], o, random)
	}
	r.injectEverywhere(nil)
	server := r.serve(t)
	r.carryOn(t, server, jobs, o)
	e, rows := r.gatherJobs(t, jobs)
	doubts := wantOnceOrInDoubt(t, e, jobs, o)
	t.Logf("%d effects, %d in doubt; all changes %d; all effects' rows %v", len(jobs)*jobSize, len(doubts), e.changes, e.rows)
	if len(doubts) == 0 {
		t.Fatal("no kill caught an effect in flight")
	}
	if most := jobKills() * window; len(doubts) > most {
		t.Errorf("%d effects are in doubt, want at most %d", len(doubts), most)
	}

	// With their locks gone, only their rows keep the effects in doubt from being sent again.
	r.passDeadlines(t)
	settled := jobs[jobOf(doubts[0])]
	r.settle(t, e, rows, settled)
	answers := r.carryOn(t, server, append([]*job{settled}, withDoubts(jobs, doubts, settled)...), o)
	if !o.finished.MatchString(answers[0]) {
		t.Errorf("job %d was settled, but its answer is %.1000s", settled.number, answers[0])
	}
	server.Stop(t).Want(t, 0)

	e, _ = r.gatherJobs(t, jobs)
	unsettled := slices.DeleteFunc(doubts, func(units int64) bool { return jobOf(units) == settled.number })
	if got := wantOnceOrInDoubt(t, e, jobs, o); !slices.Equal(got, unsettled) {
		t.Errorf("after job %d was settled, the units %v are in doubt, want %v", settled.number, got, unsettled)
	}
	kit.Equal(t, "rows marked unknown", e.rows[audit.Unknown], len(unsettled))
}

func jobOf(units int64) int { return int(max(units, -units)-1) / jobSize }

func withDoubts(jobs []*job, doubts []int64, but *job) []*job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool {
		return j == but || !slices.ContainsFunc(doubts, func(units int64) bool { return jobOf(units) == j.number })
	})
}

// killDuring kills a new server soon after some of the job's writes have reached the store.
func (r *rig) killDuring(t *testing.T, j *job, o ordeal, random *rand.Rand) {
	t.Helper()
	quota := 1 + random.Int64N(12)
	var arrived atomic.Int64
	reached := make(chan struct{})
	r.injectEverywhere(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		units, _ := strconv.ParseInt(kit.JSON(body).Get("adjust").Text(), 10, 64)
		var n int64
		if jobOf(units) == j.number {
			n = arrived.Add(1)
		}
		if n == quota {
			close(reached)
		}
		// One write is sure to be in flight, and the job cannot finish before a slow test kills it.
		if n != quota && n <= quota+sideBySide {
			store.ServeHTTP(w, req)
			return
		}
		if units%2 == 0 {
			store.ServeHTTP(httptest.NewRecorder(), req)
		}
		<-req.Context().Done()
	})
	server := r.serve(t)
	answer := make(chan string, 1)
	go func(request *http.Request) { answer <- r.fetch(request) }(o.request(server, j))
	select {
	case <-reached:
	case early := <-answer:
		t.Fatalf("job %d ended after %d writes, before its kill: %.1000s", j.number, arrived.Load(), early)
	}
	time.Sleep(time.Duration(random.Int64N(int64(10 * time.Millisecond))))
	if exit := server.Kill(t); exit.Code != -1 || strings.Contains(exit.Stderr, "DATA RACE") {
		t.Fatalf("the server failed before it was killed: %+v", exit)
	}
	<-answer
}

// fetch returns the answer's body, or why there is none. Any goroutine may call it.
func (r *rig) fetch(request *http.Request) string {
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// carryOn repeats each job's request, and returns the answers.
func (r *rig) carryOn(t *testing.T, server *kit.Server, jobs []*job, o ordeal) (answers []string) {
	t.Helper()
	for _, j := range jobs {
		answers = append(answers, r.fetch(o.request(server, j)))
	}
	return answers
}

// wantOnceOrInDoubt returns the units of the effects that have a row with no known outcome.
func wantOnceOrInDoubt(t *testing.T, e *evidence, jobs []*job, o ordeal) (doubts []int64) {
	t.Helper()
	for _, problem := range e.problems() {
		t.Error(problem)
	}
	for _, j := range jobs {
		for _, l := range j.lines {
			switch h := e.of(unitsMarker(o.sign * l.Units)); {
			case h.rows(audit.Pending, audit.Unknown) > 0:
				doubts = append(doubts, o.sign*l.Units)
			case h.changes != 1:
				t.Errorf("job %d: %s is not in doubt, and was not made once: %+v", j.number, unitsMarker(o.sign*l.Units), *h)
			}
		}
	}
	return doubts
}

// settle does what a person would: it looks at the store, and gives each of the job's rows in doubt its outcome.
func (r *rig) settle(t *testing.T, e *evidence, rows []effectRow, j *job) {
	t.Helper()
	for _, row := range rows {
		if jobOf(row.Arguments.Input.Adjust) != j.number || (row.Outcome != audit.Pending && row.Outcome != audit.Unknown) {
			continue
		}
		outcome := audit.Error
		if e.of(row.marker()).changes > 0 {
			outcome = audit.OK
		}
		r.home.Run(t, slices.Concat([]string{"audit", "resolve", fmt.Sprint(row.ID), outcome}, r.home.Flags)...).Want(t, 0)
	}
}
