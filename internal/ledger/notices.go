package ledger

import (
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// tellOfHold takes the summary as the trail has it.
func (g *group) tellOfHold(a *Approval, row audit.Row) {
	held := notice.Approval{ID: a.ID, Tool: a.Tool, Caller: a.Caller}
	g.notices = append(g.notices, notice.OfHold(held, row.Summary, a.Rights, a.ExpiresAt))
}

// tellOfLimits tells of the totals that a write takes to four fifths. A limit
// for each record is left out, since using one up is everyday work.
func (g *group) tellOfLimits(row audit.Row, charges []policy.Charge) {
	const day = 24 * time.Hour
	for _, c := range charges {
		mark, used := c.Max-c.Max/5, c.Used+c.Amount
		if c.IsLevel() || c.Counter.Measure == "" || c.Limit.By == measure.ByRecord || c.Used >= mark || used < mark {
			continue
		}
		whose, caller := "The limit", ""
		switch {
		case c.Counter.ByCaller:
			whose, caller = row.Caller+"'s limit", row.Caller
		case c.Measure.Budget() == "":
			whose = "The profile " + row.Profile + "'s limit"
		}
		g.notices = append(g.notices, notice.Notice{
			Event: notice.NearLimit, Place: "limits", Until: g.now.Add(day),
			// A rolling total can cross the mark again and again, so each figure is told once a day.
			Cause:    jsonvalue.Hash(c.Counter.Scope, c.Subject, caller, c.Max, g.now.Truncate(day).Unix()),
			Headline: fmt.Sprintf("%s on %s is at least four fifths used.", whose, c.Subject),
			Text:     fmt.Sprintf("It stands at %s of %s.", c.Limit.Show(used, c.Currency()), c.Limit.Show(c.Max, c.Currency())),
		})
	}
}
