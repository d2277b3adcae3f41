package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Turn is one effect of a running plan that asks to be sent.
type Turn struct {
	// Row names the plan's call as its parent.
	Row    audit.Row
	Effect *plan.Effect
	Claim  policy.Claim
	// Mark was taken before the effect's record was read.
	Mark   Mark
	PlanID int64
	// KeyName is that of the caller's agent key, if it has one.
	KeyName string
	// Rejudge is for an effect that could not be judged in full with its plan.
	Rejudge bool
	// Keyless says that the call had no idempotency key, so that it may be a repeat by mistake.
	Keyless  bool
	ByPerson bool
}

var (
	errTakenOver = policy.Refusef(policy.StalePlan, "a later call has taken this plan over")
	errUndone    = policy.Refusef(policy.NotUndoable, "it has been undone already")
)

// MayGoOn says why an effect that has started must not be sent again, or returns nil.
func (l *Ledger) MayGoOn(ctx context.Context, t Turn) (refusal *policy.Refusal, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		facts, err := standing(tx, t)
		refusal = policy.Decide(policy.Claim{}, facts).Refusal
		return err
	})
	return refusal, err
}

func standing(tx *db.Tx, t Turn) (facts policy.Facts, err error) {
	if facts.CallerEnded, err = keyEnded(tx, t.KeyName); err != nil || t.ByPerson {
		return facts, err
	}
	facts.Paused, err = isPaused(tx, t.Row.Caller)
	return facts, err
}

func decideTurn(tx *db.Tx, t Turn) (d policy.Decision, err error) {
	if refusal, err := checkTurnIsOwn(tx, t); refusal != nil || err != nil {
		return policy.Decision{Verdict: policy.Refuse, Refusal: refusal}, err
	}
	facts, err := standing(tx, t)
	if err != nil {
		return d, err
	}
	if t.Keyless && t.Row.RequestHash != "" {
		if facts.Twin, err = findTwinOfEffect(tx, t.Row); err != nil {
			return d, err
		}
	}
	if facts.Others, err = otherWrites(tx, t.Claim.Locks, t.Mark, t.Row.ParentID); err != nil {
		return d, err
	}
	claim := t.Claim
	if !t.Rejudge {
		claim.Charges, claim.Reasons = nil, nil
		return policy.Decide(claim, facts), nil
	}
	// What the plan reserved for it would count twice.
	if err := dropReserved(tx, t); err != nil {
		return d, err
	}
	if facts.Tallies, _, err = tallies(tx, t.Row, claim.Charges); err != nil {
		return d, err
	}
	approval, err := usedApproval(tx, t.Row.ApprovalID)
	approval.addTo(&facts)
	return policy.Decide(claim, facts), err
}

// checkTurnIsOwn is why no effect runs twice, however many calls carry a plan on or undo a row.
func checkTurnIsOwn(tx *db.Tx, t Turn) (*policy.Refusal, error) {
	running, err := tx.Number("SELECT count(*) FROM mcp_audit WHERE id = ? AND outcome = 'pending' AND deadline > ?", t.Row.ParentID, time.Now())
	if running == 0 || err != nil {
		return errTakenOver, err
	}
	if t.Row.Undoes == 0 {
		return nil, nil
	}
	open, err := tx.Number("SELECT count(*) FROM mcp_changes WHERE store_id = ? AND audit_id = ? AND undone_by = 0", tx.Store, t.Row.Undoes)
	if open == 0 || err != nil {
		return errUndone, err
	}
	return nil, nil
}

func dropReserved(tx *db.Tx, t Turn) error {
	_, err := tx.Exec("DELETE FROM mcp_usage WHERE audit_id = ? AND seq = ?", t.Row.ParentID, t.Effect.Seq)
	return err
}

// startTurn moves the effect's reservation from its plan's row to its own.
func (r *Reservation) startTurn(tx *db.Tx, t Turn) error {
	if err := audit.Begin(tx, &r.Row); err != nil {
		return err
	}
	if t.Row.Profile != "" {
		uses := slices.Clone(t.Claim.Uses)
		for i := range uses {
			uses[i].Seq = 0
		}
		if err := cmp.Or(dropReserved(tx, t), recordUses(tx, r.Row, uses)); err != nil {
			return err
		}
	}
	if t.Row.Undoes != 0 {
		_, err := tx.Exec("UPDATE mcp_changes SET undone_by = ? WHERE audit_id = ?", r.Row.ID, t.Row.Undoes)
		return err
	}
	return addChange(tx, r.Row.ID, t.PlanID, t.Effect, false)
}
