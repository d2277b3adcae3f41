package ledger

import (
	"cmp"
	"context"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// An Attempt is a plan that asks to run.
type Attempt struct {
	Caller Caller
	Row    audit.Row
	Plan   *plan.Plan
	Claim  policy.Claim
	// Mark was taken before the plan read anything, and Arrived when its call came in.
	Mark, Arrived Mark
	// Details describes the call to a person, should one be needed.
	Details func() Details
	// Private keeps the reasons and the before-image, which may hold sensitive arguments, off the trail.
	Private bool
	// Content gives that of a new plan, to be stored. Resumes is set instead when one is carried on.
	Content func() string
	Resumes *StoredPlan
	// Reviewed marks a call that is held already, and only judged again.
	Reviewed bool
}

// A Reservation is a decision, and what was written for it.
type Reservation struct {
	policy.Decision
	// Row is pending if the verdict is to run, and finished if it is to hold.
	Row audit.Row
	// Approval is the one that the call waits for, or runs under.
	Approval *Approval
	// Earlier is the row to replay.
	Earlier *Earlier
	// PlanID is that of the stored plan, if there is one.
	PlanID int64
}

// A reserving is an attempt on its way through a group.
type reserving struct {
	Attempt
	hashes      attemptHashes
	Reservation Reservation
}

// newReserving works the hashes out beforehand, since a group runs on one goroutine.
func newReserving(a Attempt) *reserving {
	r := &reserving{Attempt: a, hashes: hashesOf(a)}
	switch tool := a.Plan.Tool; {
	case tool.Undoes():
		r.Row.Subject = audit.UndoSubject
	case tool.Composite:
		r.Row.Subject = audit.PlanSubject
	default:
		r.Row.Subject = strings.Join(a.Claim.Locks, " ")
		if only := a.Plan.Only(); only != nil && !a.Private && a.Claim.Refusal == nil {
			r.Row.Clues = only.Clues()
		}
	}
	if !a.Plan.Tool.Repeatable() {
		r.Row.RequestHash = requestHash(r.hashes.plan)
	}
	return r
}

// Reserve decides on a plan, in one transaction with all that the decision
// takes up. Unless the verdict is policy.Run, nothing must be sent.
func (l *Ledger) Reserve(ctx context.Context, a Attempt) (_ Reservation, err error) {
	r := newReserving(a)
	if a.Plan.Tool.Composite {
		err = l.db.Write(ctx, r.beginStored)
	} else {
		err = l.submit(ctx, r)
	}
	if err != nil && r.Reservation.Verdict == policy.Run {
		l.abandon(ctx, r.Reservation.Row)
	}
	return r.Reservation, err
}

// Preview says what Reserve would decide now, and changes nothing.
func (l *Ledger) Preview(ctx context.Context, a Attempt) (Reservation, error) {
	r := newReserving(a)
	err := l.db.Read(ctx, func(tx *db.Tx) error {
		g, err := load(tx, false, r)
		r.decide(g)
		return err
	})
	return r.Reservation, err
}

func (r *reserving) need(g *group) {
	g.newRows++
	g.callers.need(r.Caller)
	g.answers.need(r.Row)
	g.usage.need(r.Claim.Charges)
	g.adjusted.need(r.Claim.Charges)
	g.approvals.need(r)
	g.writes.need(r.Mark, r.Arrived)
	if r.mayRepeat() {
		g.writes.effectHashes.add(r.hashes.plan, r.hashes.firstForm)
		g.writes.callHashes.add(r.Row.CallHash)
	}
}

func (r *reserving) apply(g *group) {
	r.decide(g)
	if r.isFirstJudgement() {
		r.Reservation.Row.Footprint = string(jsonvalue.MustEncode(policy.FootprintOf(r.Claim, r.Reservation.Decision)))
	}
	switch r.Reservation.Verdict {
	case policy.Run:
		r.begin(g)
	case policy.Held:
		r.hold(g)
	default:
	}
}

// isFirstJudgement reports whether a profile's limits have just had their first say on the call.
func (r *reserving) isFirstJudgement() bool {
	made := r.Reservation
	return made.IsByLimits() && !r.Caller.IsPerson && r.Resumes == nil && (made.Approval == nil || made.Outdated)
}

// decide picks the facts out, and leaves the judgement to policy.
func (r *reserving) decide(g *group) {
	made := Reservation{Row: r.Row}
	facts := g.callers.of(r.Caller)
	facts.Others = g.writes.holding(r.Claim.Locks, r.Mark, 0, g.now)
	facts.Tallies, facts.Adjustments = g.usage.tallies(r.Claim.Charges, r.Caller.ID), g.adjusted.byProfile[r.Row.Profile]
	if !r.Caller.IsPerson {
		made.Earlier = g.answers.answering(r.Row, r.hashes.plan)
		made.Approval = g.approvals.of(r)
		facts.Answered, facts.Duplicate = made.Earlier != nil, r.duplicate(g)
		facts.Approval, facts.Denial = made.Approval.forPolicy(), g.approvals.denial(r)
		facts.LeftOutBy = g.approvals.nearLeftOut(r, made.Approval)
	}
	if !r.Reviewed {
		facts.Waiting = g.approvals.waiting(r.Caller.ID)
	}
	made.Decision = policy.Decide(r.Claim, facts)
	r.Reservation = made
}

func (r *reserving) mayRepeat() bool { return !r.Plan.Tool.Repeatable() && r.Resumes == nil }

// duplicate returns a write that this one may repeat by mistake, or nil.
func (r *reserving) duplicate(g *group) *policy.Write {
	if !r.mayRepeat() {
		return nil
	}
	// The call counts as well as the effect: a request that is built from a lookup comes out differently once the first has landed.
	isSame := func(w *write) bool {
		return w.effectHash == r.hashes.plan || w.effectHash == r.hashes.firstForm || (w.callHash != "" && w.callHash == r.Row.CallHash)
	}
	if lost := r.lostRow(g); lost != nil {
		return &policy.Write{Row: lost.ID, State: policy.InBatch}
	}
	if r.Row.IdempotencyKey == "" {
		return cmp.Or(
			g.writes.first(func(w *write) bool { return w.isOpen() && isSame(w) }),
			// The caller sent this one before it could have had that answer.
			g.writes.first(func(w *write) bool {
				return w.outcome == audit.OK && w.sealed > r.Arrived && w.caller == r.Caller.ID && isSame(w)
			}),
		)
	}
	// A new key means "again, on purpose". A caller cannot mean that before it has heard of the first.
	if lost := g.answers.lost(r.Row, r.hashes.plan); lost != nil && !lost.Delivered {
		return &policy.Write{Row: lost.ID, State: policy.Undelivered}
	}
	return g.writes.first(func(w *write) bool {
		return w.outcome == audit.Pending && w.key == "" && w.caller == r.Caller.ID && w.deadline.After(g.now) && isSame(w)
	})
}

// lostRow returns a call that has made one row of a batch already, and whose answer is still kept for its agent, or nil.
// Sent by itself, that row would get the answer and not run.
func (r *reserving) lostRow(g *group) *Earlier {
	if r.Plan.Batch == nil {
		return nil
	}
	for _, row := range g.answers.undelivered {
		effect, _, _ := strings.Cut(row.RequestHash, ":")
		if row.Caller == r.Caller.ID && r.hashes.effects[effect] && (!row.Delivered || r.Row.IdempotencyKey == "") {
			return &row
		}
	}
	return nil
}

// begin writes the pending row, and takes up the approval and the limits.
func (r *reserving) begin(g *group) {
	row, only := &r.Reservation.Row, r.Plan.Only()
	if approval := r.Reservation.Approval; approval != nil {
		// One that still waits is closed too, or it could allow a second run.
		row.ApprovalID, row.ApprovedBy = approval.ID, approval.DecidedBy
		approval.setStatus(g, Used)
	}
	if only == nil {
		// Each effect's row will name its own.
		row.Records = nil
	}
	g.rows.Begin(row)
	g.writes.began(*row)
	g.answers.began(*row)
	g.tellOfLimits(*row, r.Reservation.Charges)
	for _, use := range r.Claim.Uses {
		if only != nil || use.Seq == 0 {
			g.usage.add(g, *row, use)
		}
	}
	if only != nil {
		g.changes.add(g, *row, 0, only, r.Private)
		return
	}
	g.usage.reserve(g, *row, r.Claim.Uses)
	r.claimPlan(g)
}

func (r *reserving) hold(g *group) {
	made := &r.Reservation
	if made.Outdated {
		if made.Approval.Status != Used {
			made.Approval.setStatus(g, Outdated)
		}
		made.Approval = nil
	}
	row := &made.Row
	if made.Approval == nil {
		made.Approval = r.newApproval(g.rows.NextID(), made.Decision)
		g.approvals.add(g, made.Approval, r.Plan)
	}
	row.Outcome, row.Reason, row.Subject, row.ApprovalID = audit.Held, "approval", "", made.Approval.ID
	if !r.Private {
		row.Detail = strings.Join(made.Reasons(), "; ")
	}
	g.rows.Add(row)
	if made.Approval.ID == row.ID {
		g.tellOfHold(made.Approval, *row)
	}
}
