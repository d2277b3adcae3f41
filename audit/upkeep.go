package audit

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const upkeepEvery = 30 * time.Second

func (t *Trail) upkeepLoop(ctx context.Context) {
	ticker := time.NewTicker(upkeepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		t.upkeep(ctx)
	}
}

func (t *Trail) upkeep(ctx context.Context) {
	t.db.FillReserve()
	for _, store := range t.db.Stores() {
		for _, chore := range []func(context.Context) error{t.ExpirePending, t.adopt, t.pruneReads, t.pruneUndelivered, t.prunePlans, t.pruneChanges, t.pruneTokens, t.pruneAnswers, t.pruneApprovals} {
			if err := chore(t.db.Within(ctx, store)); err != nil && ctx.Err() == nil {
				t.log.Warn("upkeep of the trail failed", "store", store, "error", err)
			}
		}
	}
}

// ExpirePending marks overdue rows unknown. It goes by each row's own deadline,
// never by who is running, so that no process marks another's running call.
func (t *Trail) ExpirePending(ctx context.Context) error {
	return t.sealWhere(ctx, func(r *Row) {
		r.Outcome, r.Reason = Unknown, "deadline"
		r.Detail = "the server stopped before it recorded an outcome"
		if r.IsPlan() {
			// Each of its effects has a row of its own, so nothing about the call is in doubt.
			r.Outcome = Partial
		}
	}, "outcome = 'pending' AND deadline < ?", time.Now())
}

// sealWhere reads first, so that it writes nothing while there is nothing to seal.
func (t *Trail) sealWhere(ctx context.Context, finish func(*Row), condition string, args ...any) error {
	for {
		var found *Row
		err := t.db.LookUp(ctx, func(tx *db.Tx) (err error) {
			found, err = FindRow(tx, "kind = 'write' AND chain_seq = 0 AND "+condition, args...)
			return err
		})
		if found == nil {
			return err
		}
		if err := t.db.Write(ctx, func(tx *db.Tx) error { return SealAll(tx, finish, condition, args...) }); err != nil {
			return err
		}
	}
}

// pruneReads works in batches, so that writes never wait long behind it.
func (t *Trail) pruneReads(ctx context.Context) (err error) {
	for removed := int64(batchSize); t.keepReads > 0 && removed == batchSize && err == nil; {
		err = t.db.Append(ctx, func(tx *db.Tx) (err error) {
			removed, err = tx.Exec(`DELETE FROM mcp_audit WHERE id IN (SELECT id FROM mcp_audit
				WHERE store_id = ? AND kind = 'read' AND called_at < ? LIMIT ?)`, tx.Store, time.Now().Add(-t.keepReads), batchSize)
			return err
		})
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// pruneUndelivered drops the answers that nobody came back for.
func (t *Trail) pruneUndelivered(ctx context.Context) error {
	return t.db.Append(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec("UPDATE mcp_audit SET undelivered = '' WHERE store_id = ? AND undelivered <> '' AND undelivered_until < ?", tx.Store, time.Now())
		return err
	})
}

// prunePlans empties those that can no longer be carried on. Their rows stay, so
// that a late repeat of the idempotency key is refused and not planned afresh.
func (t *Trail) prunePlans(ctx context.Context) error {
	return t.db.Append(ctx, func(tx *db.Tx) error {
		const expired = " WHERE store_id = ? AND content <> '' AND expires_at < ?"
		now := time.Now()
		_, err := tx.Exec("UPDATE mcp_changes SET reply = '' WHERE store_id = ? AND plan_id > 0 AND plan_id IN (SELECT id FROM mcp_plans"+expired+")", tx.Store, tx.Store, now)
		if err == nil {
			_, err = tx.Exec("UPDATE mcp_plans SET content = ''"+expired, tx.Store, now)
		}
		return err
	})
}

// pruneChanges drops old before-images. A plan that can be carried on still needs to know what it has made.
func (t *Trail) pruneChanges(ctx context.Context) (err error) {
	const old = `SELECT audit_id FROM mcp_changes WHERE store_id = ? AND made_at < ? AND plan_id %s
		(SELECT id FROM mcp_plans WHERE store_id = ? AND content <> '') %s LIMIT ?`
	for _, statement := range []string{
		"UPDATE mcp_changes SET reversal = '' WHERE audit_id IN (" + fmt.Sprintf(old, "IN", "AND reversal <> ''") + ")",
		"DELETE FROM mcp_changes WHERE audit_id IN (" + fmt.Sprintf(old, "NOT IN", "") + ")",
	} {
		for changed := int64(batchSize); t.keepUndo > 0 && changed == batchSize && err == nil; {
			err = t.db.Append(ctx, func(tx *db.Tx) (err error) {
				changed, err = tx.Exec(statement, tx.Store, time.Now().Add(-t.keepUndo), tx.Store, batchSize)
				return err
			})
			err = cmp.Or(err, ctx.Err())
		}
	}
	return err
}

// keepEnded is how long a stored answer stays, and an approval that has expired.
const keepEnded = 30 * 24 * time.Hour

// pruneAnswers leaves each row and its idempotency key, so a late repeat is still not run.
func (t *Trail) pruneAnswers(ctx context.Context) (err error) {
	const prunable = " WHERE store_id = ? AND answer <> '' AND form >= 2 AND substr(answer, 1, 7) <> 'sha256:' AND called_at < ? LIMIT ?"
	const most = 50
	for more := true; more && err == nil; err = cmp.Or(err, ctx.Err()) {
		err = t.db.Append(ctx, func(tx *db.Tx) error {
			rows, err := db.All(tx, scanRow, "SELECT "+rowColumns+" FROM mcp_audit"+tx.Hint("mcp_audit_answer_idx")+prunable, tx.Store, time.Now().Add(-keepEnded), most)
			more = len(rows) == most
			for i := 0; i < len(rows) && err == nil; i++ {
				_, err = tx.Exec("UPDATE mcp_audit SET answer = ? WHERE id = ?", rows[i].hashedAnswer(), rows[i].ID)
			}
			return err
		})
	}
	return err
}

// pruneApprovals leaves the rows of the call and of the decision on the trail.
func (t *Trail) pruneApprovals(ctx context.Context) (err error) {
	for removed := int64(batchSize); removed == batchSize && err == nil; err = cmp.Or(err, ctx.Err()) {
		err = t.db.Append(ctx, func(tx *db.Tx) (err error) {
			removed, err = tx.Exec(`DELETE FROM mcp_approvals WHERE id IN (SELECT id FROM mcp_approvals WHERE store_id = ?
				AND status IN ('waiting', 'approved', 'denied', 'used', 'outdated') AND expires_at < ? LIMIT ?)`, tx.Store, time.Now().Add(-keepEnded), batchSize)
			return err
		})
	}
	return err
}

// pruneTokens also empties those that have been used up, which are kept only so that a replay is seen.
func (t *Trail) pruneTokens(ctx context.Context) error {
	return t.db.Append(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec("DELETE FROM mcp_tokens WHERE store_id = ? AND expires_at < ?", tx.Store, time.Now())
		if err == nil {
			_, err = tx.Exec("UPDATE mcp_tokens SET sealed = '' WHERE store_id = ? AND sealed <> '' AND used_at < ?", tx.Store, time.Now().Add(-10*time.Minute))
		}
		return err
	})
}
