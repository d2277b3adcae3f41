package auth

import (
	"context"
	"errors"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Everyone stands for every caller in a pause, whatever their credential.
const Everyone = "*"

const actPause = "keys.pause"

// ErrOthersPause says that somebody else has asked for a pause too.
var ErrOthersPause = errors.New("somebody else has paused these writes")

// SetPaused stops or resumes the writes of the agent key with this name, or of Everyone.
func (r *Keyring) SetPaused(ctx context.Context, name string, paused bool, by audit.Actor) error {
	return r.changePause(ctx, name, func(tx *db.Tx, caller string, pausers []string) error {
		if paused {
			return pause(tx, caller, pausers, by)
		}
		return resume(tx, caller, pausers, by)
	})
}

// EndOwnPause resumes the writes only if nobody but by has paused them.
func (r *Keyring) EndOwnPause(ctx context.Context, name string, by audit.Actor) error {
	return r.changePause(ctx, name, func(tx *db.Tx, caller string, pausers []string) error {
		if slices.ContainsFunc(pausers, func(id string) bool { return id != by.ID }) {
			return ErrOthersPause
		}
		return resume(tx, caller, pausers, by)
	})
}

func (r *Keyring) changePause(ctx context.Context, name string, change func(tx *db.Tx, caller string, pausers []string) error) error {
	return r.db.WriteUrgently(ctx, func(tx *db.Tx) error {
		caller := Everyone
		if name != Everyone {
			k, err := keyNamed(tx, name)
			if err != nil {
				return err
			}
			caller = k.CallerID()
		}
		pausers, err := pausersOf(tx, caller)
		if err != nil {
			return err
		}
		return change(tx, caller, pausers)
	})
}

// pausersOf returns everybody who has asked for the caller's present pause, or none if there is none.
func pausersOf(tx *db.Tx, caller string) ([]string, error) {
	const first = ` FROM mcp_pauses p LEFT JOIN mcp_audit f ON f.id = p.audit_id WHERE p.store_id = ? AND p.caller = ?`
	pausers, err := db.All(tx, db.ScanOne[string], "SELECT coalesce(f.caller, '')"+first, tx.Store, caller)
	if len(pausers) == 0 || err != nil {
		return nil, err
	}
	later, err := db.All(tx, db.ScanOne[string], "SELECT caller FROM mcp_audit"+tx.Hint("mcp_audit_tool_idx")+
		" WHERE store_id = ? AND kind = 'write' AND tool = ? AND arguments ->> 'caller' = ? AND id > (SELECT p.audit_id"+first+")",
		tx.Store, actPause, caller, tx.Store, caller)
	return append(pausers, later...), err
}

// pause records a second person's pause too, so that the first cannot end it as their own.
func pause(tx *db.Tx, caller string, pausers []string, by audit.Actor) error {
	if slices.Contains(pausers, by.ID) {
		return nil
	}
	row, err := audit.AddAct(tx, by, actPause, map[string]any{"caller": caller})
	if err == nil && len(pausers) == 0 {
		_, err = tx.Exec("INSERT INTO mcp_pauses (store_id, caller, audit_id) VALUES (?, ?, ?)", tx.Store, caller, row.ID)
	}
	return err
}

func resume(tx *db.Tx, caller string, pausers []string, by audit.Actor) error {
	if len(pausers) == 0 {
		return nil
	}
	if _, err := audit.AddAct(tx, by, "keys.resume", map[string]any{"caller": caller}); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM mcp_pauses WHERE store_id = ? AND caller = ?", tx.Store, caller)
	return err
}

// Pauses returns the callers whose writes are stopped. Everyone may be among them.
func (r *Keyring) Pauses(ctx context.Context) (callers []string, err error) {
	err = r.db.Read(ctx, func(tx *db.Tx) (err error) {
		callers, err = db.All(tx, db.ScanOne[string], "SELECT caller FROM mcp_pauses WHERE store_id = ? ORDER BY caller", tx.Store)
		return err
	})
	return callers, err
}
