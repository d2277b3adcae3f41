package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A BadRow refuses its batch.
type BadRow struct {
	Number int
	// Name is what the agent knows the row's record by, or "".
	Name    string
	Refusal *Refusal
}

// addRows judges each row of a batch as the call that it stands for. Their charges add up.
func (claim *Claim) addRows(p *plan.Plan) *Refusal {
	effects := map[*plan.Plan][]*plan.Effect{}
	for _, e := range p.Effects {
		effects[e.Call()] = append(effects[e.Call()], e)
	}
	var bad []BadRow
	for _, row := range p.Batch.Rows {
		own := effects[row]
		// A row of a stored plan that has been made is not judged again.
		if own == nil && len(row.Effects) > 0 {
			continue
		}
		refusal := checkGuards(row)
		if refusal == nil {
			refusal = claim.addCall(row, own)
		}
		if refusal == nil {
			continue
		}
		name := row.Row.Label
		if own != nil {
			name = cmp.Or(own[0].Name, name)
		}
		bad = append(bad, BadRow{row.Row.Number, name, refusal})
	}
	return RefuseRows(bad, len(p.Batch.Rows))
}

// RefuseRows refuses a batch of total rows. It returns nil if none is bad.
func RefuseRows(bad []BadRow, total int) *Refusal {
	if len(bad) == 0 {
		return nil
	}
	slices.SortStableFunc(bad, func(a, b BadRow) int { return cmp.Compare(a.Number, b.Number) })
	bad = slices.CompactFunc(bad, func(a, b BadRow) bool { return a.Number == b.Number })
	return &Refusal{Reason: BadRows, Rows: bad, Message: fmt.Sprintf("%d of %d rows are bad", len(bad), total)}
}

// RecheckRow judges a row by its lookups as they are now, which earlier rows may have changed.
// It refuses the row if its tool now asks for more than was let through.
func RecheckRow(planned, fresh *plan.Plan) *Refusal {
	var was, is Claim
	if refusal := cmp.Or(checkGuards(fresh), was.addTool(planned), is.addTool(fresh)); refusal != nil {
		return refusal
	}
	for _, h := range is.Holds {
		if !was.held[h] {
			return Refusef(ChangedSince, "it now needs approval: %s", h)
		}
	}
	for _, c := range is.Charges {
		if at, found := was.budgeted[c.Counter]; !found || c.Amount > was.Charges[at.charge].Amount {
			return Refusef(ChangedSince, "it now takes more from %s than was judged", c.Subject)
		}
	}
	return nil
}

// DescribeRows names every bad row, and gives the first few causes. cause words one refusal.
func (r *Refusal) DescribeRows(cause func(*Refusal) string) string {
	const mostCauses = 20
	var causes []*Refusal
	var rest []BadRow
	byCause := map[string][]BadRow{}
	for _, row := range r.Rows {
		text := row.Refusal.Cause()
		if byCause[text] == nil && len(causes) == mostCauses {
			rest = append(rest, row)
			continue
		}
		if byCause[text] == nil {
			causes = append(causes, row.Refusal)
		}
		byCause[text] = append(byCause[text], row)
	}
	lines := []string{r.Message}
	for _, refusal := range causes {
		lines = append(lines, nameRows(byCause[refusal.Cause()])+": "+strings.TrimRight(cause(refusal), ".?"))
	}
	if rest != nil {
		lines = append(lines, nameRows(rest)+": other faults")
	}
	return strings.Join(lines, ". ")
}

func nameRows(rows []BadRow) string {
	numbered := make([]sentence.Numbered, len(rows))
	for i, row := range rows {
		numbered[i] = sentence.Numbered{Number: row.Number, Name: row.Name}
	}
	if len(rows) == 1 {
		return "Row " + sentence.Numbers(numbered)
	}
	return "Rows " + sentence.Numbers(numbered)
}
