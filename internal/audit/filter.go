package audit

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// Paging follows the admin API.
const (
	defaultLimit = 50
	maxLimit     = 200
	maxOffset    = 1 << 40
)

// A Filter selects rows. The zero value is the first page of writes.
type Filter struct {
	Kind         Kind
	Tool, Caller string
	Outcome      Outcome
	// From is inclusive and To exclusive.
	From, To      time.Time
	Limit, Offset int

	// lead is the one column whose index is used; "" leaves that to the database.
	lead string
}

// ParseFilter reads a filter from the audit route's query, or from flags of the same names.
func ParseFilter(query url.Values) (f Filter, err error) {
	f = Filter{
		Kind: cmp.Or(Kind(query.Get("kind")), KindWrite), Outcome: Outcome(query.Get("outcome")),
		Tool: storable(query.Get("tool"), 200), Caller: storable(query.Get("caller"), 200),
	}
	if !slices.Contains([]Kind{KindWrite, KindRead, KindAll}, f.Kind) {
		return f, fmt.Errorf("kind must be write, read or all, not %q", f.Kind)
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
	if f.Kind == KindAll {
		return []Kind{KindWrite, KindRead}
	}
	return []Kind{cmp.Or(f.Kind, KindWrite)}
}

// where returns the condition for one kind, since every index starts with it.
func (f Filter) where(store string, kind Kind) (string, []any) {
	// The literal lets the planner use the partial indexes.
	clause, args := "store_id = ? AND kind = 'write'", []any{store}
	if kind == KindRead {
		clause = "store_id = ? AND kind = 'read'"
	}
	add := func(given bool, condition string, arg any) {
		if given {
			clause, args = clause+" AND "+condition, append(args, arg)
		}
	}
	for _, m := range f.matches() {
		column := m.column
		if f.lead != "" && f.lead != column {
			column += " || ''"
		}
		add(true, column+" = ?", m.value)
	}
	add(!f.From.IsZero(), "called_at >= ?", f.From)
	add(!f.To.IsZero(), "called_at < ?", f.To)
	return clause, args
}

type match struct{ column, value string }

func (f Filter) matches() []match {
	all := []match{{"tool", f.Tool}, {"outcome", string(f.Outcome)}, {"caller", f.Caller}}
	return slices.DeleteFunc(all, func(m match) bool { return m.value == "" })
}

// planned chooses the index of the filter that matches fewest rows. SQLite has
// no statistics here, and would walk a million rows of one caller to find a rare tool.
func (f Filter) planned(t *tx) (Filter, error) {
	matches, fewest := f.matches(), countAhead+1
	if len(matches) < 2 {
		return f, nil
	}
	for _, m := range matches {
		alone := Filter{Kind: f.Kind, From: f.From, To: f.To}
		switch m.column {
		case "tool":
			alone.Tool = f.Tool
		case "outcome":
			alone.Outcome = f.Outcome
		default:
			alone.Caller = f.Caller
		}
		n, _, err := countRows(t, alone)
		if err != nil {
			return f, err
		}
		if n < fewest {
			f.lead, fewest = m.column, n
		}
	}
	return f, nil
}
