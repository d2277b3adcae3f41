package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// progress is what has become of the effects of a plan.
type progress struct {
	mu      sync.Mutex
	results map[int]result
	made    plan.Replies
	// own has, by record, the fields that the plan has set.
	own map[string]map[string]any
	// touched has, by lock, the kind of record of the plan's last effect that held it.
	touched map[string]string
	// troubled has the records of effects that were not made, which later steps leave alone.
	troubled map[string]bool
	notices  plan.Notices
	// approved says that a person saw the planned records.
	approved bool
	// stop says why no further effect starts, or is nil.
	stop error
	// rejection is the store's first no to a record that did not stop the plan, or nil. rejected counts them.
	rejection *service.Error
	rejected  int
	// reportedAt is when the client last heard how far the plan is.
	reportedAt time.Time
}

func newProgress() progress {
	return progress{
		results: map[int]result{}, made: plan.Replies{}, own: map[string]map[string]any{},
		touched: map[string]string{}, troubled: map[string]bool{},
	}
}

// A result is what became of one effect. One that was not reached has none.
type result struct {
	state   state
	row     int64
	summary string
	// number is that of its row in a batch, or 0.
	number int
	// settles is set for one in doubt that the server may yet settle.
	settles *policy.Write
	// why is nil if all of the effect was made.
	why *plan.Obstacle
}

type state int

const (
	made state = iota + 1
	// A needless effect has nothing to do.
	needless
	// leftAlone says that somebody else has changed its record.
	leftAlone
	failed
	inDoubt
)

var errPlanTime = policy.Refusef(policy.OutOfTime, "a call runs for about %d seconds at most", int(planTime.Seconds()))

// halt keeps the first cause. cause may be nil.
func (j *job) halt(cause error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stop = cmp.Or(j.stop, cause)
}

// isStopped is cheap enough to be asked before each request.
func (j *job) isStopped(ctx context.Context) bool {
	switch {
	case ctx.Err() != nil:
		j.halt(errCancelled)
	case time.Now().After(j.c.pace.giveUp):
		j.halt(errPlanTime)
	case j.d.isClosed():
		j.halt(errShuttingDown)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stop != nil
}

// mayGoOn also checks a credential of the store. The ledger checks an agent key with each effect.
func (j *job) mayGoOn(ctx context.Context) bool {
	if j.c.caller.Key == nil && !j.c.byPerson {
		j.halt(j.d.readmit(ctx, j.c, false))
	}
	return !j.isStopped(ctx)
}

func (j *job) isTroubled(e *plan.Effect) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return e.Undo == nil && j.troubled[e.RecordKey]
}

// repliesBefore serves the effects of one step. It works each call's replies out once.
func (j *job) repliesBefore() plan.Progress {
	known := map[*plan.Plan]map[string]any{}
	return func(e *plan.Effect) (map[string]any, bool) {
		steps, isKnown := known[e.Call()]
		if !isKnown && !j.hasGapBefore(e) {
			steps = e.Call().StepReplies(j.made, false)
		}
		known[e.Call()] = steps
		return steps, steps != nil
	}
}

func (j *job) hasGapBefore(e *plan.Effect) bool {
	for seq, last := e.Earlier(); seq <= last; seq++ {
		if _, wasMade := j.made[seq]; !wasMade && j.results[seq].state != needless {
			return true
		}
	}
	return false
}

// changedByOthers names what has changed in an effect's record since it was planned, apart from the plan's own work.
func (j *job) changedByOthers(planned, fresh *plan.Effect) []string {
	j.mu.Lock()
	own := j.own[fresh.RecordKey]
	// The plan's change to a parcel is also one to its order.
	if own == nil && fresh.Declared != nil && slices.ContainsFunc(fresh.Locks, func(lock string) bool {
		return j.touched[lock] != "" && j.touched[lock] != fresh.Declared.Record
	}) {
		own = map[string]any{}
	}
	j.mu.Unlock()
	return policy.Recheck{Planned: planned, Fresh: fresh, Approved: j.approved, Own: own}.Changed(j.plan)
}

func (j *job) note(e *plan.Effect, r result) {
	if r.state == 0 {
		return
	}
	if r.summary == "" {
		r.summary = j.plan.AgentsSummary(e).String()
	}
	r.number = e.Call().Row.Number
	j.results[e.Seq] = r
	if r.state > needless && e.RecordKey != "" {
		j.troubled[e.RecordKey] = true
	}
}

func (j *job) noteMade(ctx context.Context, e *plan.Effect, reply []byte, after any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.undo != nil || (j.plan.Batch != nil && !j.c.target.Composite) {
		// No later step and no result reads it.
		reply = nil
	}
	j.made[e.Seq] = reply
	j.notices.AddMade(e, after)
	j.noteOwn(e, after)
	if time.Since(j.reportedAt) >= progressEvery && ctx.Err() == nil {
		j.reportedAt = time.Now()
		delivery.Progress(ctx, len(j.made), j.plan.Size())
	}
}

func (j *job) noteOwn(e *plan.Effect, reply any) {
	if e.RecordKey == "" {
		return
	}
	for _, lock := range e.Locks {
		j.touched[lock] = e.Declared.Record
	}
	if j.own[e.RecordKey] == nil {
		j.own[e.RecordKey] = map[string]any{}
	}
	maps.Copy(j.own[e.RecordKey], e.Request)
	// The store may change more than was sent, as when a reply marks a message as replied.
	before, _ := e.Before().(map[string]any)
	after, _ := reply.(map[string]any)
	for name, is := range after {
		_, sent := e.Request[name]
		if !sent && before != nil && jsonvalue.Equal(before["id"], after["id"]) && !jsonvalue.Equal(before[name], is) {
			j.own[e.RecordKey][name] = is
		}
	}
}

var aboutOneRecord = []string{"conflict", "not_found", "validation_failed"}

// noteFailure returns the result of an effect that was not made, and mostly stops the plan.
func (j *job) noteFailure(e *plan.Effect, end outcome, row *audit.Row) result {
	if end.refusedFor(policy.NotConfirmed) {
		return j.spare(e, end.said())
	}
	// The store's no to one record need not keep an undo or a batch from the others.
	refusal, byStore := errors.AsType[*service.Error](end.err)
	if !byStore || (e.Undo == nil && j.plan.Batch == nil) || !slices.Contains(aboutOneRecord, refusal.Code) {
		j.halt(end.err)
	} else {
		j.mu.Lock()
		j.rejection, j.rejected = cmp.Or(j.rejection, refusal), j.rejected+1
		j.mu.Unlock()
	}
	if _, isOurs := errors.AsType[*policy.Refusal](end.err); isOurs {
		return result{}
	}
	r := result{state: failed, row: row.ID, why: &plan.Obstacle{Kind: plan.Rejected, Text: j.c.forAgent(end.err.Error())}}
	if end.state == audit.Unknown {
		r.state = inDoubt
		if row.Clues != "" {
			r.settles = &policy.Write{Deadline: row.Deadline}
		}
	}
	return r
}

// spare leaves out an effect that has turned out not to be wanted, with the later steps on its record.
func (j *job) spare(e *plan.Effect, why string) result {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notices.AddText(why)
	j.troubled[e.RecordKey] = e.RecordKey != ""
	return result{state: needless}
}

const progressEvery = 250 * time.Millisecond
