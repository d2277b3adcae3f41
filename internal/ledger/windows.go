package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Run is a call's work on a plan of several effects, once it has been let through.
type Run struct {
	Caller Caller
	// Row is the call's own, which each effect's row names as its parent.
	Row    audit.Row
	PlanID int64

	approval *policy.Approval
}

// NewRun returns the run that a reservation allows.
func NewRun(caller Caller, r Reservation) *Run {
	run := &Run{Caller: caller, Row: r.Row, PlanID: r.PlanID}
	if r.Row.ApprovedBy != "" {
		run.approval = r.Approval.forPolicy()
	}
	return run
}

// A Step is one effect of a running plan that asks to be sent.
type Step struct {
	Row    audit.Row
	Effect *plan.Effect
	Claim  policy.Claim
	// Reserved is what the plan holds back for it.
	Reserved Share
}

// A window is the steps that start in one transaction.
type window struct {
	run   *Run
	mark  Mark
	steps []Step
	made  []Reservation
}

// Start decides on each step, in one transaction with the pending rows of those
// that may be sent. mark was taken before their records were read.
func (l *Ledger) Start(ctx context.Context, run *Run, mark Mark, steps []Step) ([]Reservation, error) {
	for i := range steps {
		s := &steps[i]
		s.Row.Subject = strings.Join(s.Claim.Locks, " ")
		if !s.Effect.Service.Idempotent {
			s.Row.RequestHash = requestHash(s.Effect.Hash())
		}
		// What it takes from a sum was judged with the whole plan, unless it has grown since.
		s.Claim.Charges = slices.DeleteFunc(s.Claim.Charges, func(c policy.Charge) bool {
			return c.Counter.Measure != "" && c.Counter.Record == "" && c.Amount <= s.Reserved[c.Measure]
		})
	}
	w := &window{run: run, mark: mark, steps: steps}
	err := l.submit(ctx, w)
	for i := 0; err != nil && i < len(w.made); i++ {
		if w.made[i].Verdict == policy.Run {
			l.abandon(ctx, w.made[i].Row)
		}
	}
	return w.made, err
}

// mayRepeat says that the call had no idempotency key, so that the step may be a repeat by mistake.
func (w *window) mayRepeat(s Step) bool {
	return s.Row.RequestHash != "" && w.run.Row.IdempotencyKey == "" && s.Effect.Undo == nil
}

func (w *window) need(g *group) {
	g.newRows += len(w.steps)
	g.callers.need(w.run.Caller)
	g.writes.need(w.mark, w.mark)
	g.usage.runs = true
	for _, s := range w.steps {
		g.usage.need(s.Claim.Charges)
		g.adjusted.need(s.Claim.Charges)
		g.changes.undoing.add(s.Row.Undoes)
		if w.mayRepeat(s) {
			g.writes.effectHashes.add(s.Effect.Hash())
		}
	}
}

var (
	errTakenOver = policy.Refusef(policy.StalePlan, "a later call has taken this plan over")
	errUndone    = policy.Refusef(policy.NotUndoable, "it has been undone already")
)

func (w *window) apply(g *group) {
	// This is why no effect runs twice, however many calls carry a plan on.
	isOwn := nil != g.writes.first(func(row *write) bool {
		return row.id == w.run.Row.ID && row.outcome == audit.Pending && row.deadline.After(g.now)
	})
	w.made = make([]Reservation, len(w.steps))
	for i, s := range w.steps {
		made := &w.made[i]
		switch {
		case !isOwn:
			made.Decision = policy.Refused(errTakenOver)
		case s.Row.Undoes != 0 && !g.changes.standing[s.Row.Undoes]:
			made.Decision = policy.Refused(errUndone)
		default:
			made.Decision = policy.Decide(s.Claim, w.factsOf(g, s))
		}
		if made.Verdict == policy.Run {
			made.Row = w.begin(g, s)
			g.tellOfLimits(made.Row, made.Charges)
		}
	}
}

func (w *window) factsOf(g *group, s Step) policy.Facts {
	parent := w.run.Row.ID
	facts := g.callers.of(w.run.Caller)
	facts.Approval, facts.Adjustments = w.run.approval, g.adjusted.byProfile[w.run.Row.Profile]
	facts.Others = g.writes.holding(s.Claim.Locks, w.mark, parent, g.now)
	facts.Tallies = g.usage.tallies(s.Claim.Charges, w.run.Caller.ID)
	for i, c := range s.Claim.Charges {
		if c.Counter.Measure != "" && c.Counter.Record == "" {
			// What the plan holds back for it would count twice.
			facts.Tallies[i].Used -= s.Reserved[c.Measure]
		}
	}
	if w.mayRepeat(s) {
		facts.Duplicate = g.writes.first(func(other *write) bool {
			return other.isOpen() && other.effectHash == s.Effect.Hash() && other.parent != parent
		})
	}
	return facts
}

// begin moves the effect's share from its plan's row to its own.
func (w *window) begin(g *group, s Step) audit.Row {
	g.rows.Begin(&s.Row)
	g.writes.began(s.Row)
	g.usage.release(w.run.Row.ID, s.Reserved)
	for _, use := range s.Claim.Uses {
		g.usage.add(g, s.Row, use)
	}
	if s.Row.Undoes != 0 {
		g.changes.markUndone(s.Row)
	} else {
		g.changes.add(g, s.Row, w.run.PlanID, s.Effect, false)
	}
	return s.Row
}
