package policy

import (
	"slices"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// Facts are what the ledger knows that bears on a claim. A read needs none.
type Facts struct {
	// CallerEnded says that the caller's agent key is revoked, expired, or bound to another profile than the call was.
	CallerEnded string
	// Paused says that a person has stopped the caller's writes.
	Paused bool
	// Answered says that an earlier row has this call's answer, or will have.
	Answered bool
	// Duplicate is an earlier write with the same effect, which may have been made.
	Duplicate *Write
	// Others are the writes to the claim's records that its reads may have missed.
	Others []Write
	// Tallies has one for each of the claim's Charges.
	Tallies []Tally
	// Adjustments are those of the caller's profile.
	Adjustments measure.Adjustments
	Denial      *Denial
	Approval    *Approval
	// LeftOutBy is an approval whose approver left out a change of the same kind to one of the records, or 0.
	LeftOutBy int64
	// Waiting counts the caller's approvals that wait for a person.
	Waiting int
}

// A Write is another call's row.
type Write struct {
	Row   int64
	State WriteState
	// Deadline is when it can no longer land.
	Deadline time.Time
	// Settles says that the server may yet find its outcome out.
	Settles bool
	// CallHash stands for its tool and arguments.
	CallHash string
}

// A WriteState says how far a write has got.
type WriteState string

// The states.
const (
	Running WriteState = "pending"
	InDoubt WriteState = "unknown"
	// Ended writes did so after the plan began to read.
	Ended WriteState = "ended"
	// These three are of duplicates that were made. InBatch is of one that a row of a batch would make again.
	InBatch     WriteState = "in_batch"
	Made        WriteState = "ok"
	Undelivered WriteState = "undelivered"
)

// A Verdict says what happens to a plan.
type Verdict string

// The verdicts.
const (
	Run    Verdict = "run"
	Held   Verdict = "hold"
	Refuse Verdict = "refuse"
	Replay Verdict = "replay"
	// Wait says that another write has, or has just changed, one of the records. The plan is then made again.
	Wait Verdict = "wait"
)

// A Decision is a verdict and its grounds.
type Decision struct {
	Verdict Verdict
	Refusal *Refusal
	Grounds
	// Outdated says that the approval in Facts does not cover the plan any more.
	Outdated bool
}

// maxWaiting keeps one agent from burying the others' requests under its own.
const maxWaiting = 100

// Decide judges a claim. It is the same for a call, a dry run, a review and each effect of a plan.
func Decide(claim Claim, facts Facts) Decision {
	switch {
	case facts.CallerEnded != "":
		return Refused(Refusef(UnverifiedCaller, "the caller's agent key is %s", facts.CallerEnded))
	case facts.Answered:
		// Policy would judge the record as the first call left it.
		return Decision{Verdict: Replay}
	case facts.Paused:
		return Refused(&Refusal{Reason: Paused})
	case facts.Duplicate != nil:
		return Refused(&Refusal{Reason: RepeatInDoubt, Write: facts.Duplicate})
	case claim.Refusal != nil:
		return Refused(claim.Refusal)
	}
	if at := slices.IndexFunc(facts.Others, func(w Write) bool { return w.State == InDoubt }); at >= 0 {
		return Refused(&Refusal{Reason: Busy, Write: &facts.Others[at]})
	} else if len(facts.Others) > 0 {
		return Decision{Verdict: Wait}
	}
	return weigh(claim, facts)
}

// IsByLimits reports whether the limits and rules were weighed, and nothing else has the last word.
func (d Decision) IsByLimits() bool {
	return d.Verdict == Run || d.Verdict == Held || (d.Refusal != nil && d.Refusal.Excess != nil)
}

// Refused returns the decision to refuse.
func Refused(refusal *Refusal) Decision { return Decision{Verdict: Refuse, Refusal: refusal} }

const mostCharges = 100

// weigh judges limits, denials and approvals.
func weigh(claim Claim, facts Facts) Decision {
	d := Decision{Verdict: Run, Grounds: Grounds{Holds: claim.Holds}}
	var forbidden []Charge
	largest := map[*measure.Limit]int64{}
	if facts.LeftOutBy != 0 {
		d.Holds = append(slices.Clip(d.Holds), Hold{Kind: NearLeftOut, Text: strconv.FormatInt(facts.LeftOutBy, 10)})
	}
	needsPerson := len(d.Holds) > 0
	for i, charge := range claim.Charges {
		charge = charge.adjusted(facts.Adjustments).with(facts.Tallies[i])
		// Of a large plan's charges on single records, nobody reads those that neither pass a limit nor come nearest to it.
		if total := charge.Used + charge.Amount; i < mostCharges || charge.Over() || total > largest[charge.inFile] {
			d.Charges, largest[charge.inFile] = append(d.Charges, charge), max(total, largest[charge.inFile])
		}
		needsPerson = needsPerson || charge.Over()
		if charge.Over() && !charge.Limit.Approvable {
			forbidden = append(forbidden, charge)
		}
	}
	switch approval := facts.Approval; {
	case forbidden != nil:
		d.Verdict, d.Refusal = Refuse, overLimit(forbidden)
	case facts.Denial != nil:
		// A person's no stands even if the call would now pass by itself.
		d.Verdict, d.Refusal = Refuse, &Refusal{Reason: ApprovalDenied, Denial: facts.Denial}
	case !needsPerson:
	case approval == nil:
		d.Verdict = Held
	case !approval.covers(claim, d):
		d.Verdict, d.Outdated = Held, true
	case !approval.Approved:
		d.Verdict = Held
	}
	addsOne := d.Verdict == Held && (facts.Approval == nil || facts.Approval.Approved)
	if addsOne && facts.Waiting >= maxWaiting {
		d.Verdict = Refuse
		d.Refusal = Refusef(TooManyWaiting, "this call needs approval, but %d of your calls are waiting for one already", facts.Waiting)
	}
	return d
}

func overLimit(charges []Charge) *Refusal {
	if slices.ContainsFunc(charges, func(c Charge) bool { return c.Measure.Budget() == "" }) {
		return &Refusal{Reason: OverLimit, Excess: charges}
	}
	return &Refusal{Reason: OverBudget, Excess: charges}
}
