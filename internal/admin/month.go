package admin

import (
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A Month has the sums of some days.
type Month struct {
	Sums  []DaySum
	Holds []HoldCount
	// UpTo is the newest write's row.
	UpTo int64
}

// A DaySum is what one caller came to on one day. Its Measure is "" for the changes that were made.
type DaySum struct {
	Day     int
	Caller  string
	Measure measure.Name
	Amount  int64
}

// A HoldCount says how many calls one limit held that then had one verdict. Limit is "" for those that passed no limit.
type HoldCount struct {
	Profile, Limit string
	Measure        measure.Name
	Verdict        Verdict
	Calls          int
}

// Month sums up the days that begin at these times, in the given measures and in changes.
// Approvals are kept for 30 days after they expire, so the holds of that many days are complete.
func (a *Admin) Month(ctx context.Context, days []time.Time, measures []string) (m Month, err error) {
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		m = Month{}
		for day := range days {
			m.fetchDay(tx, days, day, measures)
		}
		m.fetchHolds(tx, days[0])
		m.UpTo, err = tx.Number(selectHead(tx), tx.Store)
		return err
	})
	return m, err
}

// fetchDay reads the single uses, since a compacted sum can span two days.
func (m *Month) fetchDay(tx *db.Tx, days []time.Time, day int, measures []string) {
	into := db.Into(&m.Sums, func(row db.Row) (DaySum, error) {
		sum := DaySum{Day: day}
		err := row.Scan(&sum.Caller, &sum.Measure, &sum.Amount)
		return sum, err
	})
	span, bounds := during(days, day)
	writes, args := " WHERE a.store_id = ? AND a.kind = 'write'"+span, slices.Concat([]any{tx.Store}, bounds)
	tx.Fetch(into, "SELECT a.caller, '', count(*) FROM mcp_audit a"+tx.Hint("mcp_audit_outcome_idx")+writes+
		" AND a.outcome = 'ok' AND NOT "+isPlanCall+" AND NOT "+isAct+" GROUP BY a.caller", args...)
	tx.Fetch(into, "SELECT u.caller, u.measure, sum(u.amount) FROM mcp_audit a"+tx.Hint("mcp_audit_time_idx")+" CROSS JOIN mcp_usage u"+writes+
		" AND u.audit_id = a.id AND u.seq = 0 AND u.measure IN {set} AND u.amount > 0 GROUP BY u.caller, u.measure", append(slices.Clip(args), measures)...)
}

// fetchHolds counts a call once for each limit that it passed, however many of its records did, and however often it was asked for.
func (m *Month) fetchHolds(tx *db.Tx, from time.Time) {
	figure := func(name string) string { return "CAST(c.value ->> '" + name + "' AS bigint)" }
	isOver := figure("amount") + " > 0 AND " + figure("used") + " + " + figure("amount") + " > " + figure("max")
	scan := func(row db.Row) (h HoldCount, err error) {
		err = row.Scan(&h.Profile, &h.Limit, &h.Measure, &h.Verdict, &h.Calls)
		return h, err
	}
	tx.Fetch(db.Into(&m.Holds, scan), "SELECT a.profile, coalesce(c.value ->> 'limit', ''), coalesce(c.value ->> 'measure', ''), "+verdictOf+
		", count(DISTINCT a.id) FROM mcp_approvals JOIN mcp_audit a ON a.id = mcp_approvals.id LEFT JOIN "+tx.Items("details", "limits")+" AS c ON "+isOver+
		" WHERE mcp_approvals.store_id = ? AND requested_at >= ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2", time.Now(), time.Now(), tx.Store, from)
}
