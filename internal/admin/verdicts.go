package admin

import (
	"cmp"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

// A Verdict is what became of a held call.
type Verdict string

// The verdicts. A call has lapsed if it expired, was replaced or came to need no approval.
const (
	StillWaiting Verdict = "waiting"
	WasApproved  Verdict = "approved"
	WasDenied    Verdict = "denied"
	Lapsed       Verdict = "lapsed"
)

// verdictOf is of a row of mcp_approvals. It takes the time twice.
const verdictOf = "CASE WHEN " + ledger.IsWaiting + ` THEN 'waiting' WHEN status = 'denied' THEN 'denied'
	WHEN status <> 'waiting' AND decided_by <> '' THEN 'approved' ELSE 'lapsed' END`

// addVerdicts gives each held call its own. Of an approval that has been pruned, the trail still has the answer.
func addVerdicts(tx *db.Tx, entries []Entry) error {
	var held []int64
	for _, e := range entries {
		if e.Outcome == audit.Held {
			held = append(held, e.ApprovalID)
		}
	}
	if held == nil {
		return nil
	}
	verdicts := map[int64]Verdict{}
	note := func(row db.Row) error {
		var id int64
		var verdict Verdict
		err := row.Scan(&id, &verdict)
		verdicts[id] = verdict
		return err
	}
	err := tx.Each(note, "SELECT id, "+verdictOf+" FROM mcp_approvals WHERE store_id = ? AND id IN {set}", time.Now(), time.Now(), tx.Store, held)
	pruned := slices.DeleteFunc(held, func(id int64) bool { return verdicts[id] != "" })
	if err == nil && len(pruned) > 0 {
		const (
			isAnswer = "tool IN ('approvals.approve', 'approvals.deny', 'approvals.withdraw')"
			approval = "CASE WHEN " + isAnswer + " THEN CAST(arguments ->> 'id' AS bigint) END"
		)
		err = tx.Each(note, "SELECT "+approval+", CASE tool WHEN 'approvals.approve' THEN 'approved' WHEN 'approvals.deny' THEN 'denied' ELSE 'lapsed' END FROM mcp_audit"+
			tx.Hint("mcp_audit_tool_idx")+" WHERE store_id = ? AND kind = 'write' AND "+isAnswer+" AND "+approval+" IN {set} ORDER BY id", tx.Store, pruned)
	}
	for i, e := range entries {
		if e.Outcome == audit.Held {
			entries[i].Verdict = cmp.Or(verdicts[e.ApprovalID], Lapsed)
		}
	}
	return err
}
