package audit

import (
	"context"
	"database/sql"
	"time"
)

// A Spend is what one call takes from one budget.
type Spend struct {
	Budget string `json:"name"`
	// Bucket is the value that splits the budget, or "".
	Bucket string `json:"by,omitempty"`
	Amount int64  `json:"amount"`
	// Used is what was spent before; Admit fills it in.
	Used int64 `json:"used"`
	Max  int64 `json:"max"`
	// Per is the rolling period; 0 is for ever.
	Per time.Duration `json:"-"`
	// Approvable lets a person approve going over.
	Approvable bool `json:"-"`
}

// over reports whether the spend passes the budget.
func (s Spend) over() bool { return s.Amount > 0 && s.Amount > s.Max-s.Used }

func since(per time.Duration) time.Time {
	if per == 0 {
		return time.Unix(0, 0)
	}
	return time.Now().Add(-per)
}

func (s *Spend) measure(t *tx) (err error) {
	s.Bucket = storable(s.Bucket, 200)
	s.Used, err = t.number("SELECT coalesce(sum(amount), 0) FROM mcp_spend WHERE store_id = ? AND budget = ? AND bucket = ? AND spent_at > ?",
		t.store, s.Budget, s.Bucket, since(s.Per))
	return err
}

func (s Spend) reserve(t *tx, row int64) error {
	_, err := t.exec("INSERT INTO mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at) VALUES (?, ?, ?, ?, ?, ?)",
		row, t.store, s.Budget, s.Bucket, s.Amount, time.Now())
	return err
}

func giveBack(t *tx, row int64) error {
	_, err := t.exec("DELETE FROM mcp_spend WHERE audit_id = ?", row)
	return err
}

// A Use is how much of one bucket of a budget is spent.
type Use struct {
	Bucket string `json:"by"`
	Used   int64  `json:"used"`
}

// BudgetUse returns the buckets of a budget that were spent from last, at most limit.
func (t *Trail) BudgetUse(ctx context.Context, budget string, per time.Duration, limit int) (uses []Use, err error) {
	scan := func(rows *sql.Rows) (Use, error) {
		var u Use
		err := rows.Scan(&u.Bucket, &u.Used)
		return u, err
	}
	err = t.read(ctx, func(tx *tx) error {
		uses, err = all(tx, scan, `SELECT bucket, sum(amount) FROM mcp_spend WHERE store_id = ? AND budget = ? AND spent_at > ?
			GROUP BY bucket ORDER BY max(spent_at) DESC LIMIT ?`, tx.store, budget, since(per), limit)
		return err
	})
	return uses, err
}
