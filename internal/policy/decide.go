package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Facts are what the ledger knows that bears on a claim. A read needs none.
type Facts struct {
	// CallerEnded is "revoked" or "expired" if the caller's agent key is.
	CallerEnded string
	// Paused says that a person has stopped the caller's writes.
	Paused bool
	// Answered says that an earlier row has this call's answer, or will have.
	Answered bool
	// Twin is an earlier write with the same effect, which may have been made.
	Twin *Write
	// Others are the writes that the plan's reads may have missed.
	Others []Write
	// Used has a figure for each of the claim's Spends, and Tallies for each of its Charges.
	Used     []int64
	Tallies  []Tally
	Denial   *Denial
	Approval *Approval
}

// A Write is another call's row.
type Write struct {
	Row   int64
	State WriteState
	Locks plan.Locks
	// Deadline is when it can no longer land.
	Deadline time.Time
}

// A WriteState says how far a write has got.
type WriteState string

// The states.
const (
	Running WriteState = "pending"
	InDoubt WriteState = "unknown"
	// Ended writes did so after the plan began to read.
	Ended WriteState = "ended"
	// These two are of twins that were made.
	Made        WriteState = "ok"
	Undelivered WriteState = "undelivered"
)

// A Verdict says what happens to a plan.
type Verdict string

// The verdicts. After the last two the plan is made again.
const (
	Run    Verdict = "run"
	Hold   Verdict = "hold"
	Refuse Verdict = "refuse"
	Replay Verdict = "replay"
	// Wait says that another write has, or has just changed, one of the records.
	Wait Verdict = "wait"
	// ReadRecord says that a person is involved, who must see the record.
	ReadRecord Verdict = "read_record"
)

// A Decision is a verdict and its grounds.
type Decision struct {
	Verdict Verdict
	Refusal *Refusal
	// Reasons say why a person is needed.
	Reasons []string
	Spends  []Spend
	Charges []Charge
	// Outdated says that the approval in Facts does not cover the plan any more.
	Outdated bool
}

// Decide judges a claim. It is the same for a call and a dry run.
func Decide(claim Claim, facts Facts) Decision {
	switch {
	case facts.CallerEnded != "":
		return refuse(Refusef(UnverifiedCaller, "the caller's agent key is %s; nothing was changed", facts.CallerEnded))
	case facts.Answered:
		// Policy would judge the record as the first call left it.
		return Decision{Verdict: Replay}
	case facts.Paused:
		return refuse(Refusef(Paused, "a person has paused your writes, so nothing was changed; you can still read. Tell them what you wanted to do"))
	case facts.Twin != nil:
		return refuse(repeatOf(facts.Twin))
	case claim.Refusal != nil:
		return refuse(claim.Refusal)
	}
	if decision, locked := CheckLocks(claim.Locks, facts.Others); locked {
		return decision
	}
	return weigh(claim, facts)
}

func refuse(refusal *Refusal) Decision { return Decision{Verdict: Refuse, Refusal: refusal} }

func repeatOf(twin *Write) *Refusal {
	switch twin.State {
	case Running:
		return Refusef(RepeatInDoubt, "the same request is on the trail as row %d with the outcome pending, so it may already have taken effect. "+
			"This call changed nothing. Wait for that one's answer; until then, the record may not show it", twin.Row)
	case Made:
		return Refusef(RepeatInDoubt, "the same request was made a moment ago (row %d of the trail), while this one was on its way. This call changed nothing", twin.Row)
	case Undelivered:
		return Refusef(RepeatInDoubt, "the same change was made by row %d of the trail, whose answer was lost. This call changed nothing; "+
			"to get that answer, repeat it without an %s", twin.Row, registry.ArgKey)
	default:
	}
	landing := ""
	if !twin.Deadline.IsZero() {
		landing = ", but not before " + twin.Deadline.UTC().Format(time.RFC3339) + ", until when it may still land"
	}
	return Refusef(RepeatInDoubt, "the same request is on the trail as row %d with the outcome %s, so it may already have taken effect. "+
		"Read the record to check%[4]s. To do it again on purpose, repeat the call with a new %[3]s, or have a person settle the row with \"mcpctl audit resolve %[1]d ok|error\"",
		twin.Row, twin.State, registry.ArgKey, landing)
}

// CheckLocks returns the decision to wait or to refuse, if another write is in the way.
func CheckLocks(locks plan.Locks, others []Write) (decision Decision, locked bool) {
	for _, other := range others {
		switch {
		case !locks.Conflicts(other.Locks):
		case locks.Yielding && other.State == InDoubt:
			// A write that would run without reading its record is not refused for having read it.
		case !locks.Exclusive && other.State != Running:
			// This write read nothing that the other could have changed.
		case other.State == InDoubt:
			return refuse(Refusef(Busy, "an earlier write to the same record (row %d of the trail) has no known outcome and may still land; nothing was changed, so try again after %s",
				other.Row, other.Deadline.UTC().Format(time.RFC3339))), true
		default:
			decision, locked = Decision{Verdict: Wait}, true
		}
	}
	return decision, locked
}

// weigh judges budgets, limits, denials and approvals.
func weigh(claim Claim, facts Facts) Decision {
	d := Decision{Verdict: Run, Reasons: slices.Clone(claim.Reasons), Spends: slices.Clone(claim.Spends)}
	var overspent []string
	for i := range d.Spends {
		d.Spends[i].Used = facts.Used[i]
		switch spend := d.Spends[i]; {
		case spend.excess() == 0:
		case spend.Approvable:
			d.Reasons = append(d.Reasons, spend.describeExcess())
		default:
			overspent = append(overspent, spend.describeExcess())
		}
	}
	var overLimit, toApprove []excess
	for i, charge := range claim.Charges {
		charge = charge.with(facts.Tallies[i])
		d.Charges = append(d.Charges, charge)
		switch {
		case !charge.Over():
		case charge.Limit.Approvable:
			toApprove = append(toApprove, excess{charge, facts.Tallies[i]})
		default:
			overLimit = append(overLimit, excess{charge, facts.Tallies[i]})
		}
	}
	d.Reasons = append(d.Reasons, describeExcesses(toApprove)...)
	switch approval := facts.Approval; {
	case overLimit != nil:
		d.Verdict = Refuse
		d.Refusal = Refusef(OverLimit, "over the limit: %s. Nothing was changed; tell a person rather than splitting the call", strings.Join(describeExcesses(overLimit), "; "))
	case overspent != nil:
		d.Verdict = Refuse
		d.Refusal = Refusef(OverBudget, "over budget: %s. Nothing was changed; tell a person rather than splitting the call", strings.Join(overspent, "; "))
	case facts.Denial != nil:
		// A person's no stands even if the call would now pass by itself.
		d.Verdict, d.Refusal = Refuse, deniedBy(facts.Denial)
	case len(d.Reasons) == 0:
	case claim.RecordUnread:
		d.Verdict = ReadRecord
	case approval == nil:
		d.Verdict = Hold
	case !approval.covers(claim, d):
		d.Verdict, d.Outdated = Hold, true
	case !approval.Approved:
		d.Verdict = Hold
	}
	return d
}

func deniedBy(denial *Denial) *Refusal {
	note := ""
	if denial.Note != "" {
		note = ": " + denial.Note
	}
	return Refusef(ApprovalDenied, "a person denied this call (approval %d, by %s)%s. Nothing was changed; do not try it again", denial.ID, denial.By, note)
}
