package audit

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Paging follows the admin API.
const (
	defaultLimit = 50
	maxLimit     = 200
	maxOffset    = 1 << 40
)

// A Filter selects rows. The zero value is the first page of writes.
type Filter struct {
	// Reads selects the calls that only read too, and NoWrites leaves the others out.
	Reads, NoWrites bool
	Tool, Caller    string
	Outcome         Outcome
	// Parent selects the effects of one plan's call. CallsOnly leaves all such rows out.
	Parent    int64
	CallsOnly bool
	// From is inclusive and To exclusive.
	From, To      time.Time
	Limit, Offset int

	// byOutcome prefers the outcome's index to that of the tool and caller.
	byOutcome bool
}

// ParseFilter reads a filter from the audit route's query, or from flags of the same names.
func ParseFilter(query url.Values) (f Filter, err error) {
	f = Filter{
		Outcome: query.Get("outcome"),
		Tool:    db.Text(query.Get("tool"), 200), Caller: db.Text(query.Get("caller"), 200),
	}
	switch kind := query.Get("kind"); kind {
	case "", "write":
	case "read", "all":
		f.Reads, f.NoWrites = true, kind == "read"
	default:
		return f, fmt.Errorf("kind must be write, read or all, not %q", kind)
	}
	if f.Outcome != "" && !slices.Contains(Outcomes, f.Outcome) {
		return f, fmt.Errorf("outcome must be one of %v, not %q", Outcomes, f.Outcome)
	}
	if f.From, err = parseTime(query, "from"); err != nil {
		return f, err
	}
	if f.To, err = parseTime(query, "to"); err != nil {
		return f, err
	}
	parent, err := parseInt(query, "parent", -1, 0, math.MaxInt)
	if err != nil {
		return f, err
	}
	f.Parent, f.CallsOnly = int64(max(0, parent)), parent == 0
	if f.Limit, err = parseInt(query, "limit", defaultLimit, 1, maxLimit); err != nil {
		return f, err
	}
	if f.Offset, err = parseInt(query, "offset", 0, 0, maxOffset); err != nil {
		return f, err
	}
	page, err := parseInt(query, "page", 0, 1, maxOffset)
	if page > 0 {
		f.Offset = (page - 1) * f.Limit
	}
	return f, err
}

func parseInt(query url.Values, name string, fallback, least, most int) (int, error) {
	if query.Get(name) == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s must be an integer from %d to %d", name, least, most)
	}
	return n, nil
}

func parseTime(query url.Values, name string) (time.Time, error) {
	text := query.Get(name)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s must be a date like 2026-01-31 (UTC) or an RFC 3339 time, not %q", name, text)
}

func (f Filter) kinds() []Kind {
	switch {
	case f.NoWrites:
		return []Kind{KindRead}
	case f.Reads:
		return []Kind{KindWrite, KindRead}
	}
	return []Kind{KindWrite}
}

// source returns what follows FROM, for one kind, since every index starts with it.
func (f Filter) source(tx *db.Tx, kind Kind) (string, []any) {
	// The literal lets the planner use the partial indexes.
	clause, args := "store_id = ? AND kind = 'write'", []any{tx.Store}
	if kind == KindRead {
		clause = "store_id = ? AND kind = 'read'"
	}
	add := func(given bool, condition string, arg any) {
		if given {
			clause, args = clause+" AND "+condition, append(args, arg)
		}
	}
	add(f.Tool != "", "tool = ?", f.Tool)
	add(f.Caller != "", "caller = ?", f.Caller)
	add(f.Outcome != "", "outcome = ?", f.Outcome)
	add(f.Parent > 0, "parent_id > 0 AND parent_id = ?", f.Parent)
	add(f.CallsOnly, "parent_id = ?", 0)
	add(!f.From.IsZero(), "called_at >= ?", f.From)
	add(!f.To.IsZero(), "called_at < ?", f.To)
	return "mcp_audit" + tx.Hint(f.index()) + " WHERE " + clause, args
}

// index names the shortest walk to the filter's rows, or is "" if any will do.
func (f Filter) index() string {
	switch {
	case f.Parent > 0:
		return "mcp_audit_parent_idx"
	case f.byOutcome || (f.Outcome != "" && f.Tool == "" && f.Caller == ""):
		return "mcp_audit_outcome_idx"
	case f.Tool != "" && f.Caller != "":
		return "mcp_audit_tool_caller_idx"
	case f.Tool != "":
		return "mcp_audit_tool_idx"
	case f.Caller != "":
		return "mcp_audit_caller_idx"
	}
	return ""
}

// planned prefers the outcome's index where the tool and caller match many
// rows. Most rows are ok, so for that outcome it is never the shorter walk.
func (f Filter) planned(tx *db.Tx) (_ Filter, err error) {
	takesHints := tx.Hint(f.index()) != ""
	if takesHints && f.Outcome != "" && f.Outcome != OK && (f.Tool != "" || f.Caller != "") {
		others := f
		others.Outcome, others.Offset = "", 0
		_, f.byOutcome, err = countRows(tx, others)
	}
	return f, err
}
