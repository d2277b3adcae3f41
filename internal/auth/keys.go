package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Keyring keeps agent keys, grants and their tokens, pauses, and failed sign-ins,
// in the trail's database. It is safe for concurrent use, also by several processes.
type Keyring struct{ db *db.DB }

// NewKeyring returns the keyring beside a trail.
func NewKeyring(t *audit.Trail) *Keyring { return &Keyring{db: t.DB()} }

// KeyPrefix starts every key of ours.
const KeyPrefix = "mck_"

// A Key lets an agent call tools without a credential of the store. A grant is one too.
type Key struct {
	Name string `json:"name"`
	// Profile binds the key. If it is "", the server's does. With one, empty Rights are no cap.
	Profile string   `json:"profile,omitempty"`
	Rights  []string `json:"rights"`
	// AllowTools names the tools on uncatalogued routes that it may call.
	AllowTools []string  `json:"allow_tools"`
	ReadOnly   bool      `json:"read_only"`
	CreatedBy  string    `json:"created_by"`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at"`
	RevokedAt  time.Time `json:"revoked_at,omitzero"`
	// ClientID and ClientName are those of the app that holds a grant. The name is its own claim.
	ClientID   string `json:"client_id,omitempty"`
	ClientName string `json:"client_name,omitempty"`
}

// CallerID is what the trail calls the key's holder.
func (k Key) CallerID() string {
	if k.IsGrant() {
		return k.Name
	}
	return "key:" + k.Name
}

// GrantPrefix starts the name of a grant. No agent key's name has a colon.
const GrantPrefix = "grant:"

// IsGrant reports whether a person gave the key to an app on the consent page.
func (k Key) IsGrant() bool { return strings.HasPrefix(k.Name, GrantPrefix) }

// NameOf returns the name of the key behind a caller's id, or "" if it has none.
func NameOf(caller string) string {
	if name, isKey := strings.CutPrefix(caller, "key:"); isKey {
		return name
	}
	if strings.HasPrefix(caller, GrantPrefix) {
		return caller
	}
	return ""
}

// Noun is "key" or "grant".
func (k Key) Noun() string {
	noun, _, _ := strings.Cut(k.CallerID(), ":")
	return noun
}

// Active is the status of a key that can be used.
const Active = "active"

// Status is Active, "expired" or "revoked".
func (k Key) Status() string {
	switch {
	case !k.RevokedAt.IsZero():
		return "revoked"
	case !time.Now().Before(k.ExpiresAt):
		return "expired"
	}
	return Active
}

var keyName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

const selectKeys = "SELECT name, profile, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, client_id, client_name FROM mcp_keys WHERE store_id = ?"

func scanKey(rows db.Row) (Key, error) {
	var k Key
	var rights, tools string
	err := rows.Scan(&k.Name, &k.Profile, &rights, &tools, &k.ReadOnly, &k.CreatedBy, db.TimeInto(&k.CreatedAt), db.TimeInto(&k.ExpiresAt), db.TimeInto(&k.RevokedAt), &k.ClientID, &k.ClientName)
	k.Rights, k.AllowTools = strings.Fields(rights), strings.Fields(tools)
	return k, err
}

// A secret has over 128 random bits, so a fast hash is enough.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// CreateKey stores k and returns its secret, which is not kept.
func (r *Keyring) CreateKey(ctx context.Context, k Key, by audit.Actor) (string, error) {
	secret := KeyPrefix + rand.Text()
	if err := r.AddKey(ctx, k, secret, by); err != nil {
		return "", err
	}
	return secret, nil
}

// AddKey stores k under a secret that nobody can guess.
func (r *Keyring) AddKey(ctx context.Context, k Key, secret string, by audit.Actor) error {
	if !keyName.MatchString(k.Name) {
		return httpjson.Refuse(http.StatusBadRequest, "an agent key's name is 1 to 64 of A-Z, a-z, 0-9, _, . and -")
	}
	return r.db.Write(ctx, func(tx *db.Tx) error { return insertKey(tx, k, secret, by) })
}

