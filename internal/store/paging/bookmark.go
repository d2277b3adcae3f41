package paging

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Bookmark says which rows one page has given a caller. With those of the earlier
// pages, the next one starts in the right place whatever the caller has done to the list since.
type Bookmark struct {
	// List is a hash of the request without its bounds.
	List string `json:"list"`
	// From is the page's offset, and To that of the next one.
	From int      `json:"from"`
	To   int      `json:"to"`
	Keys []string `json:"keys"`
}

func listOf(input map[string]any) string {
	filter := maps.Clone(input)
	delete(filter, "limit")
	delete(filter, "offset")
	return jsonvalue.Hash(filter)
}

// Bookmark returns that of a page, or nil if it is the last.
func (l List) Bookmark(input map[string]any, reply service.Reply) *Bookmark {
	var m meta
	if json.Unmarshal(reply.Meta, &m) != nil || m.Offset+m.Limit >= m.Total {
		return nil
	}
	rows, _, _ := decode(reply) // anything else has no rows to note
	b := &Bookmark{List: listOf(input), From: m.Offset, To: m.Offset + m.Limit}
	for _, row := range rows {
		b.Keys = append(b.Keys, l.KeyOf(row))
	}
	return b
}

// Next returns the page that follows a caller's earlier ones, whose bookmarks come newest
// first. Its total counts the rows that the caller has had, and those still to come.
func (l List) Next(ctx context.Context, input map[string]any, earlier []Bookmark) (service.Reply, error) {
	limit, offset := Bounds(input)
	list, start, had := listOf(input), offset, map[string]bool{}
	for _, b := range earlier {
		if b.List == list && b.To == start && start > 0 {
			start = b.From
			for _, key := range b.Keys {
				had[key] = true
			}
		}
	}
	if start == offset {
		return l.Call(ctx, input)
	}
	// One row more than the page shows whether another follows.
	s := &scan{List: l, input: input, size: min(limit+2, PageSize), enough: limit + 1, most: math.MaxInt, seen: maps.Clone(had)}
	from, reorders := offset-1, start == 0 && !l.isFixed(input) && offset < MaxRows
	if reorders {
		from, s.size = 0, PageSize
	}
	if err := s.run(ctx, from); err != nil {
		return service.Reply{}, err
	}
	if reorders && len(s.rows) <= limit && s.requests > 1 && s.total <= MaxRows {
		// No later page would pick up a row that has moved while this one was read.
		all, err := l.All(ctx, input)
		if err != nil {
			return service.Reply{}, err
		}
		s.rows = slices.DeleteFunc(all, func(row any) bool { return had[l.KeyOf(row)] })
	}
	return PageOf(s.rows[:min(limit, len(s.rows))], input, offset+len(s.rows)+s.left), nil
}
