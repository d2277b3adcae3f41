package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// approvalFacts are the approvals of the group's callers that can still allow or forbid a call.
type approvalFacts struct {
	callers, bindings, effectHashes set[string]
	// carriedOn are those under which stored plans began.
	carriedOn set[int64]

	// live are newest first. Only those that match a binding or an effect have their details.
	live []*liveApproval
}

type liveApproval struct {
	Approval
	// callHash is that of the row which first held the call.
	callHash string
}

func (f *approvalFacts) need(r *reserving) {
	f.callers.add(r.Caller.ID)
	f.bindings.add(r.hashes.binding)
	f.effectHashes.add(r.hashes.plan)
	if r.Resumes != nil {
		f.carriedOn.add(r.Resumes.approvalID)
	}
}

const selectLive = `SELECT id, status, tool, caller, expires_at, decided_by, note, binding, effect_hash, records_hash, form, left_out,
	CASE status WHEN 'denied' THEN effect_hashes ELSE '' END,
	CASE WHEN status = 'used' OR binding IN {set} OR effect_hash IN {set} THEN details ELSE '' END,
	(SELECT a.call_hash FROM mcp_audit a WHERE a.id = mcp_approvals.id)
	FROM mcp_approvals WHERE store_id = ? AND expires_at > ? AND `

func (f *approvalFacts) fetch(tx *db.Tx, now time.Time) {
	args := []any{f.bindings.list(), f.effectHashes.list(), tx.Store, now}
	if f.callers != nil {
		tx.Fetch(db.Into(&f.live, scanLive), selectLive+"(status IN ('waiting', 'approved', 'denied') OR left_out <> '') AND caller IN {set} ORDER BY id DESC",
			append(args, f.callers.list())...)
	}
	if f.carriedOn != nil {
		tx.Fetch(db.Into(&f.live, scanLive), selectLive+"status = 'used' AND decided_by <> '' AND binding <> '' AND id IN {set}",
			append(args, f.carriedOn.list())...)
	}
}

func scanLive(row db.Row) (*liveApproval, error) {
	a := new(liveApproval)
	var form int64
	var details, left []byte
	err := row.Scan(&a.ID, &a.Status, &a.Tool, &a.Caller, db.TimeInto(&a.ExpiresAt), &a.DecidedBy, &a.Note,
		&a.binding, &a.effectHash, &a.recordsHash, &form, &left, &a.effectHashes, &details, &a.callHash)
	if err == nil {
		err = a.decode(form, details, left)
	}
	return a, err
}

// of returns the approval that a call waits for or may use, or nil.
func (f *approvalFacts) of(r *reserving) *Approval {
	tool := r.Plan.Tool
	isAsReleased := tool.IsAsReleased() && r.Plan.Target().IsAsReleased()
	for _, a := range f.live {
		// An upgrade changes a built-in tool's file, and so its bindings.
		isSameCall := isAsReleased && a.Tool == tool.Name && a.effectHash == r.hashes.plan && a.binding != "" &&
			SameCall(audit.Row{CallHash: a.callHash}, r.Row.CallHash)
		if a.IsOpen() && a.Caller == r.Caller.ID && (a.binding == r.hashes.binding || isSameCall) {
			return &a.Approval
		}
	}
	// The approval under which a stored plan began covers its rest.
	for _, a := range f.live {
		if r.Resumes != nil && a.ID == r.Resumes.approvalID && a.Status == Used && a.binding != "" {
			return &a.Approval
		}
	}
	return nil
}

// denial returns a person's no to this caller having one of these effects, by any tool, or nil.
func (f *approvalFacts) denial(r *reserving) *policy.Denial {
	for _, a := range f.live {
		// The note of a yes is for the trail alone.
		isDenied, hashes, note := a.Status == Denied, a.leftOut.Effects, ""
		if isDenied {
			hashes, note = slices.Concat(hashes, strings.Fields(a.effectHashes), []string{a.effectHash}), a.Note
		}
		isAsked := func(hash string) bool { return r.hashes.effects[hash] }
		if a.Caller == r.Caller.ID && ((isDenied && a.binding == r.hashes.binding) || slices.ContainsFunc(hashes, isAsked)) {
			return &policy.Denial{ID: a.ID, By: a.DecidedBy, Note: note}
		}
	}
	return nil
}

func (f *approvalFacts) waiting(caller string) (n int) {
	for _, a := range f.live {
		if a.Status == Waiting && a.Caller == caller {
			n++
		}
	}
	return n
}

func (f *approvalFacts) add(g *group, a *Approval, p *plan.Plan) {
	f.live = slices.Insert(f.live, 0, &liveApproval{Approval: *a})
	var selected []byte
	if p.Batch != nil {
		selected = p.Batch.Selected
	}
	const columns = "id store_id status tool caller requested_at expires_at tool_hash selected " + coverColumns
	values := []any{a.ID, g.tx.Store, string(a.Status), a.Tool, a.Caller, a.RequestedAt, a.ExpiresAt, toolHash(p.Tool), string(selected)}
	values = append(values, a.coverValues()...)
	g.afterRows = append(g.afterRows, func() { g.tx.Insert("mcp_approvals", columns, values) })
}

// coverColumns say what an approval covers.
const coverColumns = "form details binding effect_hash records_hash effects effect_hashes"

func (a *Approval) coverValues() []any {
	details := string(jsonvalue.MustEncode(a.Details))
	return []any{int64(approvalForm), details, a.binding, a.effectHash, a.recordsHash, encodeEffects(a.Effects), a.effectHashes}
}

func (r *reserving) newApproval(id int64, d policy.Decision) *Approval {
	lasts := min(r.Plan.Tool.ApprovalLasts, r.Plan.Target().ApprovalLasts)
	a := &Approval{
		ID: id, Status: Waiting, Tool: r.Row.Tool, Caller: r.Caller.ID,
		RequestedAt: r.Row.CalledAt, ExpiresAt: time.Now().Add(lasts).UTC(),
		Details: r.Details(), Effects: r.shownEffects(d),
		binding: r.hashes.binding, effectHash: r.hashes.plan, recordsHash: r.Claim.Records.Hash(),
	}
	if a.Effects != nil {
		a.effectHashes = strings.Join(r.hashes.effects.list(), " ")
	}
	a.Arguments, a.Profile, a.Grounds, a.Told = r.Row.Arguments, r.Row.Profile, d.Grounds, d.Reasons()
	return a
}

// setStatus is queued after the group's rows, since the approval may be one of them.
func (a *Approval) setStatus(g *group, status Status) {
	a.Status = status
	g.afterRows = append(g.afterRows, func() {
		g.tx.Do("UPDATE mcp_approvals SET status = ? WHERE id = ?", string(status), a.ID)
	})
}

// forPolicy is nil if a is.
func (a *Approval) forPolicy() *policy.Approval {
	if a == nil {
		return nil
	}
	shown := policy.NewApproval(a.Grounds)
	shown.ID, shown.Approved = a.ID, a.Status != Waiting
	shown.RecordsHash, shown.EachHash, shown.Lookups = a.recordsHash, a.leftOut.RecordsHash, a.Lookups
	return shown
}
