package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// TokenPrefix starts every code and token of a grant.
const TokenPrefix = "mco_"

// A TokenKind says what a token is good for.
type TokenKind string

// The kinds.
const (
	Code         TokenKind = "code"
	AccessToken  TokenKind = "access"
	RefreshToken TokenKind = "refresh"
	// ReadToken is an access token that only reads, whatever its grant may do.
	ReadToken TokenKind = "read"
)

// Lasts is how long a token of this kind is good. A grant lasts as long as its newest refresh token.
func (k TokenKind) Lasts() time.Duration {
	switch k {
	case Code:
		return time.Minute
	case AccessToken, ReadToken:
		return time.Hour
	default:
		return 30 * 24 * time.Hour
	}
}

const (
	// A client's parallel calls all refresh with the same token, so it stays good for a while.
	refreshGrace   = 2 * time.Minute
	maxRefreshUses = 100
	// spendTimeout keeps a failing database from holding an answer back until the client gives up.
	spendTimeout = 3 * time.Second
)

// A Token is a code or a token of a grant.
type Token struct {
	// Secret is known only to whoever presents the token. Only its hash is stored.
	Secret string
	Kind   TokenKind
	// Issuer is the public URL that it was made under.
	Issuer string
	// Sealed is the person's credential of the store, which only Secret opens.
	Sealed string
	// Consent is, for a code, what the person agreed to.
	Consent string
	// Grant is nil for a code that has not been used.
	Grant *Key

	grantName string
	uses      int
	// usedAt is zero until the token's successors have been handed out.
	usedAt, expiresAt time.Time
}

// ErrDeadToken says that a token is unknown, expired, used up or of a grant that has ended.
var ErrDeadToken = errors.New("the token is not valid any more")

// NewToken returns one with a new secret.
func NewToken(kind TokenKind, issuer string) Token {
	return Token{Secret: TokenPrefix + rand.Text(), Kind: kind, Issuer: issuer}
}

// Successor returns the token that this one is traded for. It is the same at every use, so
// parallel refreshes, or the repeat of one whose answer was lost, never fork a grant.
// Sealed is random and stays on the server, so a holder cannot work it out.
func (t *Token) Successor(kind TokenKind) Token {
	mac := hmac.New(sha256.New, []byte(t.Secret))
	mac.Write([]byte(string(kind) + " " + t.Sealed))
	return Token{Secret: TokenPrefix + base32.StdEncoding.EncodeToString(mac.Sum(nil))[:26], Kind: kind, Issuer: t.Issuer}
}

// insertToken renews a token that is stored already, since an outage may have outlasted it.
func insertToken(tx *db.Tx, t Token, grant string) error {
	_, err := tx.Exec(`INSERT INTO mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)
		ON CONFLICT (store_id, hash) DO UPDATE SET expires_at = excluded.expires_at`,
		tx.Store, hashSecret(t.Secret), string(t.Kind), grant, t.Issuer, t.Sealed, t.Consent, time.Now().Add(t.Kind.Lasts()))
	return err
}

// AddCode stores an authorization code.
func (r *Keyring) AddCode(ctx context.Context, code Token) error {
	return r.db.Write(ctx, func(tx *db.Tx) error { return insertToken(tx, code, "") })
}

// findToken returns nil for a token that is unknown or expired, or whose grant has ended.
func findToken(tx *db.Tx, secret string) (*Token, error) {
	scan := func(rows db.Row) (Token, error) {
		t := Token{Secret: secret}
		err := rows.Scan(&t.Kind, &t.grantName, &t.Issuer, &t.Sealed, &t.Consent, &t.uses, db.TimeInto(&t.usedAt), db.TimeInto(&t.expiresAt))
		return t, err
	}
	t, err := db.First(tx, scan, "SELECT kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at FROM mcp_tokens WHERE store_id = ? AND hash = ?", tx.Store, hashSecret(secret))
	switch {
	case t == nil || !time.Now().Before(t.expiresAt):
		return nil, err
	case t.grantName == "":
		return t, nil
	}
	if t.Grant, err = keyNamed(tx, t.grantName); err != nil || t.Grant.Status() != "active" {
		return nil, err
	}
	return t, nil
}

