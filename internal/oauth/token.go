package oauth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const maxForm = 16 << 10

var errDeadGrant = &fault{"invalid_grant", "the code or token is unknown, expired, used or revoked; connect again"}

// readForm also takes the client's id from a Basic header, where some clients put it with an empty secret.
func readForm(w http.ResponseWriter, r *http.Request) (url.Values, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil || len(r.PostForm) == 0 {
		return nil, &fault{"invalid_request", "the body must be a form (application/x-www-form-urlencoded) of at most 16 KiB"}
	}
	dropEmpty(r.PostForm)
	if isRepeated(r.PostForm) {
		return nil, errRepeated
	}
	if id, _, given := r.BasicAuth(); given && r.PostForm.Get("client_id") == "" {
		id, _ = url.QueryUnescape(id) // one that cannot be read matches no client
		r.PostForm.Set("client_id", id)
	}
	return r.PostForm, nil
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) error {
	form, err := readForm(w, r)
	if err != nil {
		return err
	}
	if f := s.checkResource(form["resource"]); f != nil {
		return f
	}
	// A replay ends its grant even if the client hangs up.
	ctx := context.WithoutCancel(r.Context())
	presented, grant, err := s.presented(ctx, form)
	var answer map[string]any
	if err == nil {
		answer, err = s.redeem(ctx, presented, grant, accessKind(presented, form))
	}
	if err == nil {
		err = s.spend(r.Context(), presented, grant)
	}
	if errors.Is(err, auth.ErrDeadToken) {
		return errDeadGrant
	} else if err != nil {
		return err
	}
	return httpjson.Write(w, http.StatusOK, answer)
}

// accessKind lets a refresh narrow the access token. The refresh token keeps the grant's scope (RFC 6749, section 6).
func accessKind(presented *auth.Token, form url.Values) auth.TokenKind {
	if presented.Kind == auth.RefreshToken && asksOnlyToRead(form) {
		return auth.ReadToken
	}
	return auth.AccessToken
}

// spend uses the token up, unless the client has stopped waiting and so must try again.
func (s *Server) spend(ctx context.Context, presented *auth.Token, grant auth.Key) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.Keyring.Spend(context.WithoutCancel(ctx), presented, grant.Name)
	if err == nil || errors.Is(err, auth.ErrDeadToken) {
		return err
	}
	// The write may have landed, so withholding the successors could end the grant.
	s.Log.Warn("a token may stay good until its successor is used", "grant", grant.Name, "error", err)
	return nil
}

// presented returns the form's code or refresh token, and its grant, if this client may use it.
func (s *Server) presented(ctx context.Context, form url.Values) (*auth.Token, auth.Key, error) {
	kind, field := auth.Code, "code"
	switch form.Get("grant_type") {
	case "":
		return nil, auth.Key{}, &fault{"invalid_request", "grant_type is needed"}
	case "authorization_code":
	case "refresh_token":
		kind, field = auth.RefreshToken, "refresh_token"
	default:
		return nil, auth.Key{}, &fault{"unsupported_grant_type", "grant_type must be authorization_code or refresh_token"}
	}
	if form.Get(field) == "" || form.Get("client_id") == "" {
		return nil, auth.Key{}, &fault{"invalid_request", field + " and client_id are needed"}
	}
	token, err := s.Keyring.FindToken(ctx, form.Get(field))
	if err != nil {
		return nil, auth.Key{}, err
	}
	var agreed consent
	switch {
	case token.Kind != kind || token.Issuer != s.Issuer:
		return nil, auth.Key{}, errDeadGrant
	case kind == auth.RefreshToken:
		agreed.Grant = *token.Grant
	case json.Unmarshal([]byte(token.Consent), &agreed) != nil || !agreed.isProvenBy(form):
		return nil, auth.Key{}, &fault{"invalid_grant", "code_verifier or redirect_uri is not that of the authorization request"}
	}
	if agreed.Grant.ClientID != form.Get("client_id") {
		return nil, auth.Key{}, &fault{"invalid_grant", "it was issued to another client"}
	}
	return token, agreed.Grant, nil
}

var verifier = regexp.MustCompile(`^[A-Za-z0-9._~-]{43,128}$`)

// isProvenBy lets redirect_uri be left out, as OAuth 2.1 does: PKCE binds the code already.
func (c consent) isProvenBy(form url.Values) bool {
	sum := sha256.Sum256([]byte(form.Get("code_verifier")))
	return verifier.MatchString(form.Get("code_verifier")) && (!form.Has("redirect_uri") || form.Get("redirect_uri") == c.Redirect) &&
		subtle.ConstantTimeCompare([]byte(base64.RawURLEncoding.EncodeToString(sum[:])), []byte(c.Challenge)) == 1
}

// redeem asks the store first, so that an outage uses nothing up.
func (s *Server) redeem(ctx context.Context, presented *auth.Token, grant auth.Key, kind auth.TokenKind) (map[string]any, error) {
	if presented.IsReplayed() {
		return nil, s.Keyring.Redeem(ctx, presented.Secret, grant, nil)
	}
	person, err := s.Auth.PersonBehind(ctx, presented, true)
	if (auth.Caller{Unverified: err}).Ended() {
		return nil, auth.ErrDeadToken
	} else if err != nil {
		return nil, err
	}
	if person.Kind == service.KindUser && presented.Kind == auth.RefreshToken {
		if err := s.Store.ExtendSession(auth.With(ctx, person)); err != nil {
			s.Log.Warn("a grant's session with the store was not extended", "grant", grant.Name, "error", err)
		}
	}
	access := person.SealFor(presented.Successor(kind))
	refresh := person.SealFor(presented.Successor(auth.RefreshToken))
	scope := scopeRead + " " + scopeWrite
	if grant.ReadOnly || kind == auth.ReadToken {
		scope = scopeRead
	}
	answer := map[string]any{
		"access_token": access.Secret, "token_type": "Bearer", "expires_in": int(access.Kind.Lasts().Seconds()),
		"refresh_token": refresh.Secret, "scope": scope,
	}
	return answer, s.Keyring.Redeem(ctx, presented.Secret, grant, []auth.Token{access, refresh})
}

// revoke ends the whole grant, whichever of its tokens it is given. An unknown one is no error (RFC 7009).
func (s *Server) revoke(w http.ResponseWriter, r *http.Request) error {
	form, err := readForm(w, r)
	if err != nil {
		return err
	}
	if form.Get("token") == "" {
		return &fault{"invalid_request", "token is needed"}
	}
	token, err := s.Keyring.FindToken(r.Context(), form.Get("token"))
	switch {
	case errors.Is(err, auth.ErrDeadToken) || (err == nil && token.Grant == nil):
	case err != nil:
		return err
	case form.Get("client_id") != "" && form.Get("client_id") != token.Grant.ClientID:
		return &fault{"invalid_grant", "it was issued to another client"}
	default:
		if err := s.Keyring.EndGrant(context.WithoutCancel(r.Context()), token.Grant.Name, "the app disconnected"); err != nil {
			return err
		}
	}
	return httpjson.Write(w, http.StatusOK, struct{}{})
}
