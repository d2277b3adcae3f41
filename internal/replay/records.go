package replay

import (
	"context"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// isForEachRecordForEver marks a sum that never drops a use. Keeping one for every record would grow with the history.
func (s span) isForEachRecordForEver() bool { return s.by == measure.ByRecord && s.per == 0 }

// focusOn has such sums hold only the records of these calls, as they stood before the first.
func (h history) focusOn(ctx context.Context, spent *counters, calls []pastCall) error {
	for at, w := range spent.windows {
		if !at.isForEachRecordForEver() {
			continue
		}
		w.sums, w.isFocused = recordsOf(calls, at.measure), true
		if len(w.sums) == 0 {
			continue
		}
		err := h.db.Read(ctx, func(tx *db.Tx) error {
			return tx.Each(func(row db.Row) error {
				var record string
				var sum int64
				err := row.Scan(&record, &sum)
				w.sums[record] = sum
				return err
			}, "SELECT record, sum(amount) FROM mcp_usage"+tx.Hint("mcp_usage_record_idx")+
				" WHERE store_id = ? AND profile = ? AND measure = ? AND record IN {set} AND seq = 0 AND audit_id < ? GROUP BY record",
				tx.Store, h.profile, string(at.measure), slices.Collect(maps.Keys(w.sums)), calls[0].Row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func recordsOf(calls []pastCall, name measure.Name) map[string]int64 {
	records := map[string]int64{}
	for _, call := range calls {
		for _, sum := range call.footprint.Sums {
			if sum.Measure == name && sum.Record != "" {
				records[sum.Record] = 0
			}
		}
	}
	return records
}
