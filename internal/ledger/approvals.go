package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/zipped"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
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
	// Effects are those of a plan of several. Only FindApproval fills them in.
	Effects []ShownEffect `json:"effects,omitempty"`
	// LeftOut has the numbers of the parts that its approver said no to.
	LeftOut []int `json:"left_out,omitempty"`

	leftOut                                    leftOut
	binding, toolHash, effectHash, recordsHash string
	// effectHashes are those of each effect of a plan, with spaces between.
	effectHashes string
}

// IsOpen reports whether the approval can still be answered or used.
func (a *Approval) IsOpen() bool { return a.Status == Waiting || a.Status == Approved }

// Details are what a person decides by. They are a stored format.
type Details struct {
	// Summary says what would happen, and Parts has the values that it was worded from.
	Summary  string            `json:"summary,omitempty"`
	Parts    *sentence.Summary `json:"parts,omitempty"`
	Customer string            `json:"customer,omitempty"`
	// Changes counts the effects of a plan of several.
	Changes int `json:"changes,omitempty"`
	// Sensitive says that some arguments were not kept, so only the agent can run the call.
	Sensitive bool `json:"sensitive,omitempty"`
	// Undoable says whether an undo could take the call back, and Stays what would remain even so.
	Undoable *bool  `json:"undoable,omitempty"`
	Stays    string `json:"stays,omitempty"`
	// Notices are the services' words on what the call would do.
	Notices []string `json:"notices,omitempty"`
	// Before is the record that would change. RecordRights are needed to see it.
	Before       json.RawMessage `json:"before,omitempty"`
	RecordRights []string        `json:"record_rights,omitempty"`
	// Rights are the tool's; the person must hold them.
	Rights    []string        `json:"rights"`
	Arguments json.RawMessage `json:"arguments"`
	Request   json.RawMessage `json:"request,omitempty"`
	Lookups   json.RawMessage `json:"lookups,omitempty"`
	// Target is the tool that a batch names.
	Target string `json:"target,omitempty"`
	// Profile bound the caller.
	Profile string `json:"profile,omitempty"`
	policy.Grounds
	// Told has the grounds as the agent was told them.
	Told []string `json:"reasons"`
}

// A ShownEffect is one effect of a held plan.
type ShownEffect struct {
	Summary string `json:"summary"`
	// Parts is nil if the summary is plain words.
	Parts   sentence.Sentence `json:"parts,omitempty"`
	Record  string            `json:"record,omitempty"`
	Service string            `json:"service"`
	// Input is the request, and Before what the record holds in the fields that it sets.
	Input  json.RawMessage `json:"input,omitempty"`
	Before json.RawMessage `json:"before,omitempty"`
	// IsCause says that the effect needs a person by itself.
	IsCause bool `json:"is_cause,omitempty"`
	// Part is set if the approver can leave it out. The two hashes are then those of its request and its record.
	Part       *plan.Part `json:"part,omitempty"`
	Hash       string     `json:"hash,omitempty"`
	RecordHash string     `json:"record_hash,omitempty"`
}

// shownEffects are none for a tool that writes once. The causes of the hold come first, with the rest of their parts.
func (r *reserving) shownEffects(d policy.Decision) (shown []ShownEffect) {
	p, causes := r.Plan, r.Claim.Causes(d)
	var parts []plan.Part
	if r.Resumes == nil {
		parts = p.Parts()
	}
	hasCause := map[int]bool{}
	for i := 0; i < len(p.Effects) && p.Only() == nil; i++ {
		e := p.Effects[i]
		effect := ShownEffect{Summary: e.Summary.String(), Record: e.Record, Service: e.Service.Name}
		effect.Input, effect.Before = Encoded(e.Request), Encoded(e.Values())
		if !e.Summary.IsPlain() {
			effect.Parts = e.Summary
		}
		if effect.IsCause = causes[e.Seq]; parts != nil {
			effect.Part, effect.Hash, effect.RecordHash = &parts[i], e.Hash(), policy.RecordHash(p, e)
			hasCause[parts[i].Number] = hasCause[parts[i].Number] || effect.IsCause
		}
		shown = append(shown, effect)
	}
	if parts != nil {
		place := func(e ShownEffect) int {
			if hasCause[e.Part.Number] {
				return e.Part.Number - plan.MaxEffects
			}
			return e.Part.Number
		}
		slices.SortStableFunc(shown, func(a, b ShownEffect) int { return place(a) - place(b) })
	}
	return shown
}

func encodeEffects(effects []ShownEffect) string {
	if len(effects) == 0 {
		return ""
	}
	// An encoder would hold several copies of a long list.
	return zipped.Write(len(effects) >= plan.ManyEffects, func(w io.Writer) {
		before := "["
		for _, e := range effects {
			_, _ = fmt.Fprintf(w, "%s%s", before, jsonvalue.MustEncode(e))
			before = ","
		}
		_, _ = io.WriteString(w, "]")
	})
}

