package ledger

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// maxWaiting is how many approvals one caller may have waiting.
const maxWaiting = 100

// capWaiting refuses a call that would add one approval too many, so that no
// agent can bury the others' requests under its own.
func (r *Reservation) capWaiting(tx *db.Tx, a Attempt) error {
	if r.Verdict != policy.Hold || a.Reviewed || (r.Approval != nil && r.Approval.Status == Waiting) {
		return nil
	}
	waiting, err := tx.Number("SELECT count(*) FROM mcp_approvals WHERE store_id = ? AND status = 'waiting' AND expires_at > ? AND caller = ?",
		tx.Store, time.Now(), a.Row.Caller)
	if waiting >= maxWaiting {
		r.Verdict = policy.Refuse
		r.Refusal = policy.Refusef(policy.TooManyWaiting,
			"this call needs approval, but %d of your calls are waiting for one already. Nothing was changed; ask a person to answer those first", waiting)
	}
	return err
}

// An ApprovalFilter selects a page of approvals.
type ApprovalFilter struct {
	// Waiting keeps only those that wait, and Closed only the others.
	Waiting, Closed bool
	// After leaves out this id and earlier ones.
	After       int64
	OldestFirst bool
	// Limit is at most 200, which is also the default.
	Limit, Offset int
}

// ApprovalPage returns a page of approvals, and how many the filter selects in all.
func (l *Ledger) ApprovalPage(ctx context.Context, f ApprovalFilter) (approvals []Approval, total int, err error) {
	order := " ORDER BY id DESC"
	if f.OldestFirst {
		order = " ORDER BY id"
	}
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		condition, args := " AND id > ?", []any{tx.Store, f.After}
		switch {
		case f.Waiting:
			condition, args = condition+" AND "+isWaiting, append(args, time.Now(), time.Now())
		case f.Closed:
			condition, args = condition+" AND NOT "+isWaiting, append(args, time.Now(), time.Now())
		}
		// Only the page's own details are read, since each can be large.
		ids := "SELECT id FROM mcp_approvals WHERE store_id = ?" + condition
		page := slices.Concat([]any{tx.Store}, args, []any{min(cmp.Or(f.Limit, maxListed), maxListed), f.Offset})
		if approvals, err = db.All(tx, scanApproval, selectApprovals+" AND id IN ("+ids+order+" LIMIT ? OFFSET ?)"+order, page...); err != nil {
			return err
		}
		n, err := tx.Number("SELECT count(*) FROM mcp_approvals WHERE store_id = ?"+condition, args...)
		total = int(n)
		return err
	})
	return approvals, total, err
}

// Withdraw takes back a yes that has not been used. The call then waits again.
func (l *Ledger) Withdraw(ctx context.Context, id int64, by service.Caller, transport string) (a *Approval, err error) {
	err = l.db.Write(ctx, func(tx *db.Tx) error {
		if a, err = db.First(tx, scanApproval, selectApprovals+" AND id = ?", tx.Store, id); a == nil {
			return cmp.Or(err, refusal(http.StatusNotFound, "there is no approval %d", id))
		}
		if err := a.MayDecide(by); err != nil {
			return err
		}
		if a.Status != Approved {
			return refusal(http.StatusConflict, "approval %d is %s; only one that is approved and unused can be withdrawn", id, a.Status)
		}
		a.Status, a.DecidedBy, a.Note = Waiting, "", ""
		if _, err := tx.Exec("UPDATE mcp_approvals SET status = 'waiting', decided_by = '', note = '' WHERE id = ?", id); err != nil {
			return err
		}
		_, err := audit.AddAct(tx, audit.Actor{ID: by.ID, Transport: transport}, "approvals.withdraw", map[string]any{"id": id, "tool": a.Tool})
		return err
	})
	return a, err
}

// RunOf returns the row of the call that used an approval, or nil.
func (l *Ledger) RunOf(ctx context.Context, approval int64) (row *audit.Row, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		row, err = audit.FindRow(tx, "kind = 'write' AND id > ? AND approval_id = ? AND parent_id = 0 AND outcome NOT IN ('held', 'error') ORDER BY id", approval, approval)
		return err
	})
	return row, err
}
