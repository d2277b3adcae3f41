package audit

import (
	"context"
	"iter"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Rows yields the rows that match, oldest first, holding a few hundred at a
// time. It ignores the filter's Limit and Offset. An error is the last thing that it yields.
func (t *Trail) Rows(ctx context.Context, f Filter) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		t.catchUp(ctx)
		f.Limit, f.Offset = batchSize, 0
		var last Row
		for more := true; more; {
			rows, err := t.rowsAfter(ctx, f, last)
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, last = range rows {
				if !yield(last, nil) {
					return
				}
			}
			more = len(rows) == batchSize
		}
	}
}

func (t *Trail) rowsAfter(ctx context.Context, f Filter, last Row) (rows []Row, err error) {
	const after = " AND called_at >= ? AND (called_at, id) > (?, ?)"
	err = t.db.Read(ctx, func(tx *db.Tx) (err error) {
		rows, err = selectRows(tx, f, " ORDER BY called_at, id", after, last.CalledAt, last.CalledAt, last.ID)
		return err
	})
	return rows, err
}
