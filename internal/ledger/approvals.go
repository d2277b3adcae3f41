package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Status says where an approval stands.
type Status string

// The statuses. Expired is never stored: it follows from the time, or from the end of the agent's key.
const (
	Waiting  Status = "waiting"
	Approved Status = "approved"
	Denied   Status = "denied"
	Used     Status = "used"
	Expired  Status = "expired"
	// Outdated approvals are of a tool file, records or figures that have since changed.
	Outdated Status = "outdated"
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
	// AgentEnded is "revoked" or "expired" if the end of its agent's key has closed it.
	AgentEnded string `json:"agent_ended,omitempty"`
	Details

	// Effects are those of a plan of several. Only Ledger.Approval fills them in.
	Effects []ShownEffect `json:"effects,omitempty"`

	recordsHash, toolHash string
}

// Details are what a person decides by. They are stored as JSON.
type Details struct {
	// Summary says what would happen, and ends with the Customer, if there is one.
	Summary  string `json:"summary,omitempty"`
	Customer string `json:"customer,omitempty"`
	// Changes counts the effects of a plan of several.
	Changes int `json:"changes,omitempty"`
	// Sensitive says that some arguments were not kept, so only the agent can run the call.
	Sensitive bool `json:"sensitive,omitempty"`
	// Undoable says whether an undo could take the call back, and Stays what would remain even so.
	Undoable *bool  `json:"undoable,omitempty"`
	Stays    string `json:"stays,omitempty"`
	// Before is the record that would change. RecordRights are needed to see it.
	Before       json.RawMessage `json:"before,omitempty"`
	RecordRights []string        `json:"record_rights,omitempty"`
	// Rights are the tool's; the person must hold them.
	Rights    []string        `json:"rights"`
	Reasons   []string        `json:"reasons"`
	Arguments json.RawMessage `json:"arguments"`
	Request   json.RawMessage `json:"request,omitempty"`
	Lookups   json.RawMessage `json:"lookups,omitempty"`
	Spends    []policy.Spend  `json:"budgets,omitempty"`
	// Profile bound the caller, and Charges are what the call takes from its limits.
	Profile string          `json:"profile,omitempty"`
	Charges []policy.Charge `json:"limits,omitempty"`
	// Moves are those of the Charges that pass their limit, by index.
	Moves map[int]*policy.Move `json:"moves,omitempty"`
}

const maxListed = 200

const selectApprovals = "SELECT id, status, tool, caller, requested_at, expires_at, decided_by, note, details, records_hash, tool_hash, " +
	keyTimes + " FROM mcp_approvals WHERE store_id = ?"

func scanApproval(rows *sql.Rows) (Approval, error) {
	var a Approval
	var details []byte
	var key Key
	err := rows.Scan(&a.ID, &a.Status, &a.Tool, &a.Caller, db.TimeInto(&a.RequestedAt), db.TimeInto(&a.ExpiresAt), &a.DecidedBy, &a.Note, &details, &a.recordsHash, &a.toolHash,
		db.TimeInto(&key.ExpiresAt), db.TimeInto(&key.RevokedAt))
	if err != nil {
		return a, err
	}
	if (a.Status == Waiting || a.Status == Approved) && !time.Now().Before(a.ExpiresAt) {
		a.Status = Expired
	}
	a.closeWith(key)
	err = json.Unmarshal(details, &a.Details)
	return a, err
}

func newApproval(attempt Attempt, row audit.Row, d policy.Decision) *Approval {
	a := &Approval{
		ID: row.ID, Status: Waiting, Tool: row.Tool, Caller: row.Caller,
		RequestedAt: row.CalledAt, ExpiresAt: time.Now().Add(attempt.Plan.Tool.ApprovalLasts).UTC(),
		Details: attempt.Details(), recordsHash: attempt.Claim.Records.Hash(),
	}
	a.Arguments, a.Reasons, a.Spends = row.Arguments, d.Reasons, d.Spends
	a.Profile, a.Charges = row.Profile, d.Charges
	a.Moves = map[int]*policy.Move{}
	for i, charge := range d.Charges {
		if charge.Move != nil && charge.Over() {
			a.Moves[i] = charge.Move
		}
	}
	if a.Customer != "" {
		a.Summary += " (" + a.Customer + ")"
	}
	return a
}

