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
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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
	withJobs(t, func(t *testing.T, r *rig, jobs []*job) {
		t.Helper()
		request := func(server *kit.Server, j *job) *http.Request {
			return server.NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(1, j.tool(), j.arguments(t)))
		}
		r.endure(t, jobs, ordeal{1, request, regexp.MustCompile(fmt.Sprintf(`"changes":%d`, jobSize))})
	})
}

// Half of the undos are an agent's, and half a person's.
func TestKillsDuringUndos(t *testing.T) {
	t.Parallel()
	withJobs(t, func(t *testing.T, r *rig, jobs []*job) {
		t.Helper()
		server := r.serve(t)
		for _, j := range jobs {
			j.row = server.Call(t, j.tool(), j.arguments(t)).OK(t).Get("row").Text()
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

// withJobs gives the test a job for every two kills, on each database.
func withJobs(t *testing.T, test func(t *testing.T, r *rig, jobs []*job)) {
	t.Helper()
	onBothDatabases(t, func(t *testing.T, r *rig) {
		t.Helper()
		t.Logf("-kills=%d -seed=%d", jobKills(), *seed)
		test(t, r, r.newJobs(t, (jobKills()+1)/2))
	})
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
	// In a long run the server has settled the first jobs by now, and they finish. Without a key,
	// a call that has had its answer is a new one when it comes again.
	var again []*job
	for i, answer := range r.carryOn(t, server, jobs, o) {
		if o.sign < 0 || jobs[i].hasKey() || !o.finished.MatchString(answer) {
			again = append(again, jobs[i])
		}
	}
	t.Logf("%d jobs without a key finished at their first repeat", len(jobs)-len(again))
	wantOnceOrInDoubt(t, r.gatherJobs(t, jobs), jobs, o)

	r.passDeadlines(t)
	r.awaitSettling(t)
	for i, answer := range r.carryOn(t, server, again, o) {
		if !o.finished.MatchString(answer) {
			t.Errorf("job %d was settled, but its answer is %.1000s", again[i].number, answer)
		}
	}
	r.client.CloseIdleConnections()
	server.Stop(t).Want(t, 0)

	e := r.gatherJobs(t, jobs)
	wantOnceOrInDoubt(t, e, jobs, o)
	for m, h := range e.writes {
		kit.Equal(t, "changes of "+string(m), h.changes, 1)
	}
	t.Logf("%d effects; all changes %d; all effects' rows %v", len(jobs)*jobSize, e.changes, e.rows)
	if doubts, most := e.wantAllSettled(t).inDoubt, jobKills()*window; doubts == 0 || doubts > most {
		t.Errorf("%d effects were in doubt, want 1 to %d", doubts, most)
	}
}

func jobOf(units int64) int { return int(max(units, -units)-1) / jobSize }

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

func wantOnceOrInDoubt(t *testing.T, e *evidence, jobs []*job, o ordeal) {
	t.Helper()
	for _, problem := range e.problems() {
		t.Error(problem)
	}
	for _, j := range jobs {
		for _, l := range j.lines {
			m := unitsMarker(o.sign * l.Units)
			// A row that the server has settled as not made waits for the next repeat.
			if h := e.of(m); h.changes != 1 && len(h.doubts) == 0 {
				t.Errorf("job %d: %s was never in doubt, and was not made once: %+v", j.number, m, *h)
			}
		}
	}
}
