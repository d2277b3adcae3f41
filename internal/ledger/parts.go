package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A leftOut is a person's no to some parts of a plan that they approved. It is a stored format.
type leftOut struct {
	Parts []plan.Part `json:"parts"`
	// Effects are the hashes of those parts' effects, which are denied whichever tool asks for them.
	Effects []string `json:"effects"`
	// Aims are the hashes of their services and records. Another change of that kind needs a person.
	Aims []string `json:"aims,omitempty"`
	// RecordsHash stands for the records of the other parts.
	RecordsHash string `json:"records_hash"`
}

func decodeLeftOut(text []byte) (left leftOut, err error) {
	if len(text) > 0 {
		err = json.Unmarshal(text, &left)
	}
	return left, err
}

func (left leftOut) summary() string {
	const mostNamed = 20
	var rows []sentence.Numbered
	for _, part := range left.Parts[:min(len(left.Parts), mostNamed)] {
		rows = append(rows, sentence.Numbered{Number: part.Number, Name: part.Name})
	}
	switch more := len(left.Parts) - len(rows); {
	case rows == nil:
		return ""
	case len(rows) == 1:
		return "row " + sentence.Numbers(rows)
	case more > 0:
		return fmt.Sprintf("rows %s, and %d more", sentence.Numbers(rows), more)
	}
	return "rows " + sentence.Numbers(rows)
}

// LeftOutSummary names the first parts that the approver said no to, and counts the rest. It is "" if there are none.
func (a *Approval) LeftOutSummary() string {
	if a.Status == Denied {
		return ""
	}
	return a.leftOut.summary()
}

// RowsLeftOut has the numbers of the parts that a yes does not cover. A denial leaves none out, since it covers all.
func (a *Approval) RowsLeftOut() map[int]bool {
	var rows set[int]
	if a.Status != Denied {
		rows.add(a.LeftOut...)
	}
	return rows
}

// CausesOf returns the rising numbers of the parts that need a person by themselves, and how many parts there are in all.
func CausesOf(effects []ShownEffect) (causes []int, total int) {
	var all, held set[int]
	for _, e := range effects {
		if e.Part == nil {
			continue
		}
		all.add(e.Part.Number)
		if e.IsCause {
			held.add(e.Part.Number)
		}
	}
	return slices.Sorted(maps.Keys(held)), len(all)
}

// FindLeftOutSummary returns the LeftOutSummary of an approval, without reading its plan.
func FindLeftOutSummary(tx *db.Tx, id int64) (string, error) {
	text, err := db.First(tx, db.ScanOne[[]byte], "SELECT left_out FROM mcp_approvals WHERE store_id = ? AND id = ?", tx.Store, id)
	if text == nil {
		return "", err
	}
	left, err := decodeLeftOut(*text)
	return left.summary(), err
}

func (a *Approval) setLeftOut(left leftOut) {
	a.leftOut, a.LeftOut = left, nil
	for _, part := range left.Parts {
		a.LeftOut = append(a.LeftOut, part.Number)
	}
}

// LeaveOut stores a no to the parts with these numbers, in place of any earlier one. a must have its Effects.
func (a *Approval) LeaveOut(tx *db.Tx, numbers []int) error {
	left, err := a.partition(numbers)
	if err != nil {
		return err
	}
	a.setLeftOut(left)
	var text []byte
	if len(numbers) > 0 {
		text = jsonvalue.MustEncode(left)
	}
	tx.Update("mcp_approvals", "id left_out", []any{a.ID, string(text)})
	return nil
}

func (a *Approval) partition(numbers []int) (left leftOut, err error) {
	if len(numbers) == 0 {
		return left, nil
	}
	if len(a.Effects) == 0 || a.Effects[0].Part == nil {
		return left, httpjson.Refuse(http.StatusConflict, "the changes of approval %d belong together, so approve or deny them all", a.ID)
	}
	var wanted, found set[int]
	var kept []string
	wanted.add(numbers...)
	for _, e := range a.Effects {
		if !wanted[e.Part.Number] {
			kept = append(kept, e.RecordHash)
			continue
		}
		if e.Record != "" {
			left.Aims = append(left.Aims, aimOf(e.Service, e.Record))
		}
		if left.Effects = append(left.Effects, e.Hash); !found[e.Part.Number] {
			found.add(e.Part.Number)
			left.Parts = append(left.Parts, *e.Part)
		}
	}
	if at := slices.IndexFunc(numbers, func(n int) bool { return !found[n] }); at >= 0 {
		return left, httpjson.Refuse(http.StatusBadRequest, "approval %d has no row %d, so nothing was approved", a.ID, numbers[at])
	}
	if kept == nil {
		return left, httpjson.Refuse(http.StatusBadRequest, "that leaves out every row of approval %d; deny it instead", a.ID)
	}
	slices.SortFunc(left.Parts, func(a, b plan.Part) int { return a.Number - b.Number })
	left.RecordsHash = policy.HashOfEach(kept)
	return left, nil
}

func aimOf(service, record string) string { return jsonvalue.Hash(service, record) }

// nearLeftOut returns the approval that left out a change like one of the call's, such as a refund of a cent more, or 0.
func (f *approvalFacts) nearLeftOut(r *reserving, own *Approval) int64 {
	for _, a := range f.live {
		// Its own approver has seen the rest, and that of a stored plan was judged when it began.
		if a.leftOut.Aims == nil || a.Caller != r.Caller.ID || (own != nil && own.ID == a.ID) || r.Resumes != nil {
			continue
		}
		var aims set[string]
		aims.add(a.leftOut.Aims...)
		if slices.ContainsFunc(r.Plan.Effects, func(e *plan.Effect) bool { return e.Undo == nil && aims[aimOf(e.Service.Name, e.Record)] }) {
			return a.ID
		}
	}
	return 0
}

// A Precedent is what the approvals of a call say about how it is planned again.
type Precedent struct {
	// Selected has the rows that its select gave when it was held, if that approval is open.
	Selected []byte
	// Without has, by key, the parts that a person left out.
	Without map[string]plan.Part
}

// PrecedentOf returns that of the call of this row.
func (l *Ledger) PrecedentOf(ctx context.Context, call audit.Row) (p Precedent, err error) {
	p.Without = map[string]plan.Part{}
	var selectedBy int64
	visit := func(row db.Row) error {
		var id int64
		var first audit.Row
		var hasSelected bool
		var text []byte
		if err := row.Scan(&id, &first.CallHash, &hasSelected, &text); err != nil || !SameCall(first, call.CallHash) {
			return err
		}
		if hasSelected {
			selectedBy = max(selectedBy, id)
		}
		left, err := decodeLeftOut(text)
		for _, part := range left.Parts {
			p.Without[part.Key] = part
		}
		return err
	}
	const isPinned = "(p.selected <> '' AND p.status IN ('waiting', 'approved'))"
	err = l.db.LookUp(ctx, func(tx *db.Tx) error {
		err := tx.Each(visit, "SELECT p.id, a.call_hash, "+isPinned+`, p.left_out FROM mcp_approvals p JOIN mcp_audit a ON a.id = p.id
			WHERE p.store_id = ? AND p.caller = ? AND p.expires_at > ? AND (p.left_out <> '' OR `+isPinned+")", tx.Store, call.Caller, time.Now())
		if err != nil || selectedBy == 0 {
			return err
		}
		selected, err := db.First(tx, db.ScanOne[[]byte], "SELECT selected FROM mcp_approvals WHERE id = ?", selectedBy)
		if selected != nil {
			p.Selected = *selected
		}
		return err
	})
	return p, err
}