func (a *Approval) insert(tx *db.Tx, attempt Attempt) error {
	details, err := jsonvalue.Encode(a.Details)
	if err != nil {
		return err
	}
	p := attempt.Plan
	effects, hashes := storedEffects(p)
	_, err = tx.Exec(`INSERT INTO mcp_approvals
		(id, store_id, status, tool, caller, details, requested_at, expires_at, form, binding, tool_hash, effect_hash, records_hash, effects, effect_hashes)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		a.ID, tx.Store, string(a.Status), a.Tool, a.Caller, string(details), a.RequestedAt, a.ExpiresAt,
		currentForm, binding(attempt), toolHash(p.Tool), p.Hash(), a.recordsHash, effects, hashes)
	return err
}

func setStatus(tx *db.Tx, id int64, status Status) error {
	_, err := tx.Exec("UPDATE mcp_approvals SET status = ? WHERE id = ?", string(status), id)
	return err
}

// reopenApproval puts back one that was used by a write which changed nothing.
func reopenApproval(tx *db.Tx, id int64) error {
	_, err := tx.Exec(`UPDATE mcp_approvals SET status = CASE decided_by WHEN '' THEN 'waiting' ELSE 'approved' END
		WHERE id = ? AND status = 'used' AND binding <> ''`, id)
	return err
}

// addTo tells policy of a, which may be nil.
func (a *Approval) addTo(facts *policy.Facts) {
	switch {
	case a == nil:
	case a.Status == Denied:
		facts.Denial = &policy.Denial{ID: a.ID, By: a.DecidedBy, Note: a.Note}
	default:
		facts.Approval = &policy.Approval{
			ID: a.ID, Approved: a.Status == Approved || a.Status == Used, Reasons: a.Reasons, Spends: a.Spends, Charges: a.Charges,
			RecordsHash: a.recordsHash, Lookups: a.Lookups,
		}
	}
}

// findDenial returns a person's no to this caller having one of these effects, by any tool.
func findDenial(tx *db.Tx, caller string, p *plan.Plan) (denial *policy.Denial, err error) {
	var wanted map[string]bool
	err = tx.Each(func(rows *sql.Rows) error {
		var d policy.Denial
		var whole, parts string
		if err := rows.Scan(&d.ID, &d.By, &d.Note, &whole, &parts); err != nil {
			return err
		}
		if wanted == nil {
			wanted = map[string]bool{}
			for _, hash := range p.Hashes() {
				wanted[hash] = true
			}
		}
		if slices.ContainsFunc(append(strings.Fields(parts), whole), func(hash string) bool { return wanted[hash] }) {
			denial = &d
		}
		return nil
	}, "SELECT id, decided_by, note, effect_hash, effect_hashes FROM mcp_approvals WHERE store_id = ? AND status = 'denied' AND expires_at > ? AND caller = ?",
		tx.Store, time.Now(), caller)
	return denial, err
}

// approvalFor also finds the one under which a stored plan began, since that covers its rest.
func approvalFor(tx *db.Tx, a Attempt) (*Approval, error) {
	approval, err := liveApproval(tx, binding(a))
	if approval != nil || err != nil || a.Resumes == nil {
		return approval, err
	}
	return usedApproval(tx, a.Resumes.approvalID)
}

func usedApproval(tx *db.Tx, id int64) (*Approval, error) {
	return db.First(tx, scanApproval, selectApprovals+" AND id = ? AND status = 'used' AND decided_by <> '' AND binding <> '' AND expires_at > ?", tx.Store, id, time.Now())
}

// liveApproval returns the waiting, approved or denied approval of a call, or nil.
func liveApproval(tx *db.Tx, binding string) (*Approval, error) {
	a, err := db.First(tx, scanApproval, selectApprovals+" AND binding = ? AND status NOT IN ('used', 'outdated') AND expires_at > ? ORDER BY id DESC", tx.Store, binding, time.Now())
	if a != nil && a.Status == Expired {
		return nil, err
	}
	return a, err
}

// ApprovalsOf returns one caller's newest approvals.
func (l *Ledger) ApprovalsOf(ctx context.Context, caller string, limit int) (approvals []Approval, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		approvals, err = db.All(tx, scanApproval, selectApprovals+" AND caller = ? ORDER BY id DESC LIMIT ?", tx.Store, caller, limit)
		return err
	})
	return approvals, err
}