func insertKey(tx *db.Tx, k Key, secret string, by audit.Actor) error {
	if taken, err := db.First(tx, scanKey, selectKeys+" AND name = ?", tx.Store, k.Name); err != nil {
		return err
	} else if taken != nil {
		return httpjson.Refuse(http.StatusConflict, "an agent key named %s exists (%s); the trail knows agent keys by name, so choose a new one", k.Name, taken.Status())
	}
	rights, tools := strings.Join(k.Rights, " "), strings.Join(k.AllowTools, " ")
	arguments := map[string]any{
		"name": k.Name, "profile": k.Profile, "rights": strings.Fields(rights), "allow_tools": strings.Fields(tools),
		"read_only": k.ReadOnly, "expires_at": k.ExpiresAt.UTC().Format(time.RFC3339),
	}
	if k.IsGrant() {
		arguments["client"] = k.ClientName
	}
	row, err := audit.AddAct(tx, by, k.Noun()+"s.create", arguments)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, profile, client_id, client_name)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Store, k.Name, row.ID, hashSecret(secret), rights, tools, k.ReadOnly, by.ID, row.CalledAt, k.ExpiresAt, k.Profile, k.ClientID, k.ClientName)
	return err
}

// FindKey returns the key with this secret, in any status, or nil. It is never
// cached, so a revoked key is dead at once in every process.
func (r *Keyring) FindKey(ctx context.Context, secret string) (k *Key, err error) {
	err = r.db.LookUp(ctx, func(tx *db.Tx) error {
		k, err = db.First(tx, scanKey, selectKeys+" AND hash = ?", tx.Store, hashSecret(secret))
		return err
	})
	return k, err
}

// Key returns the one with this name, in any status.
func (r *Keyring) Key(ctx context.Context, name string) (k *Key, err error) {
	err = r.db.Read(ctx, func(tx *db.Tx) error {
		k, err = keyNamed(tx, name)
		return err
	})
	return k, err
}

// Keys returns every key and grant, by name.
func (r *Keyring) Keys(ctx context.Context) (keys []Key, err error) {
	err = r.db.Read(ctx, func(tx *db.Tx) error {
		keys, err = db.All(tx, scanKey, selectKeys+" ORDER BY name", tx.Store)
		return err
	})
	return keys, err
}

func keyNamed(tx *db.Tx, name string) (*Key, error) {
	k, err := db.First(tx, scanKey, selectKeys+" AND name = ?", tx.Store, db.Text(name, 200))
	if k == nil && err == nil {
		return nil, httpjson.Refuse(http.StatusNotFound, "there is no %s named %q", Key{Name: name}.Noun(), name)
	}
	return k, err
}

// RevokeKey ends a key. Revoking it again changes nothing.
func (r *Keyring) RevokeKey(ctx context.Context, name string, by audit.Actor) error {
	return r.db.WriteUrgently(ctx, func(tx *db.Tx) error { return revokeKey(tx, name, by, "") })
}

// An EndCause says why a grant ended, if that was not a person's own choice.
type EndCause string

// The causes.
const (
	// TokenReplayed says that a code or a refresh token was presented again after it was used.
	TokenReplayed EndCause = "token_replayed"
	// SignInEnded says that the store no longer lets the person who gave the grant call tools.
	SignInEnded EndCause = "sign_in_ended"
)

func revokeKey(tx *db.Tx, name string, by audit.Actor, why EndCause) error {
	k, err := keyNamed(tx, name)
	if err != nil || !k.RevokedAt.IsZero() {
		return err
	}
	if _, err := tx.Exec("UPDATE mcp_keys SET revoked_at = ? WHERE store_id = ? AND name = ?", time.Now(), tx.Store, name); err != nil {
		return err
	}
	if _, err := tx.Exec("DELETE FROM mcp_tokens WHERE store_id = ? AND grant_name = ?", tx.Store, name); err != nil {
		return err
	}
	arguments := map[string]any{"name": name}
	if why != "" {
		arguments["why"] = why
	}
	_, err = audit.AddAct(tx, by, k.Noun()+"s.revoke", arguments)
	return err
}

// Holder returns the most that the key's holder can be: its rights are those of the admin token at most.
func (k Key) Holder() service.Caller {
	all := Caller{Caller: service.Caller{ID: k.CallerID(), Kind: service.KindKey, AllRights: true}}
	return all.holding(&k).Caller
}
