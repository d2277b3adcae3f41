package ledger

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Answer is a person's answer to an approval.
type Answer struct {
	ID      int64
	Approve bool
	// Run says that the call is about to be run, for which an earlier yes will do.
	Run  bool
	Note string
	// Seen is the review that the person was shown, which a yes then covers. It may be nil.
	Seen *Review
	// By has been checked to be allowed to read the trail.
	By        service.Caller
	Transport string
}

// Decide records an answer. An approval that has not been used can still be denied.
func (l *Ledger) Decide(ctx context.Context, d Answer) (a *Approval, err error) {
	status, act := Denied, "approvals.deny"
	if d.Approve {
		status, act = Approved, "approvals.approve"
	}
	err = l.db.Write(ctx, func(tx *db.Tx) error {
		if a, err = db.First(tx, scanApproval, selectApprovals+" AND id = ?", tx.Store, d.ID); err != nil {
			return err
		}
		if err := d.check(a); err != nil {
			return err
		}
		if d.Seen != nil {
			if err := d.Seen.renew(tx, a); err != nil {
				return err
			}
		} else if d.Run && a.Status == Approved {
			return nil
		}
		if a.Status != status || d.Note != "" {
			a.Note = db.Text(d.Note, 500)
		}
		a.Status, a.DecidedBy = status, d.By.ID
		if _, err := tx.Exec("UPDATE mcp_approvals SET status = ?, decided_by = ?, note = ? WHERE id = ?", string(status), a.DecidedBy, a.Note, a.ID); err != nil {
			return err
		}
		arguments := map[string]any{"id": a.ID, "tool": a.Tool, "note": a.Note}
		if d.Seen != nil {
			// It may differ from that of the row which held the call.
			arguments["summary"] = db.Text(d.Seen.attempt.Row.Summary, 2000)
		}
		_, err := audit.AddAct(tx, audit.Actor{ID: d.By.ID, Transport: d.Transport}, act, arguments)
		return err
	})
	return a, err
}

func (d Answer) check(a *Approval) error {
	if a == nil {
		return refusal(http.StatusNotFound, "there is no approval %d", d.ID)
	}
	if err := a.MayDecide(d.By); err != nil {
		return err
	}
	if err := a.CheckAgent(); err != nil {
		return err
	}
	if d.Run && a.Sensitive {
		return refusal(http.StatusConflict, "approval %d has sensitive arguments, which were not kept; approve it without running it, and the agent repeats its call", a.ID)
	}
	if a.Status != Waiting && (a.Status != Approved || (d.Approve && !d.Run)) {
		return refusal(http.StatusConflict, "approval %d is already %s", a.ID, a.Status)
	}
	return nil
}

// MayDecide says why a caller who may read the trail cannot decide, or returns nil.
func (a *Approval) MayDecide(by service.Caller) error {
	switch {
	case by.Kind != service.KindUser && by.Kind != service.KindCLI:
		return refusal(http.StatusForbidden, "that takes a person, signed in to the store or at the command line, and not a token or an agent key")
	case a.Caller == by.ID:
		return refusal(http.StatusForbidden, "%s made this call, so someone else must decide", by.ID)
	}
	return a.checkRights(by)
}

func (a *Approval) checkRights(by service.Caller) error {
	for _, right := range a.Rights {
		if !by.Has(right) {
			return refusal(http.StatusForbidden, "%s lacks the right %s, which the tool %s needs", by.ID, right, a.Tool)
		}
	}
	return nil
}

// ShownTo returns the approval without the records, the customer and the
// request, unless the viewer's rights would let them read those anyway.
func (a Approval) ShownTo(viewer service.Caller) Approval {
	lacksToolRights := a.checkRights(viewer) != nil
	if lacksToolRights {
		a.Lookups, a.Request = nil, nil
	}
	if lacksToolRights || slices.ContainsFunc(a.RecordRights, func(right string) bool { return !viewer.Has(right) }) {
		a.Summary = strings.TrimSuffix(a.Summary, " ("+a.Customer+")")
		a.Before, a.Moves, a.Customer = nil, nil, ""
		a.Effects = slices.Clone(a.Effects)
		for i := range a.Effects {
			a.Effects[i].Input, a.Effects[i].Before = nil, nil
		}
	}
	return a
}
