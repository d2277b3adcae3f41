package dispatcher

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
)

// A job is one call's run of a plan with several effects.
type job struct {
	d     *Dispatcher
	c     call
	store storeReader
	plan  *plan.Plan
	// stored is the plan that is being carried on, or nil.
	stored *ledger.StoredPlan
	// parent is the call's own row, which each effect's row names.
	parent audit.Row
	planID int64

	mu      sync.Mutex
	results map[int]result
	made    plan.Replies
	// own has, by record, the fields that the plan has set.
	own map[string]map[string]any
	// touched has, by lock, the kind of record of the plan's last effect that held it.
	touched map[string]string
	// troubled has the records of effects that were not made, which later steps leave alone.
	troubled map[string]bool
	notices  []string
	// stop says why no further effect starts, or is nil.
	stop error
	// reported is the last figure of progress, which must rise.
	reported     int
	lastProgress time.Time
}

// A result is what became of one effect. One that was not reached has none.
type result struct {
	state state
	row   int64
	// summary is the effect's, and why a text for the agent.
	summary, why string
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

func (d *Dispatcher) newJob(c call) *job {
	return &job{d: d, c: c, store: storeReader{d, c}, results: map[int]result{}, made: plan.Replies{}, own: map[string]map[string]any{}, touched: map[string]string{}, troubled: map[string]bool{}}
}

// setAsideSent takes out of a stored plan the effects that were, or may have been, made. Nothing sends them again.
func (j *job) setAsideSent() {
	j.plan.Effects = slices.DeleteFunc(j.plan.Effects, func(e *plan.Effect) bool {
		_, wasMade := j.made[e.Seq]
		r, isInDoubt := j.results[e.Seq]
		if wasMade {
			j.noteOwn(e)
		}
		j.note(e, r)
		return wasMade || isInDoubt
	})
}

// run makes the steps in order. Within one, effects on different records run side by side.
func (j *job) run(ctx context.Context, decision ledger.Reservation) {
	j.parent, j.planID = decision.Row, decision.PlanID
	for effects := j.plan.Effects; len(effects) > 0; {
		end := slices.IndexFunc(effects, func(e *plan.Effect) bool { return e.Step != effects[0].Step })
		if end < 0 {
			end = len(effects)
		}
		j.runStep(ctx, effects[:end])
		effects = effects[end:]
	}
}

func (j *job) runStep(ctx context.Context, effects []*plan.Effect) {
	var steps map[string]any
	if effects[0].IsLate() {
		// Its expressions would read a list with gaps in it.
		if j.hasGapBefore(effects[0].Seq) {
			return
		}
		steps = j.plan.StepReplies(j.made, false)
	}
	queues := make(chan []*plan.Effect, len(effects))
	for _, queue := range byRecord(effects) {
		queues <- queue
	}
	close(queues)
	var lanes sync.WaitGroup
	for range min(plan.Concurrency, len(queues)) {
		lanes.Go(func() { j.runLane(ctx, queues, steps) })
	}
	lanes.Wait()
}

// runLane makes the effects of one record after those of another, until none is left.
func (j *job) runLane(ctx context.Context, queues <-chan []*plan.Effect, steps map[string]any) {
	lane := j.d.ledger.NewLane()
	defer lane.Flush(ctx)
	for queue := range queues {
		for _, e := range queue {
			if j.mayStart(ctx, e) {
				j.note(e, j.take(ctx, lane, e, steps))
				j.reportProgress(ctx)
			}
		}
	}
}

func (j *job) hasGapBefore(seq int) bool {
	for earlier := 1; earlier < seq; earlier++ {
		_, wasMade := j.made[earlier]
		if !wasMade && j.results[earlier].state != needless && j.plan.StepOf(earlier) < j.plan.StepOf(seq) {
			return true
		}
	}
	return false
}

// byRecord groups effects that must take turns. Those whose record is not known yet may share one.
func byRecord(effects []*plan.Effect) (queues [][]*plan.Effect) {
	index := map[string]int{}
	for _, e := range effects {
		at, found := index[e.RecordKey]
		if !found {
			at = len(queues)
			index[e.RecordKey], queues = at, append(queues, nil)
		}
		queues[at] = append(queues[at], e)
	}
	return queues
}

var errPlanTime = policy.Refusef(policy.OutOfTime, "a call runs for about %d seconds at most", int(planTime.Seconds()))

func (j *job) mayStart(ctx context.Context, e *plan.Effect) bool {
	switch {
	case ctx.Err() != nil:
		j.halt(policy.Refusef(policy.Cancelled, "the call was cancelled"))
	case time.Now().After(j.c.pace.giveUp):
		j.halt(errPlanTime)
	case j.d.isClosed():
		j.halt(policy.Refusef(policy.ShuttingDown, "the server is shutting down"))
	case j.c.caller.Key == nil && !j.c.byPerson:
		// The ledger checks an agent key with each effect. Any other credential is the store's.
		if refusal := j.d.permit(j.c.tool, j.d.bind(j.c.served.tools, j.c.caller.Again(context.WithoutCancel(ctx), false))); refusal != nil {
			j.halt(refusal)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stop == nil && (e.Undo != nil || !j.troubled[e.RecordKey])
}

// halt keeps the first cause.
func (j *job) halt(cause error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stop = cmp.Or(j.stop, cause)
}

func (j *job) note(e *plan.Effect, r result) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if r.state == 0 {
		return
	}
	r.summary = cmp.Or(r.summary, j.c.summaryFor(e))
	j.results[e.Seq] = r
	if r.state > needless && e.RecordKey != "" {
		j.troubled[e.RecordKey] = true
	}
}

const progressEvery = 250 * time.Millisecond

func (j *job) reportProgress(ctx context.Context) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.made) > j.reported && time.Since(j.lastProgress) >= progressEvery && ctx.Err() == nil {
		j.lastProgress, j.reported = time.Now(), len(j.made)
		delivery.Progress(ctx, len(j.made), j.plan.Size())
	}
}
