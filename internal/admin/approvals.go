package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Approval returns one, with every effect of its plan.
func (a *Admin) Approval(ctx context.Context, id int64) (held *ledger.Approval, err error) {
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		held, err = findApproval(tx, id)
		return err
	})
	return held, err
}

func findApproval(tx *db.Tx, id int64) (*ledger.Approval, error) {
	held, err := ledger.FindApproval(tx, id)
	if held == nil && err == nil {
		return nil, httpjson.Refuse(http.StatusNotFound, "there is no approval %d", id)
	}
	return held, err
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

const maxListed = 200

// Approvals returns a page of them, and how many the filter selects in all.
func (a *Admin) Approvals(ctx context.Context, f ApprovalFilter) (approvals []ledger.Approval, total int, err error) {
	order := " ORDER BY id DESC"
	if f.OldestFirst {
		order = " ORDER BY id"
	}
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		source, args := " FROM mcp_approvals WHERE store_id = ? AND id > ?", []any{tx.Store, f.After}
		switch {
		case f.Waiting:
			source, args = source+" AND "+ledger.IsWaiting, append(args, time.Now(), time.Now())
		case f.Closed:
			source, args = source+" AND NOT "+ledger.IsWaiting, append(args, time.Now(), time.Now())
		}
		// Only the page's own details are read, since each can be large.
		page := slices.Concat(args, []any{min(cmp.Or(f.Limit, maxListed), maxListed), f.Offset})
		if approvals, err = ledger.FindApprovals(tx, "id IN (SELECT id"+source+order+" LIMIT ? OFFSET ?)"+order, page...); err != nil {
			return err
		}
		n, err := tx.Number("SELECT count(*)"+source, args...)
		total = int(n)
		return err
	})
	return approvals, total, err
}

// RunsOf returns, by approval, the row of the latest call that tried to use it.
func (a *Admin) RunsOf(ctx context.Context, approvals ...ledger.Approval) (map[int64]audit.Row, error) {
	var ids []int64
	for _, held := range approvals {
		if held.Status != ledger.Waiting && held.Status != ledger.Denied {
			ids = append(ids, held.ID)
		}
	}
	runs := map[int64]audit.Row{}
	if ids == nil {
		return runs, nil
	}
	const latest = `id IN (SELECT max(id) FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND id > ? AND approval_id IN {set}
		AND parent_id = 0 AND outcome NOT IN ('held', 'dry_run', 'replayed') GROUP BY approval_id)`
	err := a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		rows, err := audit.FindRows(tx, latest, tx.Store, slices.Min(ids), ids)
		for _, row := range rows {
			runs[row.ApprovalID] = row
		}
		return err
	})
	return runs, err
}

// NextWaiting returns the approval that waits after this one, or else the oldest other one, or 0.
func (a *Admin) NextWaiting(ctx context.Context, after int64) (next int64, err error) {
	const query = "SELECT coalesce(min(CASE WHEN id > ? THEN id END), min(id), 0) FROM mcp_approvals WHERE store_id = ? AND id <> ? AND " + ledger.IsWaiting
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		next, err = tx.Number(query, after, tx.Store, after, time.Now(), time.Now())
		return err
	})
	return next, err
}

// ShownTo returns the approval without the records, the customer and the
// request, unless the viewer's rights would let them read those anyway.
func ShownTo(viewer service.Caller, held ledger.Approval) ledger.Approval {
	if !viewer.HasAll(held.Rights) {
		held.Lookups, held.Request = nil, nil
	} else if viewer.HasAll(held.RecordRights) {
		return held
	}
	held.Before, held.Customer = nil, ""
	held.Effects, held.Charges = slices.Clone(held.Effects), slices.Clone(held.Charges)
	for i := range held.Effects {
		held.Effects[i].Input, held.Effects[i].Before = nil, nil
	}
	for i := range held.Charges {
		held.Charges[i].Move = nil
	}
	return held
}

// Review judges a held call afresh, for its agent. It returns nil if that cannot be done for this viewer.
func (a *Admin) Review(ctx context.Context, viewer auth.Caller, held *ledger.Approval) (*ledger.Review, error) {
	if !held.IsOpen() || held.Sensitive || viewer.ReadOnly || !viewer.HasAll(held.Rights) {
		return nil, nil
	}
	agent, err := a.Auth.OnBehalf(ctx, held.Caller, held.Profile, viewer)
	if err != nil {
		return nil, err
	}
	return a.Dispatcher.Review(auth.With(ctx, agent), held.Tool, held.Arguments), nil
}

// Fingerprint stands for what the person is shown, or is "" if they cannot approve it. review may be nil.
func Fingerprint(held *ledger.Approval, review *ledger.Review) string {
	switch {
	case !held.IsOpen():
		return ""
	case review == nil:
		return jsonvalue.Hash(held.ID, held.Summary, held.Told)
	case !review.Runs() || !review.HasEffects() || review.Successor(held) != 0:
		return ""
	}
	return jsonvalue.Hash(held.ID, review.Fingerprint())
}
