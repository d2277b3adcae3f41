package ledger

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

const (
	maxBucket    = 200
	hashedPrefix = "sha256:"
)

func since(per time.Duration) time.Time {
	if per == 0 {
		return time.Unix(0, 0)
	}
	return time.Now().Add(-per)
}

// bucketForms returns the two ways in which a bucket may be stored.
func bucketForms(budget, bucket string) (plain, hashed string) {
	plain = db.Text(bucket, maxBucket)
	return plain, hashedPrefix + jsonvalue.Hash(budget, plain)
}

// used counts both forms, so that marking an argument sensitive resets nothing.
func used(tx *db.Tx, spends []policy.Spend) (figures []int64, folds []fold, err error) {
	for _, s := range spends {
		plain, hashed := bucketForms(s.Budget, s.Bucket)
		var sum, loose int64
		err := tx.Each(func(rows *sql.Rows) error { return rows.Scan(&sum, &loose) },
			"SELECT coalesce(sum(amount), 0), coalesce(sum(1 - folded), 0) FROM mcp_spend WHERE store_id = ? AND budget = ? AND bucket IN (?, ?) AND spent_at > ?",
			tx.Store, s.Budget, plain, hashed, since(s.Per))
		if err != nil {
			return nil, nil, err
		}
		if figures = append(figures, sum); loose > crowded {
			folds = append(folds, foldSpends(s.Budget, plain, hashed, since(s.Per)))
		}
	}
	return figures, folds, nil
}

func reserveSpend(tx *db.Tx, s policy.Spend, row int64) error {
	bucket, hashed := bucketForms(s.Budget, s.Bucket)
	if s.Sensitive {
		bucket = hashed
	}
	_, err := tx.Exec("INSERT INTO mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form) VALUES (?, ?, ?, ?, ?, ?, ?)",
		row, tx.Store, s.Budget, bucket, s.Amount, time.Now(), currentForm)
	return err
}

// A Use is how much of one bucket of a budget is spent.
type Use struct {
	Bucket string `json:"by"`
	Used   int64  `json:"used"`
}

func scanUse(rows *sql.Rows) (Use, error) {
	var u Use
	err := rows.Scan(&u.Bucket, &u.Used)
	if strings.HasPrefix(u.Bucket, hashedPrefix) {
		u.Bucket = sentence.Hidden
	}
	return u, err
}

// BudgetUse returns the buckets of a budget that were spent from last, at most limit.
func (l *Ledger) BudgetUse(ctx context.Context, budget string, per time.Duration, limit int) (uses []Use, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		uses, err = db.All(tx, scanUse, `SELECT bucket, sum(amount) FROM mcp_spend WHERE store_id = ? AND budget = ? AND spent_at > ?
			GROUP BY bucket ORDER BY max(spent_at) DESC LIMIT ?`, tx.Store, budget, since(per), limit)
		return err
	})
	return uses, err
}
