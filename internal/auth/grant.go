package auth

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var errDeadToken = unauthorized("this token has expired or been revoked")

// grantHolder lets in an access token. The store is called with the credential
// of the person who consented, so the grant never has a right that they lack now.
func (a *Authenticator) grantHolder(ctx context.Context, secret string, fresh bool) (Caller, error) {
	caller := Caller{Caller: service.Caller{ID: GrantPrefix, Kind: service.KindKey}, Secret: secret}
	token, err := a.Keyring.FindToken(ctx, secret)
	switch {
	case errors.Is(err, ErrDeadToken):
		return caller, errDeadToken
	case err != nil:
		return caller, a.TrailDown(err)
	case (token.Kind != AccessToken && token.Kind != ReadToken) || token.Issuer != a.Issuer:
		return caller, errDeadToken
	}
	return a.holderOfGrant(ctx, caller, token, fresh)
}

func (a *Authenticator) holderOfGrant(ctx context.Context, caller Caller, token *Token, fresh bool) (Caller, error) {
	unconfirmed := caller
	caller.ID = token.Grant.CallerID()
	caller.confirm = func(ctx context.Context) (Caller, error) { return a.holderOfGrant(ctx, unconfirmed, token, true) }
	person, err := a.PersonBehind(ctx, token, fresh)
	if err != nil {
		return caller, err
	}
	caller.Caller = identity{Caller: person.Caller}.as(caller.Caller)
	caller.storeToken, caller.adminToken, caller.Cached = person.storeToken, person.adminToken, person.Cached
	caller.ReadOnly = token.Kind == ReadToken
	return caller.holding(token.Grant), nil
}

// PersonBehind returns who consented to a token's grant. If the store no longer
// lets them call tools, the grant ends for good, and the error is a 401.
func (a *Authenticator) PersonBehind(ctx context.Context, token *Token, fresh bool) (Caller, error) {
	storeToken, err := unseal(token.Secret, token.Sealed)
	if err != nil {
		return Caller{}, errDeadToken
	}
	person := a.Authenticate(ctx, Credential{Token: storeToken, Right: store.RightDispatch, Person: true}, fresh)
	if !person.Ended() {
		return person, person.Unverified
	}
	// The engine also answers 401 when it cannot read its own table of sessions.
	if err := a.Store.Ready(ctx); err != nil {
		return Caller{}, httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "the credential could not be checked: the store is not ready")
	}
	if token.Grant != nil {
		if err := a.Keyring.EndGrant(context.WithoutCancel(ctx), token.Grant.Name, SignInEnded); err != nil {
			return Caller{}, a.TrailDown(err)
		}
	}
	return Caller{}, unauthorized("the person who gave this grant has signed out or lost their rights; connect again")
}

// StoreToken returns the credential that the store gets for the context's caller.
func StoreToken(ctx context.Context) string { return From(ctx).storeToken }

// SealFor returns the token with the caller's credential of the store in it.
// Neither a backup nor another replica can open that without the token.
func (c Caller) SealFor(token Token) Token {
	token.Sealed = base64.RawStdEncoding.EncodeToString(sealer(token.Secret).Seal(nil, nil, []byte(c.storeToken), nil))
	return token
}

func unseal(secret, sealed string) (string, error) {
	data, err := base64.RawStdEncoding.DecodeString(sealed)
	if err == nil {
		data, err = sealer(secret).Open(nil, nil, data, nil)
	}
	return string(data), err
}

// sealer's key has nothing in common with the hash that the token is stored under.
func sealer(secret string) cipher.AEAD {
	// These fail only for a length that is not the fixed one here.
	key, _ := hkdf.Key(sha256.New, []byte(secret), nil, "gocommerce-mcp grant", 32)
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
