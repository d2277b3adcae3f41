package audit

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Status says where an approval stands.
type Status string

// The statuses. Expired is never stored: it follows from the time.
const (
	Waiting  Status = "waiting"
	Approved Status = "approved"
	Denied   Status = "denied"
	Used     Status = "used"
	Expired  Status = "expired"
)

// An Approval is a held call, and a person's answer to it.
type Approval struct {
	// ID is that of the row which first held the call.
	ID          int64     `json:"id"`
	Status      Status    `json:"status"`
	Tool        string    `json:"tool"`
	Caller      string    `json:"caller"`
	RequestedAt time.Time `json:"requested_at"`
	ExpiresAt   time.Time `json:"expires_at"`
	DecidedBy   string    `json:"decided_by,omitempty"`
	Note        string    `json:"note,omitempty"`
	Details

	// Binding hashes all that the approval is for: caller, tool file, arguments and request.
	Binding string `json:"-"`
	// Private keeps the reasons, which may quote sensitive arguments, off the row.
	Private bool `json:"-"`
}

// Details are what a person decides by. They are stored as JSON.
type Details struct {
	// Rights are the tool's; the person must hold them.
	Rights    []string        `json:"rights"`
	Reasons   []string        `json:"reasons"`
	Arguments json.RawMessage `json:"arguments"`
	Request   json.RawMessage `json:"request,omitempty"`
	Lookups   json.RawMessage `json:"lookups,omitempty"`
	Spends    []Spend         `json:"budgets,omitempty"`
}

const selectApprovals = "SELECT id, status, tool, caller, requested_at, expires_at, decided_by, note, details FROM mcp_approvals WHERE store_id = ?"

func scanApproval(rows *sql.Rows) (Approval, error) {
	var a Approval
	var details []byte
	err := rows.Scan(&a.ID, &a.Status, &a.Tool, &a.Caller, timeInto{&a.RequestedAt}, timeInto{&a.ExpiresAt}, &a.DecidedBy, &a.Note, &details)
	if err != nil {
		return a, err
	}
	if (a.Status == Waiting || a.Status == Approved) && !time.Now().Before(a.ExpiresAt) {
		a.Status = Expired
	}
	err = json.Unmarshal(details, &a.Details)
	return a, err
}

func (a *Approval) insert(t *tx) error {
	details, err := jsonvalue.Encode(a.Details)
	if err != nil {
		return err
	}
	_, err = t.exec(`INSERT INTO mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, a.ID, t.store, a.Binding, string(a.Status), a.Tool, a.Caller, string(details), a.RequestedAt, a.ExpiresAt)
	return err
}

// liveApproval returns the waiting, approved or denied approval of a call, or nil.
func liveApproval(t *tx, binding string) (*Approval, error) {
	a, err := first(t, scanApproval, selectApprovals+" AND binding = ? AND status <> 'used' AND expires_at > ? ORDER BY id DESC", t.store, binding, time.Now())
	if a != nil && a.Status == Expired {
		return nil, err
	}
	return a, err
}

// Approvals returns the newest approvals, at most 200: those that wait, or all.
func (t *Trail) Approvals(ctx context.Context, waitingOnly bool) (approvals []Approval, err error) {
	err = t.read(ctx, func(tx *tx) error {
		query, args := selectApprovals, []any{tx.store}
		if waitingOnly {
			query, args = query+" AND status = 'waiting' AND expires_at > ?", append(args, time.Now())
		}
		approvals, err = all(tx, scanApproval, query+" ORDER BY id DESC LIMIT ?", append(args, maxLimit)...)
		return err
	})
	return approvals, err
}

// A Decision is a person's answer to an approval.
type Decision struct {
	ID      int64
	Approve bool
	Note    string
	// By has been checked to be allowed to read the trail.
	By        service.Caller
	Transport string
}

// Decide records a decision. An approval that has not been used can still be denied.
func (t *Trail) Decide(ctx context.Context, d Decision) (a *Approval, err error) {
	status, act := Denied, "approvals.deny"
	if d.Approve {
		status, act = Approved, "approvals.approve"
	}
	err = t.write(ctx, func(tx *tx) error {
		if a, err = first(tx, scanApproval, selectApprovals+" AND id = ?", tx.store, d.ID); err != nil {
			return err
		}
		if err := d.check(a); err != nil {
			return err
		}
		a.Status, a.DecidedBy, a.Note = status, d.By.ID, storable(d.Note, 500)
		if _, err := tx.exec("UPDATE mcp_approvals SET status = ?, decided_by = ?, note = ? WHERE id = ?", string(status), a.DecidedBy, a.Note, a.ID); err != nil {
			return err
		}
		_, err := recordAct(tx, Actor{d.By.ID, d.Transport}, act, map[string]any{"id": a.ID, "tool": a.Tool, "note": a.Note})
		return err
	})
	return a, err
}

func (d Decision) check(a *Approval) error {
	if a == nil {
		return refusal(http.StatusNotFound, "there is no approval %d", d.ID)
	}
	if err := a.MayDecide(d.By); err != nil {
		return err
	}
	if a.Status != Waiting && (a.Status != Approved || d.Approve) {
		return refusal(http.StatusConflict, "approval %d is already %s", a.ID, a.Status)
	}
	return nil
}

// MayDecide says why a caller who may read the trail cannot decide, or returns nil.
func (a *Approval) MayDecide(by service.Caller) error {
	switch {
	case by.Kind != service.KindUser && by.Kind != service.KindCLI:
		return refusal(http.StatusForbidden, "that takes a person, signed in to the store or at the command line, and not a token or a key")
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

// ShownTo returns the approval without the looked-up records and the request,
// unless the viewer holds the tool's rights and so could read them anyway.
func (a Approval) ShownTo(viewer service.Caller) Approval {
	if a.checkRights(viewer) != nil {
		a.Lookups, a.Request = nil, nil
	}
	return a
}
