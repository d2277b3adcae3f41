package ledger

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A Counter is one part of a budget or a limit that is split, such as that of one order.
type Counter struct {
	// By is a budget's bucket, or a limit's record.
	By   string
	Used int64
	// Row and Summary are those of the last write that counted.
	Row     int64
	Summary string
}

// A CounterFilter selects a page of counters. Text is looked for in By and Summary.
// A counter whose last write was to one of the Records matches too.
type CounterFilter struct {
	Text          string
	Records       []string
	Limit, Offset int
}

// BudgetCounters returns a budget's buckets, the last used first.
func (l *Ledger) BudgetCounters(ctx context.Context, budget string, per time.Duration, f CounterFilter) ([]Counter, error) {
	counters, err := l.counters(ctx, f, "part.bucket", `SELECT bucket, sum(amount) AS used, max(audit_id) AS last FROM mcp_spend
		WHERE store_id = ? AND budget = ? AND spent_at > ? GROUP BY bucket`, budget, since(per))
	for i, counter := range counters {
		if strings.HasPrefix(counter.By, hashedPrefix) {
			counters[i].By = sentence.Hidden
		}
	}
	return counters, err
}

// LimitCounters returns those of a limit that is split by record, the last used first.
func (l *Ledger) LimitCounters(ctx context.Context, profile string, limit measure.Limit, f CounterFilter) ([]Counter, error) {
	return l.counters(ctx, f, "coalesce(a.record, '')", `SELECT sum(amount) AS used, max(audit_id) AS last FROM mcp_usage
		WHERE store_id = ? AND profile = ? AND measure = ? AND used_at > ? AND record <> '' GROUP BY record`, profile, string(limit.Measure), since(limit.Per))
}

func (l *Ledger) counters(ctx context.Context, f CounterFilter, by, parts string, args ...any) (counters []Counter, err error) {
	scan := func(rows *sql.Rows) (c Counter, err error) {
		err = rows.Scan(&c.By, &c.Used, &c.Row, &c.Summary)
		return c, err
	}
	matches, terms := matching(by+" || ' ' || coalesce(a.summary, '')", f.Text, f.Records)
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		counters, err = db.All(tx, scan, "SELECT "+by+", part.used, part.last, coalesce(a.summary, '') FROM ("+parts+`) AS part LEFT JOIN mcp_audit a ON a.id = part.last
			WHERE `+matches+" ORDER BY part.last DESC LIMIT ? OFFSET ?",
			slices.Concat([]any{tx.Store}, args, terms, []any{f.Limit, f.Offset})...)
		return err
	})
	return counters, err
}
