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
func (c *call) filterChoice(l *listing, name string, allowed ...string) error {
	value := c.query.Get(name)
	if value == "" {
		return nil
	}
	l.filter("doc ->> '"+name+"' = ?", value)
	return oneOf(name, value, allowed...)
}

// filterNumber is filter for a query parameter that is an integer of at least least.
func (c *call) filterNumber(l *listing, name, condition string, least int64) error {
	n, err := c.intParam(name, -1, least)
	if err == nil && n >= least {
		l.filter(condition, n)
	}
	return err
}

// filterWords keeps the rows that have q in one of these fields of doc, in any case.
func (l *listing) filterWords(q string, fields ...string) {
	conditions := make([]string, len(fields))
	for i, field := range fields {
		conditions[i] = "instr(lower(doc ->> '" + field + "'), lower(?))"
	}
	l.filterText(strings.Join(conditions, " OR "), q)
}

// filterPeriod holds a time column to the request's from and to.
func (c *call) filterPeriod(l *listing, column string) error {
	for _, bound := range []struct{ param, test string }{{"from", " >= ?"}, {"to", " < ?"}} {
		at, err := c.timeParam(bound.param, time.Time{}, time.UTC)
		if err != nil {
			return err
		}
		if !at.IsZero() {
			l.filter(column+bound.test, at.UnixMicro())
		}
	}
	return nil
}

// page returns the rows the request asks for. They are nil when there are none,
// which encodes as the null that most of the engine's empty lists are.
func page[T any](c *call, l *listing) ([]T, *listMeta, error) {
	meta, err := c.paging()
	if err != nil {
		return nil, nil, err
	}
	order, err := c.sorting(l)
	if err != nil {
		return nil, nil, err
	}
	from := " FROM " + l.from
	if len(l.where) > 0 {
		from += " WHERE " + strings.Join(l.where, " AND ")
	}
	if meta.Total, err = c.count("SELECT count(*)"+from, l.args...); err != nil {
		return nil, nil, err
	}
	meta.TotalPages = (meta.Total + meta.Limit - 1) / meta.Limit
	rows, err := documents[T](c.tx, "SELECT "+l.doc+from+" ORDER BY "+order+" LIMIT ? OFFSET ?",
		slices.Concat(l.args, []any{meta.Limit, meta.Offset})...)
	return rows, meta, err
}

func list[T any](rows []T, meta *listMeta) reply {
	return reply{status: http.StatusOK, Data: rows, Meta: meta}
}

// storedPage answers with a page of rows as they are stored, or with [].
func storedPage(c *call, l *listing) (reply, error) {
	rows, meta, err := page[json.RawMessage](c, l)
	return list(orEmpty(rows), meta), err
}

// wholeList answers a route that takes no paging.
func wholeList[T any](rows []T) reply {
	n := int64(len(rows))
	return list(orEmpty(rows), &listMeta{Total: n, Limit: n, Page: 1, TotalPages: min(n, 1)})
}

func (c *call) paging() (*listMeta, error) {
	limit, err := c.intParam("limit", defaultLimit, 1)
	if err != nil {
		return nil, err
	}
	if limit > maxLimit {
		return nil, invalid("limit must be between 1 and %d, not %d", maxLimit, limit)
	}
	offset, err := c.intParam("offset", 0, 0)
	if err != nil {
		return nil, err
	}
	number, err := c.intParam("page", 0, 1)
	if err != nil {
		return nil, err
	}
	if max(number, offset) > math.MaxInt64/maxLimit {
		return nil, invalid("page or offset is out of range")
	}
	if number > 0 {
		offset = (number - 1) * limit
	}
	return &listMeta{Limit: limit, Offset: offset, Page: offset/limit + 1}, nil
}

func (c *call) sorting(l *listing) (string, error) {
	key, direction := c.query.Get("sort"), c.query.Get("order")
	expression, known := l.sorts[key]
	switch {
	case l.sorts == nil, key == "" && direction == "":
		return l.order, nil
	case key == "":
		return "", invalid("order needs sort")
	case !known:
		return "", invalid("cannot sort by %q; use one of %s", key, strings.Join(slices.Sorted(maps.Keys(l.sorts)), ", "))
	case direction != "" && direction != "asc" && direction != "desc":
		return "", invalid("order must be asc or desc, not %q", direction)
	}
	return expression + " " + direction + ", " + l.tiebreak + " " + direction, nil
}
