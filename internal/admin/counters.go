package admin

import (
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A Counter is one part of a limit that is split, such as that of one order.
type Counter struct {
	// Bucket is a budget's value of by, and Record the record of a profile's limit.
	Bucket, Record string
	Used           int64
	// Row, Records and Summary are those of the last write that counted.
	Row     int64
	Records []audit.Record
	Summary string
}

// Counters returns a page of those of a limit that is split by record, the most used first.
// profile is "" for a budget.
func (a *Admin) Counters(ctx context.Context, profile string, limit measure.Limit, search Search, page, offset int) (counters []Counter, err error) {
	if err := a.Ledger.Upgrade(ctx); err != nil {
		return nil, err
	}
	from := time.Unix(0, 0)
	if limit.Per > 0 {
		from = time.Now().Add(-limit.Per)
	}
	const uses = "sum(amount) AS used, max(audit_id) AS last FROM mcp_usage WHERE store_id = ? AND seq = 0 AND used_at > ? AND profile = ?"
	parts, args := "SELECT '' AS bucket, "+uses+" AND measure = ? AND record <> '' GROUP BY record", []any{from, profile, string(limit.Measure)}
	if profile == "" {
		parts, args = "SELECT max(record) AS bucket, "+uses+" GROUP BY measure", []any{from, string(limit.Measure)}
	}
	scan := func(row db.Row) (c Counter, err error) {
		var records string
		err = row.Scan(&c.Bucket, &c.Record, &c.Used, &c.Row, &c.Summary, &records)
		c.Records = audit.DecodeRecords(records)
		return c, err
	}
	matches, terms := search.condition("part.bucket", "a.record")
	query := "SELECT part.bucket, a.record, part.used, part.last, a.summary, a.records FROM (" + parts + ") AS part JOIN mcp_audit a ON a.id = part.last " +
		"WHERE " + matches + " ORDER BY part.used DESC, part.last DESC LIMIT ? OFFSET ?"
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		counters, err = db.All(tx, scan, query, slices.Concat([]any{tx.Store}, args, terms, []any{page, offset})...)
		return err
	})
	return counters, err
}
