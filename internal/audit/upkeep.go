package audit

import (
	"cmp"
	"context"
	"time"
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
	for key := range t.stores.Range {
		store, _ := key.(string)
		for _, chore := range []func(context.Context) error{t.expirePending, t.adopt, t.pruneReads} {
			if err := chore(t.within(ctx, store)); err != nil && ctx.Err() == nil {
				t.log.Warn("upkeep of the trail failed", "store", store, "error", err)
			}
		}
	}
}

// pruneReads works in batches, so that writes never wait long behind it.
func (t *Trail) pruneReads(ctx context.Context) (err error) {
	for removed := int64(batchSize); t.keepReads > 0 && removed == batchSize && err == nil; {
		err = t.run(ctx, t.db.append, func(tx *tx) (err error) {
			removed, err = tx.exec(`DELETE FROM mcp_audit WHERE id IN (SELECT id FROM mcp_audit
				WHERE store_id = ? AND kind = 'read' AND called_at < ? LIMIT ?)`, tx.store, time.Now().Add(-t.keepReads), batchSize)
			return err
		})
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// expirePending goes by each row's own deadline, never by who is running, so
// that no process marks another's running call.
func (t *Trail) expirePending(ctx context.Context) error {
	var overdue []Row
	err := t.read(ctx, func(tx *tx) (err error) {
		overdue, err = all(tx, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
			WHERE store_id = ? AND kind = 'write' AND outcome = 'pending' AND deadline < ?`, tx.store, time.Now())
		return err
	})
	if err != nil || len(overdue) == 0 {
		return err
	}
	for i := range overdue {
		overdue[i].Outcome, overdue[i].Reason = Unknown, "deadline"
		overdue[i].Detail = "the server stopped before it recorded an outcome; check the store"
	}
	return t.write(ctx, func(tx *tx) error { return sealAll(tx, overdue) })
}
