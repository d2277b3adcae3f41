package ledger

import (
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Review is a held call judged afresh, for the person who is about to decide.
type Review struct {
	// Refusal is what the call would end with, whatever the person says.
	Refusal error
	// Attempt has no Plan, and Judged no verdict, if the call did not get as far as a decision.
	Attempt Attempt
	Judged  Reservation
}

// Runs reports whether a yes would let the call change something.
func (r *Review) Runs() bool {
	return r.Refusal == nil && (r.Judged.Verdict == policy.Run || r.Judged.Verdict == policy.Held)
}

// HasEffects reports whether the call was planned, and has something left to change.
func (r *Review) HasEffects() bool { return r.Attempt.Plan != nil && len(r.Attempt.Plan.Effects) > 0 }

// Successor returns the id of another approval that the call now waits for, or 0.
func (r *Review) Successor(held *Approval) int64 {
	if found := r.Judged.Approval; found != nil && found.ID != held.ID && found.Status != Used {
		return found.ID
	}
	return 0
}

// Fingerprint changes with anything that an approval covers.
func (r *Review) Fingerprint() string {
	var figures []int64
	for _, charge := range r.Judged.Charges {
		if charge.Over() {
			figures = append(figures, charge.Used, charge.Amount, charge.Max)
		}
	}
	_, effects := r.Attempt.Plan.Hashes()
	return jsonvalue.Hash(effects, r.Attempt.Claim.Records.Hash(), r.Judged.Holds, figures)
}

// Now returns the approval as it would be if its call were held this moment, with every effect.
func (r *Review) Now(held *Approval) Approval {
	now := *newReserving(r.Attempt).newApproval(held.ID, r.Judged.Decision)
	now.Status, now.RequestedAt, now.ExpiresAt = held.Status, held.RequestedAt, held.ExpiresAt
	now.DecidedBy, now.Note, now.Arguments = held.DecidedBy, held.Note, held.Arguments
	now.setLeftOut(held.leftOut)
	if r.Judged.Verdict != policy.Held {
		// These say why it was held, which is still what the person is shown.
		now.Grounds, now.Told = held.Grounds, held.Told
		now.Repeats = r.Judged.Repeats
	}
	return now
}

// Renew makes a cover what the person has just been shown, in place of what was first held.
func (r *Review) Renew(tx *db.Tx, a *Approval) {
	// A large plan's two lists need not be held at once.
	a.Effects = nil
	*a = r.Now(a)
	if a.leftOut.Parts != nil {
		// The plan that the person has seen lacks those parts, so its own hash will do.
		a.leftOut.RecordsHash = ""
		tx.Update("mcp_approvals", "id left_out", []any{a.ID, string(jsonvalue.MustEncode(a.leftOut))})
	}
	tx.Update("mcp_approvals", "id "+coverColumns, append([]any{a.ID}, a.coverValues()...))
}