func decodeEffects(text []byte) (effects []ShownEffect, err error) {
	content, err := zipped.Open(text)
	if err != nil {
		return nil, err
	}
	list := json.NewDecoder(content)
	for _, err = list.Token(); err == nil && list.More(); {
		var e ShownEffect
		err = list.Decode(&e)
		effects = append(effects, e)
	}
	return effects, err
}

// Encoded returns fields as a ShownEffect holds them, which takes far less room than a map. It is nil for none.
func Encoded(fields map[string]any) json.RawMessage {
	if len(fields) == 0 {
		return nil
	}
	return jsonvalue.AppendValue(nil, fields)
}

// An approval closes when its agent's key or grant ends, since nothing could run it. That is
// read from the key and not stored, because a key also ends by the clock.
const (
	fromItsKey = ` FROM mcp_keys k WHERE k.store_id = mcp_approvals.store_id AND k.name = CASE
		WHEN mcp_approvals.caller LIKE 'key:%' THEN substr(mcp_approvals.caller, 5)
		WHEN mcp_approvals.caller LIKE '` + auth.GrantPrefix + `%' THEN mcp_approvals.caller END`

	// IsWaiting is an SQL condition on mcp_approvals. It takes the time twice.
	IsWaiting = "(status = 'waiting' AND expires_at > ? AND NOT EXISTS (SELECT 1" + fromItsKey +
		" AND (k.revoked_at IS NOT NULL OR k.expires_at <= ?)))"

	selectApprovals = `SELECT id, status, tool, caller, requested_at, expires_at, decided_by, note, form, details, records_hash, tool_hash, left_out,
		(SELECT k.expires_at` + fromItsKey + "), (SELECT k.revoked_at" + fromItsKey + ") FROM mcp_approvals WHERE store_id = ? AND "
)

func scanApproval(row db.Row) (a Approval, err error) {
	var form int64
	var details, left []byte
	var key auth.Key
	err = row.Scan(&a.ID, &a.Status, &a.Tool, &a.Caller, db.TimeInto(&a.RequestedAt), db.TimeInto(&a.ExpiresAt), &a.DecidedBy, &a.Note,
		&form, &details, &a.recordsHash, &a.toolHash, &left, db.TimeInto(&key.ExpiresAt), db.TimeInto(&key.RevokedAt))
	switch {
	case err != nil:
		return a, err
	case a.IsOpen() && !time.Now().Before(a.ExpiresAt):
		a.Status = Expired
	case a.IsOpen() && !key.ExpiresAt.IsZero() && key.Status() != auth.Active:
		a.Status, a.AgentEnded = Expired, key.Status()
	}
	return a, a.decode(form, details, left)
}

func (a *Approval) decode(form int64, details, left []byte) (err error) {
	if len(details) > 0 {
		a.Details, err = decodeDetails(form, details)
	}
	parts, partsErr := decodeLeftOut(left)
	a.setLeftOut(parts)
	return cmp.Or(err, partsErr)
}

// FindApprovals returns the store's approvals that meet an SQL condition.
func FindApprovals(tx *db.Tx, condition string, args ...any) ([]Approval, error) {
	return db.All(tx, scanApproval, selectApprovals+condition, append([]any{tx.Store}, args...)...)
}

// FindApproval returns one with every effect of its plan, or nil.
func FindApproval(tx *db.Tx, id int64) (*Approval, error) {
	var effects [][]byte
	tx.Fetch(db.Into(&effects, db.ScanOne[[]byte]), "SELECT effects FROM mcp_approvals WHERE store_id = ? AND id = ? AND effects <> ''", tx.Store, id)
	a, err := db.First(tx, scanApproval, selectApprovals+"id = ?", tx.Store, id)
	if a != nil && effects != nil {
		a.Effects, err = decodeEffects(effects[0])
	}
	return a, err
}

// ApprovalsOf returns one caller's newest approvals.
func (l *Ledger) ApprovalsOf(ctx context.Context, caller string, limit int) (approvals []Approval, err error) {
	err = l.db.LookUp(ctx, func(tx *db.Tx) error {
		approvals, err = FindApprovals(tx, "caller = ? ORDER BY id DESC LIMIT ?", caller, limit)
		return err
	})
	return approvals, err
}

// IsOf reports whether the approval holds for this tool. One of a built-in tool outlasts an
// upgrade, since it covers only the same call with the same effect on the same records.
func (a *Approval) IsOf(tool *registry.Tool) bool {
	return a.toolHash == "" || a.toolHash == toolHash(tool) || tool.IsAsReleased()
}
