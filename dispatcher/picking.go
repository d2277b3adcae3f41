package dispatcher

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
)

// pick is the caller's copy, for the services that look for records in it.
func (s selfSource) pick(ctx context.Context, sql string, parameters map[string]any) (rows [][]any, isCurrent bool, err error) {
	const mostRows, mostBytes = 100_000, 8 << 20
	asked := time.Now().Truncate(time.Second)
	answer, err := s.Query(ctx, query.Request{SQL: sql, Parameters: parameters, MaxRows: mostRows, MaxBytes: mostBytes})
	if err != nil {
		return nil, false, err
	}
	if answer.More {
		return nil, false, paging.ErrTooMany
	}
	asOf, err := time.Parse(time.RFC3339, answer.AsOf)
	return answer.Rows, !asOf.Before(asked), err
}
