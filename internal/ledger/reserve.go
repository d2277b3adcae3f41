package ledger

import (
	"context"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// An Attempt is a planned write that asks to run.
type Attempt struct {
	Row   audit.Row
	Plan  *plan.Plan
	Claim policy.Claim
	// Mark was taken before the plan read anything.
	Mark Mark
	// Arrived is the first mark of a call that has read or waited, and else nil.
	Arrived *Mark
	// KeyName is that of the caller's agent key, if it has one.
	KeyName string
	// Details describes the call to a person, should one be needed.
	Details func() Details
	// Private keeps the reasons, which may quote sensitive arguments, off the row.
	Private bool
	// Content is that of a new plan, to be stored. Resumes is set instead when one is carried on.
	Content []byte
	Resumes *StoredPlan
	// ByPerson marks a person's undo, which no pause or denial stops.
	ByPerson bool
	// Reviewed marks a call that is held already, and only judged again.
	Reviewed bool
}

// A Reservation is a decision, and what was written for it.
type Reservation struct {
	policy.Decision
	// Row is pending if the verdict is to run, and finished if it is to hold.
	Row audit.Row
	// Approval is the one that the call waits for.
	Approval *Approval
	// Earlier is the row to replay.
	Earlier *Earlier
	// PlanID is that of the stored plan, if there is one.
	PlanID int64

	// folds are those of the counters that were found crowded.
	folds []fold
}

// Reserve decides on a write, in one transaction with all that the decision
// takes up. Unless the verdict is policy.Run, the write must not be sent.
func (l *Ledger) Reserve(ctx context.Context, a Attempt) (r Reservation, err error) {
	a.Row.Subject = encodeLocks(a.Claim.Locks)
	if !a.Plan.Tool.Repeatable() {
		a.Row.RequestHash = requestHash(a.Plan.Hash())
	}
	if len(a.Plan.Tool.Steps) > 0 {
		a.Row.Subject = planSubject
	} else if a.Plan.Tool.Undoes() {
		a.Row.Subject = UndoSubject
	}
	err = l.writeOrAbandon(ctx, &r, func(tx *db.Tx) (err error) {
		r = Reservation{}
		if raced, err := prepareRun(tx, a); err != nil || raced {
			r.Verdict = policy.Wait
			return err
		}
		if r, err = decide(tx, a); err != nil {
			return err
		}
		for _, fold := range r.folds {
			if err := fold(tx); err != nil {
				return err
			}
		}
		switch r.Verdict {
		case policy.Run:
			return r.start(tx, a)
		case policy.Hold:
			return r.hold(tx, a)
		default:
			return nil
		}
	})
	return r, err
}

// writeOrAbandon runs op, which fills in r. If that fails, no row that op began stays pending.
func (l *Ledger) writeOrAbandon(ctx context.Context, r *Reservation, op func(*db.Tx) error) error {
	err := l.db.Write(ctx, op)
	if err != nil && r.Verdict == policy.Run && r.Row.ID != 0 {
		l.abandon(ctx, r.Row)
	}
	return err
}

// Preview says what Reserve would decide now, and changes nothing.
func (l *Ledger) Preview(ctx context.Context, a Attempt) (r Reservation, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		r, err = decide(tx, a)
		return err
	})
	return r, err
}

// decide gathers the facts, and leaves the judgement to policy.
func decide(tx *db.Tx, a Attempt) (r Reservation, err error) {
	r.Row = a.Row
	var facts policy.Facts
	if facts.CallerEnded, err = keyEnded(tx, a.KeyName); err != nil {
		return r, err
	}
	if facts.Paused, err = isPaused(tx, a.Row.Caller); err != nil {
		return r, err
	}
	if r.Earlier, err = findEarlier(tx, a.Row, a.Plan); err != nil {
		return r, err
	}
	facts.Answered = r.Earlier != nil
	if facts.Twin, err = findTwin(tx, a); err != nil {
		return r, err
	}
	if facts.Others, err = otherWrites(tx, a.Claim.Locks, a.Mark, 0); err != nil {
		return r, err
	}
	var folds []fold
	if facts.Used, folds, err = used(tx, a.Claim.Spends); err != nil {
		return r, err
	}
	if facts.Tallies, r.folds, err = tallies(tx, a.Row, a.Claim.Charges); err != nil {
		return r, err
	}
	r.folds = append(r.folds, folds...)
	if facts.Denial, err = findDenial(tx, a.Row.Caller, a.Plan); err != nil {
		return r, err
	}
	if a.Claim.Approvable {
		if r.Approval, err = approvalFor(tx, a); err != nil {
			return r, err
		}
		r.Approval.addTo(&facts)
	}
	if a.ByPerson {
		facts.Paused, facts.Denial = false, nil
	}
	r.Decision = policy.Decide(a.Claim, facts)
	err = r.capWaiting(tx, a)
	return r, err
}

func (r *Reservation) start(tx *db.Tx, a Attempt) error {
	if approval := r.Approval; approval != nil {
		// One that still waits is closed too, or it could allow a second run.
		r.Row.ApprovalID, r.Row.ApprovedBy = approval.ID, approval.DecidedBy
		if err := setStatus(tx, approval.ID, Used); err != nil {
			return err
		}
	}
	if err := audit.Begin(tx, &r.Row); err != nil {
		return err
	}
	for _, spend := range r.Spends {
		if err := reserveSpend(tx, spend, r.Row.ID); err != nil {
			return err
		}
	}
	if err := recordUses(tx, r.Row, a.Claim.Uses); err != nil {
		return err
	}
	if e := a.Plan.Effect; e != nil {
		return addChange(tx, r.Row.ID, 0, e, a.Private)
	}
	return r.claimPlan(tx, a)
}

func (r *Reservation) hold(tx *db.Tx, a Attempt) error {
	if r.Outdated && r.Approval.Status == Used {
		r.Approval = nil
	} else if r.Outdated {
		if err := setStatus(tx, r.Approval.ID, Outdated); err != nil {
			return err
		}
		r.Approval = nil
	}
	row := &r.Row
	row.Subject, row.Reason = "", "approval"
	if err := audit.Begin(tx, row); err != nil {
		return err
	}
	if r.Approval == nil {
		r.Approval = newApproval(a, *row, r.Decision)
		if err := r.Approval.insert(tx, a); err != nil {
			return err
		}
	}
	row.Outcome, row.ApprovalID = audit.Held, r.Approval.ID
	if !a.Private {
		row.Detail = strings.Join(r.Reasons, "; ")
	}
	return audit.Seal(tx, row)
}
