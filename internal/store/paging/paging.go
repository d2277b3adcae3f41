// Package paging reads every page of one of the store's lists.
package paging

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// MaxRows bounds a list that is read whole.
	MaxRows  = 5000
	pageSize = 200
	// defaultLimit is the store's, for a request that names none.
	defaultLimit = 50
)

// A List is a service that takes limit and offset.
type List func(ctx context.Context, input map[string]any) (service.Reply, error)

type meta struct {
	Total      int `json:"total"`
	Limit      int `json:"limit"`
	Offset     int `json:"offset"`
	Page       int `json:"page"`
	TotalPages int `json:"total_pages"`
}

// All returns the rows of every page. It refuses a list of more than most rows after the first page.
func All(ctx context.Context, list List, input map[string]any, most int) ([]any, error) {
	rows, seen := []any{}, map[int]bool{}
	for offset := 0; ; {
		page, total, err := read(ctx, list, input, offset)
		if err != nil {
			return nil, err
		}
		offset += len(page)
		if max(total, offset) > most {
			return nil, &service.Error{Code: "too_many_rows", Message: fmt.Sprintf("more than %d rows match; narrow the filter, and do the rest in further calls", most)}
		}
		for _, row := range page {
			// A record that is added meanwhile pushes a row onto the next page too.
			fields, _ := row.(map[string]any)
			id, hasID := fields["id"].(int)
			if !hasID || !seen[id] {
				rows = append(rows, row)
			}
			seen[id] = hasID
		}
		if len(page) == 0 || offset >= total {
			return rows, nil
		}
	}
}

func read(ctx context.Context, list List, input map[string]any, offset int) (rows []any, total int, err error) {
	input = maps.Clone(input)
	input["limit"], input["offset"] = pageSize, offset
	reply, err := list(ctx, input)
	if err != nil {
		return nil, 0, err
	}
	data, dataErr := jsonvalue.Decode(reply.Data)
	rows, isList := data.([]any)
	var m meta
	if dataErr != nil || !isList || json.Unmarshal(reply.Meta, &m) != nil {
		return nil, 0, &service.Error{Code: "bad_reply", Message: "the answer is not a page of a list"}
	}
	return rows, m.Total, nil
}

// Page answers as the store would have, had it found only these rows.
func Page(rows []any, input map[string]any) service.Reply {
	limit, _ := input["limit"].(int)
	offset, _ := input["offset"].(int)
	m := meta{Total: len(rows), Limit: cmp.Or(max(0, limit), defaultLimit), Offset: max(0, offset)}
	m.Page = m.Offset/m.Limit + 1
	m.TotalPages = (m.Total + m.Limit - 1) / m.Limit
	rows = rows[min(m.Offset, len(rows)):]
	return service.Reply{Data: jsonvalue.MustEncode(rows[:min(m.Limit, len(rows))]), Meta: jsonvalue.MustEncode(m)}
}
