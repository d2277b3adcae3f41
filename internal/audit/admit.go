package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Claim is what a write needs besides its row. The zero value needs nothing.
type Claim struct {
	// Unrepeatable refuses the write while the same request is pending or unknown.
	Unrepeatable bool
	// Version is that of the row's Subject before it was looked up.
	Version int64
	Spends  []Spend
	// Approval describes the call to a person. It is set whenever the tool can
	// need one; the call does need one if it has Reasons or passes a budget.
	Approval *Approval
}

// A Ruling is what Admit decided.
type Ruling uint8

// The rulings. Only Run and Hold write anything.
const (
	// Run: the row is pending, budgets are reserved and any approval is used.
	Run Ruling = iota
	// Hold: the row is held, and Approval waits.
	Hold
	// Deny: a person denied Approval.
	Deny
	// Replay: Earlier has the caller's idempotency key.
	Replay
	// Repeat: Earlier is the same request, and may have taken effect.
	Repeat
	// Stale: another write to the subject began after it was looked up.
	Stale
	// Overspend: a budget that refuses would be passed; see Reasons.
	Overspend
)

// A Verdict is a ruling and its grounds.
type Verdict struct {
	Ruling   Ruling
	Reasons  []string
	Earlier  *Row
	Spends   []Spend
	Approval *Approval
}

// Admit decides on a write, in one transaction with everything that the
// decision takes up. Unless the ruling is Run, the write must not run.
func (t *Trail) Admit(ctx context.Context, row *Row, claim Claim) (v Verdict, err error) {
	var written Row
	err = t.write(ctx, func(tx *tx) error {
		written = *row
		if v, err = rule(tx, &written, claim); err != nil {
			return err
		}
		switch v.Ruling {
		case Run:
			return v.start(tx, &written)
		case Hold:
			return v.hold(tx, &written, claim)
		default:
			return nil
		}
	})
	if err == nil {
		*row = written
	}
	return v, err
}

// Preview says what Admit would decide now, and changes nothing.
func (t *Trail) Preview(ctx context.Context, row *Row, claim Claim) (v Verdict, err error) {
	err = t.read(ctx, func(tx *tx) error {
		v, err = rule(tx, row, claim)
		return err
	})
	return v, err
}

func rule(t *tx, row *Row, claim Claim) (v Verdict, err error) {
	switch {
	case row.IdempotencyKey != "":
		v.Ruling = Replay
		v.Earlier, err = keyed(t, row.Caller, row.IdempotencyKey)
	case claim.Unrepeatable:
		v.Ruling = Repeat
		v.Earlier, err = inDoubt(t, row.RequestHash)
	}
	if err != nil || v.Earlier != nil {
		return v, err
	}
	if row.Subject != "" {
		if now, err := t.number(countSubject, t.store, row.Subject); err != nil || now != claim.Version {
			return Verdict{Ruling: Stale}, err
		}
	}
	return rulePolicy(t, claim)
}

func rulePolicy(t *tx, claim Claim) (v Verdict, err error) {
	v.Spends = slices.Clone(claim.Spends)
	var refusals, approvable []string
	for i := range v.Spends {
		s := &v.Spends[i]
		switch err := s.measure(t); {
		case err != nil:
			return v, err
		case s.over() && s.Approvable:
			approvable = append(approvable, s.excess())
		case s.over():
			refusals = append(refusals, s.excess())
		}
	}
	if refusals != nil {
		v.Ruling, v.Reasons = Overspend, refusals
		return v, nil
	}
	if claim.Approval == nil {
		return v, nil
	}
	v.Reasons = slices.Concat(claim.Approval.Reasons, approvable)
	// A person's no stands even if the call would now pass by itself.
	switch v.Approval, err = liveApproval(t, claim.Approval.Binding); {
	case v.Approval != nil && v.Approval.Status == Denied:
		v.Ruling = Deny
	case len(v.Reasons) > 0 && (v.Approval == nil || v.Approval.Status == Waiting):
		v.Ruling = Hold
	}
	return v, err
}

func (s Spend) excess() string {
	name := s.Budget
	if s.Bucket != "" {
		name += " for " + s.Bucket
	}
	return fmt.Sprintf("%d would pass the budget %s, which has %d of %d left", s.Amount, name, max(0, s.Max-s.Used), s.Max)
}

func (v *Verdict) start(t *tx, row *Row) error {
	if a := v.Approval; a != nil {
		// One that still waits is closed too, or it could allow a second run.
		row.ApprovalID, row.ApprovedBy = a.ID, a.DecidedBy
		if _, err := t.exec("UPDATE mcp_approvals SET status = ? WHERE id = ?", string(Used), a.ID); err != nil {
			return err
		}
	}
	if err := begin(t, row); err != nil {
		return err
	}
	for _, s := range v.Spends {
		if err := s.reserve(t, row.ID); err != nil {
			return err
		}
	}
	return nil
}

func (v *Verdict) hold(t *tx, row *Row, claim Claim) error {
	row.Kind, row.Outcome, row.Reason, row.Subject = KindWrite, Held, "approval", ""
	if !claim.Approval.Private {
		row.Detail = strings.Join(v.Reasons, "; ")
	}
	row.tidy()
	if err := insertRow(t, row); err != nil {
		return err
	}
	if v.Approval == nil {
		a := *claim.Approval
		a.ID, a.Status, a.Tool, a.Caller, a.RequestedAt = row.ID, Waiting, row.Tool, row.Caller, row.CalledAt
		a.Arguments, a.Reasons, a.Spends = row.Arguments, v.Reasons, v.Spends
		if err := a.insert(t); err != nil {
			return err
		}
		v.Approval = &a
	}
	row.ApprovalID = v.Approval.ID
	return seal(t, row)
}
