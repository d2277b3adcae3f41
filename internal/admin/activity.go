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
	Partly   Category = "partial"
	Held     Category = "held"
	Refused  Category = "refused"
	ToSettle Category = "unknown"
	ByPeople Category = "people"
	Reads    Category = "reads"
)

// Categories lists them all.
var Categories = []Category{Changed, Partly, Held, Refused, ToSettle, ByPeople, Reads}

const (
	isPlanCall = "a.subject IN ('" + audit.PlanSubject + "', '" + audit.UndoSubject + "')"
	toSettle   = "a.outcome = 'unknown' AND NOT " + isPlanCall
	categoryOf = `CASE WHEN a.kind = 'read' THEN 'reads' WHEN ` + toSettle + ` THEN 'unknown'
		WHEN a.outcome IN ('partial', 'unknown') THEN 'partial' WHEN a.outcome = 'error' THEN 'refused'
		WHEN ` + isAct + ` THEN 'people' WHEN a.outcome = 'held' THEN 'held' ELSE 'changed' END`
	isAct = "a.tool LIKE '%.%'"
)

// An ActivityFilter selects rows. A plan is one row, unless Parent or Search asks for its effects.
// An effect that failed or is in doubt is always listed, so that every filter and chart counts it alike.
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

	// after is the last entry of the page before, or nil.
	after *Entry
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
	if last := f.after; last != nil {
		add("a.called_at <= ? AND (a.called_at < ? OR a.id < ?)", last.At, last.At, last.ID)
	}
	if outcomes := map[Category]string{Held: "'held'", Refused: "'error'", ToSettle: "'unknown'", Partly: "'partial', 'unknown'"}[f.Category]; outcomes != "" {
		index = "mcp_audit_outcome_idx"
		add("a.outcome IN (" + outcomes + ")")
	}
	if f.Category != "" {
		add(categoryOf+" = ?", string(f.Category))
	}
	switch {
	case f.Parent > 0:
		index = "mcp_audit_parent_idx"
		add("a.parent_id > 0 AND a.parent_id = ?", f.Parent)
	case f.Search.Text != "":
		matches, terms := f.Search.condition(otherMentions)
		add(matches+" AND NOT "+isPlanCall, terms...)
	default:
		add("(a.parent_id = 0 OR a.outcome IN ('error', 'unknown'))")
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

// EachPage visits all that the filter selects, in pages of its Limit. No transaction is open during a visit.
func (a *Admin) EachPage(ctx context.Context, f ActivityFilter, visit func([]Entry) error) error {
	for {
		page, err := a.Activity(ctx, f)
		if err == nil {
			err = visit(page.Entries)
		}
		if err != nil || !page.More {
			return err
		}
		f.UpTo, f.after = page.UpTo, &page.Entries[len(page.Entries)-1]
	}
}

// during is a condition on the row a. It selects the span that begins at one of the starts.
func during(starts []time.Time, i int) (condition string, bounds []any) {
	if i+1 < len(starts) {
		return " AND a.called_at >= ? AND a.called_at < ?", []any{starts[i], starts[i+1]}
	}
	return " AND a.called_at >= ?", []any{starts[i]}
}

func countBars(tx *db.Tx, f ActivityFilter) (bars []map[Category]int, err error) {
	source, args := f.source(tx)
	for i := range f.Bars {
		span, bounds := during(f.Bars, i)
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