// FindToken returns the token with this secret, or ErrDeadToken. It is never
// cached, so a revoked grant is dead at once in every process.
func (r *Keyring) FindToken(ctx context.Context, secret string) (t *Token, err error) {
	err = r.db.LookUp(ctx, func(tx *db.Tx) (err error) {
		t, err = findToken(tx, secret)
		return err
	})
	if t == nil && err == nil {
		return nil, ErrDeadToken
	}
	return t, err
}

// IsReplayed reports whether the token has been used up, so that whoever presents it has a copy.
func (t *Token) IsReplayed() bool {
	return !t.usedAt.IsZero() && (t.Kind == Code || time.Since(t.usedAt) > refreshGrace)
}

// Redeem trades a code or a refresh token for its successors, in one transaction.
// A code makes its grant. A replayed token ends the grant, and gives ErrDeadToken.
// A commit that seems to fail may have landed, so only Spend uses the token up.
func (r *Keyring) Redeem(ctx context.Context, secret string, grant Key, fresh []Token) error {
	var redeemed bool
	err := r.db.Write(ctx, func(tx *db.Tx) error {
		redeemed = false
		t, err := findToken(tx, secret)
		switch {
		case t == nil || t.uses >= maxRefreshUses && !t.IsReplayed():
			return err
		case t.IsReplayed():
			return revokeKey(tx, t.grantName, audit.Actor{ID: t.grantName, Transport: "oauth"}, TokenReplayed)
		}
		redeemed = true
		return t.redeem(tx, grant, fresh)
	})
	if err == nil && !redeemed {
		return ErrDeadToken
	}
	return err
}

func (t *Token) redeem(tx *db.Tx, grant Key, fresh []Token) (err error) {
	grant.ExpiresAt = time.Now().Add(RefreshToken.Lasts())
	if t.Grant == nil {
		// Nobody is told this secret: a grant is presented through its tokens.
		err = insertKey(tx, grant, rand.Text(), audit.Actor{ID: grant.CreatedBy, Transport: "oauth"})
	} else {
		_, err = tx.Exec("UPDATE mcp_keys SET expires_at = ? WHERE store_id = ? AND name = ?", grant.ExpiresAt, tx.Store, grant.Name)
	}
	for i := 0; i < len(fresh) && err == nil; i++ {
		err = insertToken(tx, fresh[i], grant.Name)
	}
	if err != nil {
		return err
	}
	if t.uses == 0 {
		// This token has reached its holder, so the one before it is spent, even if Spend failed.
		tx.Do("UPDATE mcp_tokens SET used_at = ? WHERE store_id = ? AND grant_name = ? AND uses > 0 AND used_at IS NULL", time.Now(), tx.Store, grant.Name)
	}
	// The tries during an outage count as one.
	_, err = tx.Exec("UPDATE mcp_tokens SET uses = CASE WHEN used_at IS NULL THEN 1 ELSE uses + 1 END, grant_name = ? WHERE store_id = ? AND hash = ?",
		grant.Name, tx.Store, hashSecret(t.Secret))
	return err
}

// Spend notes that a redeemed token's successors are about to be handed out.
// A code that was spent meanwhile ends its grant, and gives ErrDeadToken.
func (r *Keyring) Spend(ctx context.Context, t *Token, grant string) error {
	brief, cancel := context.WithTimeout(ctx, spendTimeout)
	defer cancel()
	var spent int64
	err := r.db.Append(brief, func(tx *db.Tx) (err error) {
		spent, err = tx.Exec("UPDATE mcp_tokens SET used_at = ? WHERE store_id = ? AND hash = ? AND used_at IS NULL", time.Now(), tx.Store, hashSecret(t.Secret))
		return err
	})
	if err != nil || spent > 0 || t.Kind != Code {
		return err
	}
	return errors.Join(ErrDeadToken, r.EndGrant(ctx, grant, TokenReplayed))
}

// EndGrant revokes a grant for a reason other than a person's choice.
func (r *Keyring) EndGrant(ctx context.Context, name string, why EndCause) error {
	return r.db.Write(ctx, func(tx *db.Tx) error { return revokeKey(tx, name, audit.Actor{ID: name, Transport: "oauth"}, why) })
}
