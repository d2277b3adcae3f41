package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A Category is what a row amounts to for a person.
type Category string

// The categories. Dry runs and replays are in none, and reads are listed only by themselves.
const (
	Changed  Category = "changed"
	Held     Category = "held"
	Refused  Category = "refused"
	ToSettle Category = "unknown"
	ByPeople Category = "people"
	Reads    Category = "reads"
)

// Categories lists them all.
var Categories = []Category{Changed, Held, Refused, ToSettle, ByPeople, Reads}

const (
	isPlanCall = "a.subject IN ('" + audit.PlanSubject + "', '" + audit.UndoSubject + "')"
	toSettle   = "a.outcome = 'unknown' AND NOT " + isPlanCall
	categoryOf = `CASE WHEN a.kind = 'read' THEN 'reads' WHEN ` + toSettle + ` THEN 'unknown' WHEN a.tool LIKE '%.%' THEN 'people'
		WHEN a.outcome = 'held' THEN 'held' WHEN a.outcome = 'error' THEN 'refused' ELSE 'changed' END`
)

// An ActivityFilter selects rows. A plan is one row, unless Parent, Search or ToSettle asks for its effects.
type ActivityFilter struct {
	Caller string
	// Category may be "", for all but Reads.
	Category Category
	Parent   int64
	Search   Search
	From     time.Time
	// UpTo leaves out later writes, so that pages do not shift. 0 is the newest.
	UpTo          int64
	Limit, Offset int
	// Bars are the starts of the spans to count in, oldest first.
	Bars []time.Time
}

// An Activity is a page of entries, newest first, and the counts of all that the filter selects.
type Activity struct {
	Entries []Entry
	More    bool
	UpTo    int64
	Bars    []map[Category]int
}

// source returns what follows FROM.
func (f ActivityFilter) source(tx *db.Tx) (string, []any) {
	index, clause, args := "mcp_audit_time_idx", "a.store_id = ? AND a.kind = 'read'", []any{tx.Store}
	add := func(condition string, values ...any) {
		clause, args = clause+" AND "+condition, append(args, values...)
	}
	if f.Category != Reads {
		clause = "a.store_id = ? AND a.kind = 'write'"
		add("a.outcome NOT IN ('dry_run', 'replayed') AND a.id <= ?", f.UpTo)
	}
	if f.Caller != "" {
		index = "mcp_audit_caller_idx"
		add("a.caller = ?", db.Text(f.Caller, 200))
	}
	if outcome := map[Category]string{Held: "held", Refused: "error", ToSettle: "unknown"}[f.Category]; outcome != "" {
		index = "mcp_audit_outcome_idx"
		add("a.outcome = ?", outcome)
	}
	if f.Category != "" {
		add(categoryOf+" = ?", string(f.Category))
	}
	switch {
	case f.Parent > 0:
		index = "mcp_audit_parent_idx"
		add("a.parent_id > 0 AND a.parent_id = ?", f.Parent)
	case f.Search.Text != "":
		matches, terms := f.Search.condition()
		add(matches+" AND NOT "+isPlanCall, terms...)
	case f.Category != ToSettle:
		add("a.parent_id = 0")
	}
	return "mcp_audit a" + tx.Hint(index) + " WHERE " + clause, args
}

// Activity reads the page and the bars in one transaction, so that they agree.
func (a *Admin) Activity(ctx context.Context, f ActivityFilter) (page Activity, err error) {
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		if f.UpTo == 0 {
			if f.UpTo, err = tx.Number(selectHead(tx), tx.Store); err != nil {
				return err
			}
		}
		page = Activity{UpTo: f.UpTo}
		source, args := f.source(tx)
		const order = " ORDER BY a.called_at DESC, a.id DESC"
		page.Entries, err = db.All(tx, scanEntry, selectEntries+"a.id IN (SELECT a.id FROM "+source+" AND a.called_at >= ?"+order+" LIMIT ? OFFSET ?)"+order,
			slices.Concat(args, []any{cmp.Or(f.From, time.Unix(0, 0)), f.Limit + 1, f.Offset})...)
		if err != nil {
			return err
		}
		if page.More = len(page.Entries) > f.Limit; page.More {
			page.Entries = page.Entries[:f.Limit]
		}
		if page.Bars, err = countBars(tx, f); err != nil {
			return err
		}
		return addRelated(tx, page.Entries)
	})
	return page, err
}

func countBars(tx *db.Tx, f ActivityFilter) (bars []map[Category]int, err error) {
	source, args := f.source(tx)
	for i, start := range f.Bars {
		span, bounds := " AND a.called_at >= ?", []any{start}
		if i+1 < len(f.Bars) {
			span, bounds = span+" AND a.called_at < ?", append(bounds, f.Bars[i+1])
		}
		counts := map[Category]int{}
		err := tx.Each(func(rows db.Row) error {
			var category Category
			var n int
			err := rows.Scan(&category, &n)
			counts[category] = n
			return err
		}, "SELECT "+categoryOf+", count(*) FROM "+source+span+" GROUP BY 1", slices.Concat(args, bounds)...)
		if err != nil {
			return nil, err
		}
		bars = append(bars, counts)
	}
	return bars, nil
}
