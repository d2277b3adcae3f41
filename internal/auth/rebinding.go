package auth

import (
	"context"
	"crypto/rand"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

func activeKeyNamed(tx *db.Tx, name string) (*Key, error) {
	k, err := keyNamed(tx, name)
	if err == nil && k.Status() != Active {
		return nil, httpjson.Refuse(http.StatusConflict, "%s is %s; make a new one", k.CallerID(), k.Status())
	}
	return k, err
}

// MoveKey binds a key to a profile. If it has that one, nothing changes.
func MoveKey(tx *db.Tx, name, profile string, by audit.Actor) (moved bool, err error) {
	k, err := activeKeyNamed(tx, name)
	if err != nil || k.Profile == profile {
		return false, err
	}
	tx.Do("UPDATE mcp_keys SET profile = ? WHERE store_id = ? AND name = ?", profile, tx.Store, name)
	_, err = audit.AddAct(tx, by, k.Noun()+"s.set-profile", map[string]any{"name": name, "from": k.Profile, "to": profile})
	return true, err
}

// RotateKey replaces a key's secret, and returns the new one.
func (r *Keyring) RotateKey(ctx context.Context, name string, by audit.Actor) (string, error) {
	secret := KeyPrefix + rand.Text()
	err := r.db.WriteUrgently(ctx, func(tx *db.Tx) error {
		if _, err := activeKeyNamed(tx, name); err != nil {
			return err
		}
		tx.Do("UPDATE mcp_keys SET hash = ? WHERE store_id = ? AND name = ?", hashSecret(secret), tx.Store, name)
		_, err := audit.AddAct(tx, by, "keys.rotate", map[string]any{"name": name})
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}
