package audit

import (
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
		if err := t.expirePending(t.within(ctx, store)); err != nil && ctx.Err() == nil {
			t.log.Warn("upkeep of the trail failed", "store", store, "error", err)
		}
	}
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
	return t.write(ctx, func(tx *tx) error {
		for _, row := range overdue {
			row.Outcome, row.Reason = Unknown, "deadline"
			row.Detail = "the server stopped before it recorded an outcome; check the store"
			if err := complete(tx, &row); err != nil {
				return err
			}
		}
		return nil
	})
}
