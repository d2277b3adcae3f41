package sandbox

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	defaultLimit = 50
	maxLimit     = 200
)

type listMeta struct {
	Total      int64 `json:"total"`
	Limit      int64 `json:"limit"`
	Offset     int64 `json:"offset"`
	Page       int64 `json:"page"`
	TotalPages int64 `json:"total_pages"`
}

// listing describes a paged list in SQL. Only args may come from the request.
type listing struct {
	doc      string            // the expression that gives a row's JSON
	from     string            // table, join or subquery
	sorts    map[string]string // expression by sort key; nil if the route takes no such sort
	tiebreak string            // a unique column, so that pages never overlap
	order    string            // used when the request names no sort
	where    []string
	args     []any
	// gapless says that the ids count from 1, so that a page far down is found without a walk.
	gapless bool
}

// filter adds a condition in which every ? stands for arg.
func (l *listing) filter(condition string, arg any) {
	l.where = append(l.where, "("+condition+")")
	for range strings.Count(condition, "?") {
		l.args = append(l.args, arg)
	}
}

// filterText is filter for a query parameter, which does nothing when blank.
func (l *listing) filterText(condition, text string) {
	if text = strings.TrimSpace(text); text != "" {
		l.filter(condition, text)
	}
}

// filterFlag is filter for a query parameter that is true or false.
func (l *listing) filterFlag(condition, text string) {
	if text != "" {
		l.filter(condition, text == "1" || strings.EqualFold(text, "true"))
	}
}

// filterChoice holds a field of doc to the query parameter of the same name,
// which must be one of those allowed.
func (c *call) filterChoice(l *listing, name string, allowed ...string) {
	if value := c.query.Get(name); value != "" {
		c.fail(oneOf(name, value, allowed...))
		l.filter("doc ->> '"+name+"' = ?", value)
	}
}

// filterFields holds fields of doc to the query parameters of the same names.
func (c *call) filterFields(l *listing, names ...string) {
	for _, name := range names {
		l.filterText("doc ->> '"+name+"' = ?", c.query.Get(name))
	}
}

// filterNumber is filter for a query parameter that is an integer of at least least.
func (c *call) filterNumber(l *listing, name, condition string, least int64) {
	if n := c.intParam(name, -1, least); n >= least {
		l.filter(condition, n)
	}
}

// has is the condition of a search. As in the engine, % and _ in the text are wildcards.
func has(column string) string { return column + " LIKE '%' || ? || '%'" }

// filterWords keeps the rows that have q in one of these fields of doc, in any case.
func (l *listing) filterWords(q string, fields ...string) {
	conditions := make([]string, len(fields))
	for i, field := range fields {
		conditions[i] = has("doc ->> '" + field + "'")
	}
	l.filterText(strings.Join(conditions, " OR "), q)
}

// filterPeriod holds a time column to the request's from and to.
func (c *call) filterPeriod(l *listing, column string) {
	for _, bound := range []struct{ param, test string }{{"from", " >= ?"}, {"to", " < ?"}} {
		if at := c.timeParam(bound.param, time.Time{}, time.UTC); !at.IsZero() {
			l.filter(column+bound.test, at.UnixMicro())
		}
	}
}

// page returns the rows the request asks for. They are nil when there are none,
// which encodes as the null that most of the engine's empty lists are.
func page[T any](c *call, l *listing) ([]T, *listMeta) {
	meta, order := c.paging(), c.sorting(l)
	from := " FROM " + l.from
	if len(l.where) > 0 {
		from += " WHERE " + strings.Join(l.where, " AND ")
	}
	total, window := "count(*)", " ORDER BY "+order+" LIMIT ? OFFSET ?"
	if l.gapless && l.where == nil && c.query.Get("sort") == "id" && c.query.Get("order") == "asc" {
		total, window = "coalesce(max(id), 0)", " WHERE id > ?2 ORDER BY id LIMIT ?1"
	}
	meta.Total = c.count("SELECT "+total+from, l.args...)
	meta.TotalPages = (meta.Total + meta.Limit - 1) / meta.Limit
	rows := documents[T](c.tx, "SELECT "+l.doc+from+window, slices.Concat(l.args, []any{meta.Limit, meta.Offset})...)
	return rows, meta
}

func list[T any](rows []T, meta *listMeta) reply {
	return reply{status: http.StatusOK, Data: rows, Meta: meta}
}

// storedPage answers with a page of rows as they are stored, or with [].
func storedPage(c *call, l *listing) (reply, error) {
	rows, meta := page[json.RawMessage](c, l)
	return list(orEmpty(rows), meta), nil
}

// wholeList answers a route that takes no paging.
func wholeList[T any](rows []T) reply {
	n := int64(len(rows))
	return list(orEmpty(rows), &listMeta{Total: n, Limit: n, Page: 1, TotalPages: min(n, 1)})
}

func (c *call) paging() *listMeta {
	limit := c.intParam("limit", defaultLimit, 1)
	if limit > maxLimit {
		c.fail(invalid("limit must be between 1 and %d, not %d", maxLimit, limit))
	}
	offset, number := c.intParam("offset", 0, 0), c.intParam("page", 0, 1)
	if max(number, offset) > math.MaxInt64/maxLimit {
		c.fail(invalid("page or offset is out of range"))
	}
	if number > 0 {
		offset = (number - 1) * limit
	}
	return &listMeta{Limit: limit, Offset: offset, Page: offset/limit + 1}
}

func (c *call) sorting(l *listing) string {
	key, direction := c.query.Get("sort"), c.query.Get("order")
	expression, known := l.sorts[key]
	switch {
	case l.sorts == nil, key == "" && direction == "":
	case key == "":
		c.fail(invalid("order needs sort"))
	case !known:
		c.fail(invalid("cannot sort by %q; use one of %s", key, strings.Join(slices.Sorted(maps.Keys(l.sorts)), ", ")))
	case direction != "" && direction != "asc" && direction != "desc":
		c.fail(invalid("order must be asc or desc, not %q", direction))
	default:
		return expression + " " + direction + ", " + l.tiebreak + " " + direction
	}
	return l.order
}
