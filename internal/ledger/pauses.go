package ledger

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

// Everyone stands for every caller in a pause, whatever their credential.
const Everyone = "*"

// SetPaused stops or resumes the writes of the agent key with this name, or of Everyone.
func (l *Ledger) SetPaused(ctx context.Context, name string, paused bool, by trail.Actor) error {
	return l.db.WriteUrgently(ctx, func(tx *db.Tx) error {
		caller := Everyone
		if name != Everyone {
			k, err := keyNamed(tx, name)
			if err != nil {
				return err
			}
			caller = k.CallerID()
		}
		was, err := tx.Number("SELECT count(*) FROM mcp_pauses WHERE store_id = ? AND caller = ?", tx.Store, caller)
		switch {
		case err != nil || (was > 0) == paused:
			return err
		case paused:
			return pause(tx, caller, by)
		}
		if _, err := trail.AddAct(tx, by, "keys.resume", map[string]any{"caller": caller}); err != nil {
			return err
		}
		_, err = tx.Exec("DELETE FROM mcp_pauses WHERE store_id = ? AND caller = ?", tx.Store, caller)
		return err
	})
}

func pause(tx *db.Tx, caller string, by trail.Actor) error {
	row, err := trail.AddAct(tx, by, "keys.pause", map[string]any{"caller": caller})
	if err == nil {
		_, err = tx.Exec("INSERT INTO mcp_pauses (store_id, caller, audit_id) VALUES (?, ?, ?)", tx.Store, caller, row.ID)
	}
	return err
}

func isPaused(tx *db.Tx, caller string) (bool, error) {
	n, err := tx.Number("SELECT count(*) FROM mcp_pauses WHERE store_id = ? AND caller IN (?, ?)", tx.Store, caller, Everyone)
	return n > 0, err
}

// Pauses returns the callers whose writes are stopped. Everyone may be among them.
func (l *Ledger) Pauses(ctx context.Context) (callers []string, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		callers, err = db.All(tx, db.ScanOne[string], "SELECT caller FROM mcp_pauses WHERE store_id = ? ORDER BY caller", tx.Store)
		return err
	})
	return callers, err
}
