package audit

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

func TestOldAnswersArePrunedAndTheChainHolds(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		const old, answer = 120, `{"refunded":500}`
		trail := mustOpen(t, opts)
		must(t, trail.db.Write(t.Context(), func(tx *db.Tx) (err error) {
			for i := 0; i <= old && err == nil; i++ {
				row := newRow("refund")
				row.IdempotencyKey, row.Answer = fmt.Sprint("key-", i), answer
				row.CalledAt = time.Now().Add(-keepEnded - time.Hour)
				if i == old {
					row.CalledAt = time.Now().Add(-keepEnded + time.Hour)
				}
				err = withWriter(tx, row, (*Writer).Add)
			}
			return err
		}))
		before, err := trail.Inspect(t.Context(), "")
		must(t, err)
		trail.upkeep(t.Context())
		trail.upkeep(t.Context())

		rows := list(t, trail, Filter{Limit: 200}).Rows
		if len(rows) != old+1 {
			t.Fatalf("%d rows are left, want %d", len(rows), old+1)
		}
		for _, row := range rows {
			i := row.ID - 1
			if row.IdempotencyKey != fmt.Sprint("key-", i) || row.AnswerIsPruned() != (i < old) || (row.Answer == answer) != (i == old) {
				t.Errorf("row %d has the key %q and the answer %q", row.ID, row.IdempotencyKey, row.Answer)
			}
		}
		after, err := trail.Inspect(t.Context(), before.Head)
		must(t, err)
		if after != before || after.Rows != old+1 {
			t.Errorf("the chain was %+v, and is now %+v", before, after)
		}
		alter(t, trail, "UPDATE mcp_audit SET answer = ? WHERE id = 7", `{"refunded":1}`)
		if report, err := trail.Inspect(t.Context(), ""); err != nil || report.Row != 7 {
			t.Errorf("another answer in place of a pruned one: got %+v, %v", report, err)
		}
	})
}

func TestApprovalsArePrunedLongAfterTheyExpire(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail := mustOpen(t, opts)
		store, err := trail.db.StoreOf(t.Context())
		must(t, err)
		var id int64
		var want []int64
		for _, status := range []string{"waiting", "approved", "denied", "used", "outdated"} {
			for _, expired := range []time.Duration{-time.Hour, keepEnded - time.Hour, keepEnded + time.Hour} {
				if id++; expired < keepEnded {
					want = append(want, id)
				}
				must(t, record(t.Context(), trail, newRow("refund")))
				alter(t, trail, `INSERT INTO mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at)
					VALUES (?, ?, '', ?, 'refund', 'token', '{}', ?, ?)`, id, store, status, time.Now().Add(-2*keepEnded), time.Now().Add(-expired))
			}
		}
		trail.upkeep(t.Context())
		must(t, trail.db.Read(t.Context(), func(tx *db.Tx) error {
			got, err := db.All(tx, db.ScanOne[int64], "SELECT id FROM mcp_approvals ORDER BY id")
			if !slices.Equal(got, want) {
				t.Errorf("the approvals %v are left, want %v", got, want)
			}
			return err
		}))
	})
}
