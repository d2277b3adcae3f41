package ledger

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Review is a held call judged afresh, for the person who is about to decide.
// The dispatcher fills it in, and leaves no row for it.
type Review struct {
	// Refusal is what the call would end with, whatever the person says.
	Refusal error

	attempt Attempt
	judged  Reservation
}

type reviewKey struct{}

// WithReview returns a context whose call is only judged, into r. A nil r ends that.
func WithReview(ctx context.Context, r *Review) context.Context {
	return context.WithValue(ctx, reviewKey{}, r)
}

// ReviewFrom returns the context's Review, or nil.
func ReviewFrom(ctx context.Context) *Review {
	r, _ := ctx.Value(reviewKey{}).(*Review)
	return r
}

// Note keeps a judgement. r may be nil.
func (r *Review) Note(a Attempt, judged Reservation) {
	if r != nil {
		r.attempt, r.judged = a, judged
	}
}

// Plan is nil if the call did not get as far as a decision.
func (r *Review) Plan() *plan.Plan { return r.attempt.Plan }

// Decision has no verdict if there is no Plan.
func (r *Review) Decision() policy.Decision { return r.judged.Decision }

// Volatile names the fields whose changes do not matter to an approval.
func (r *Review) Volatile() []string { return r.attempt.Claim.Records.Volatile }

// Runs reports whether a yes would let the call run.
func (r *Review) Runs() bool {
	return r.Refusal == nil && (r.judged.Verdict == policy.Run || r.judged.Verdict == policy.Hold)
}

// Successor returns the id of another approval that the call now waits for, or 0.
func (r *Review) Successor(held *Approval) int64 {
	if found := r.judged.Approval; found != nil && found.ID != held.ID && found.Status != Used {
		return found.ID
	}
	return 0
}

// Fingerprint changes with anything that an approval covers.
func (r *Review) Fingerprint() string {
	var figures []int64
	for _, charge := range r.judged.Charges {
		if charge.Over() {
			figures = append(figures, charge.Used, charge.Amount)
		}
	}
	for _, spend := range r.judged.Spends {
		figures = append(figures, max(0, spend.Used+spend.Amount-spend.Max))
	}
	return jsonvalue.Hash(r.Plan().Hashes(), r.attempt.Claim.Records.Hash(), r.judged.Reasons, figures)
}

// Now returns the approval as it would be if its call were held this moment, with every effect.
func (r *Review) Now(held *Approval) Approval {
	now := *held
	now.Details = newApproval(r.attempt, r.attempt.Row, r.judged.Decision).Details
	now.Arguments, now.Effects = held.Arguments, shownEffects(r.Plan())
	if r.judged.Verdict != policy.Hold {
		// These say why it was held, which is still what the person is shown.
		now.Reasons, now.Spends, now.Charges, now.Moves = held.Reasons, held.Spends, held.Charges, held.Moves
	}
	return now
}

// renew makes a cover what the person has just been shown, in place of what was first held.
func (r *Review) renew(tx *db.Tx, a *Approval) error {
	p := r.Plan()
	a.Details = r.Now(a).Details
	effects, hashes := storedEffects(p)
	_, err := tx.Exec(`UPDATE mcp_approvals SET details = ?, form = ?, binding = ?, effect_hash = ?, records_hash = ?, effects = ?, effect_hashes = ? WHERE id = ?`,
		string(jsonvalue.MustEncode(a.Details)), currentForm, binding(r.attempt), p.Hash(), r.attempt.Claim.Records.Hash(), effects, hashes, a.ID)
	return err
}
