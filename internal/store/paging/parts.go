package paging

import (
	"context"
	"errors"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// This file reads lists that may be too long for All.

// ErrTooMany refuses a list of more than MaxRows.
var ErrTooMany error = tooMany(MaxRows)

// Head returns the rows of one request, and the length of the list.
func (l List) Head(ctx context.Context, input map[string]any, limit int) (rows []any, total int, err error) {
	input = maps.Clone(input)
	input["limit"], input["offset"] = limit, 0
	reply, err := l.Call(ctx, input)
	if err != nil {
		return nil, 0, err
	}
	rows, m, err := decode(reply)
	return rows, m.Total, err
}

// Through returns the rows up to the end of the page that input asks for, and how many come after them.
func (l List) Through(ctx context.Context, input map[string]any) (rows []any, left int, err error) {
	limit, offset := Bounds(input)
	enough := min(offset, unbounded) + limit
	s := &scan{List: l, input: input, size: min(enough+1, PageSize), enough: enough, most: unbounded, seen: map[string]bool{}}
	err = s.run(ctx, 0)
	return s.rows, s.left, err
}

// Where returns the rows that keep accepts, from a list of any length. It refuses more than MaxRows of them.
func (l List) Where(ctx context.Context, input map[string]any, keep func(row any) bool) ([]any, error) {
	kept := []any{}
	visit := func(rows []any, _ int) {
		for _, row := range rows {
			if len(kept) <= MaxRows && keep(row) {
				kept = append(kept, row)
			}
		}
	}
	// All also finds a row that moves meanwhile.
	rows, err := l.All(ctx, input)
	if visit(rows, 0); IsTooMany(err) {
		kept = kept[:0]
		err = l.Each(ctx, input, visit)
	}
	if err == nil && len(kept) > MaxRows {
		return nil, ErrTooMany
	}
	return kept, err
}

// IsTooMany reports whether a list was refused for its length.
func IsTooMany(err error) bool {
	refusal, isRefusal := errors.AsType[*service.Error](err)
	return isRefusal && refusal.Code == codeTooMany
}
