package auth

import (
	"context"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Everyone stands for every caller in a pause, whatever their credential.
const Everyone = "*"

const actPause = "keys.pause"

// A Pauser has asked for a pause.
type Pauser struct {
	ID string
	// Rights are those that they held then. There are none if that is not known.
	Rights    []string
	AllRights bool
}

const allRights = "*"

// Pause stops the writes of the agent key with this name, or of Everyone.
func (r *Keyring) Pause(ctx context.Context, name string, by Caller) error {
	return r.changePause(ctx, name, func(tx *db.Tx, caller string, pausers []Pauser) error {
		return pause(tx, caller, pausers, by)
	})
}

// Resume ends the pause, unless check refuses that in view of who asked for it.
func (r *Keyring) Resume(ctx context.Context, name string, by audit.Actor, check func([]Pauser) error) error {
	return r.changePause(ctx, name, func(tx *db.Tx, caller string, pausers []Pauser) error {
		if err := check(pausers); err != nil {
			return err
		}
		return resume(tx, caller, pausers, by)
	})
}

// Pausers returns those who have asked for the present pause of a caller, or of Everyone.
func (r *Keyring) Pausers(ctx context.Context, caller string) (pausers []Pauser, err error) {
	err = r.db.Read(ctx, func(tx *db.Tx) (err error) {
		pausers, err = pausersOf(tx, caller)
		return err
	})
	return pausers, err
}

func (r *Keyring) changePause(ctx context.Context, name string, change func(tx *db.Tx, caller string, pausers []Pauser) error) error {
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
func pausersOf(tx *db.Tx, caller string) ([]Pauser, error) {
	const first = ` FROM mcp_pauses p LEFT JOIN mcp_audit f ON f.id = p.audit_id WHERE p.store_id = ? AND p.caller = ?`
	pausers, err := db.All(tx, scanPauser, "SELECT coalesce(f.caller, ''), coalesce(f.arguments ->> 'rights', '')"+first, tx.Store, caller)
	if len(pausers) == 0 || err != nil {
		return nil, err
	}
	later, err := db.All(tx, scanPauser, "SELECT caller, coalesce(arguments ->> 'rights', '') FROM mcp_audit"+tx.Hint("mcp_audit_tool_idx")+
		" WHERE store_id = ? AND kind = 'write' AND tool = ? AND arguments ->> 'caller' = ? AND id > (SELECT p.audit_id"+first+")",
		tx.Store, actPause, caller, tx.Store, caller)
	return append(pausers, later...), err
}

func scanPauser(row db.Row) (p Pauser, err error) {
	var rights string
	err = row.Scan(&p.ID, &rights)
	if p.AllRights = rights == allRights; !p.AllRights {
		p.Rights = strings.Fields(rights)
	}
	return p, err
}

// pause records a second person's pause too, so that the first cannot end it as their own.
func pause(tx *db.Tx, caller string, pausers []Pauser, by Caller) error {
	if slices.ContainsFunc(pausers, func(p Pauser) bool { return p.ID == by.ID }) {
		return nil
	}
	rights := strings.Join(by.Rights, " ")
	if by.AllRights {
		rights = allRights
	}
	row, err := audit.AddAct(tx, audit.Actor{ID: by.ID, Transport: by.Transport}, actPause, map[string]any{"caller": caller, "rights": rights})
	if err == nil && len(pausers) == 0 {
		_, err = tx.Exec("INSERT INTO mcp_pauses (store_id, caller, audit_id) VALUES (?, ?, ?)", tx.Store, caller, row.ID)
	}
	return err
}

func resume(tx *db.Tx, caller string, pausers []Pauser, by audit.Actor) error {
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
