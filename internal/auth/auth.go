// Package auth turns every credential into one kind of Caller, for every door:
// HTTP, stdio, the console, the command line and Server.Call.
package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Authenticator asks one store, and one keyring. It is safe for concurrent use.
type Authenticator struct {
	Store   *store.Client
	Keyring *Keyring
	// AdminToken is the bootstrap credential, if there is one.
	AdminToken string
	// Pinned says that every request to Store names its store.
	Pinned bool
	// StoreOf returns the context's store, where one server has several.
	StoreOf func(context.Context) string
	// DispatchRight and AuditRight stand in on a store without the mcp module.
	DispatchRight, AuditRight string
	// Issuer is the public URL, under which grants are made. Without one there are none.
	Issuer string
	// TrailDown turns a fault of the database into an answer.
	TrailDown func(error) error

	cache      identityCache
	identities db.Rounds[[sha256.Size]byte, identity]
	keys       db.Rounds[[sha256.Size]byte, *Key]
}

// A Credential is what a door was shown.
type Credential struct {
	// Token is an agent key, or a credential of the store.
	Token string
	// Vouched is who the app that the server runs in has authenticated, if anyone.
	Vouched *service.Caller
	// Local names a caller on this machine. Without a Token, it has the rights of
	// the bootstrap credential.
	Local *service.Caller
	// Right is what the door needs: store.RightDispatch or store.RightAudit.
	Right             string
	Transport, Client string
	// Person says that the door takes only a credential of the store.
	Person bool
}

// IsKey reports whether token is an agent key of ours.
func IsKey(token string) bool { return strings.HasPrefix(token, KeyPrefix) }

// IsOurs reports whether token is an agent key or a token of a grant, neither of which the store may get.
func IsOurs(token string) bool { return IsKey(token) || strings.HasPrefix(token, TokenPrefix) }

// Authenticate finds out who presents a credential. Unless fresh, what the store
// said a moment ago will do. If Caller.Unverified is set, the caller has no
// rights, and is named only for the trail.
func (a *Authenticator) Authenticate(ctx context.Context, cred Credential, fresh bool) Caller {
	caller, err := a.resolve(ctx, cred, fresh)
	return a.finish(cred, caller, err)
}

// Confirm asks the store again about a caller whose answer came from the cache.
// An agent key is not looked up again: the ledger checks it with each write.
func (a *Authenticator) Confirm(ctx context.Context, c Caller) Caller {
	switch {
	case !c.Cached:
		return c
	case c.confirm == nil:
		return c.Again(ctx, true)
	}
	confirmed, err := c.confirm(ctx)
	return a.finish(c.credential, confirmed, err)
}

func (a *Authenticator) finish(cred Credential, caller Caller, err error) Caller {
	caller.credential = cred
	if err != nil {
		caller.Rights, caller.AllRights, caller.Unverified = nil, false, err
	}
	caller.Transport, caller.Client = cred.Transport, cred.Client
	caller.again = func(ctx context.Context, fresh bool) Caller { return a.Authenticate(ctx, cred, fresh) }
	return caller
}

func (a *Authenticator) resolve(ctx context.Context, cred Credential, fresh bool) (Caller, error) {
	switch {
	case cred.Vouched != nil:
		return a.holderOf(cred, identity{Caller: *cred.Vouched})
	case cred.Token == "" && cred.Local != nil:
		id, err := a.bootstrap(ctx, cred.Right, fresh)
		return Caller{Caller: id.as(*cred.Local), Secret: a.AdminToken, storeToken: a.AdminToken, Cached: id.cached}, err
	case cred.Token == "":
		return Caller{}, unauthorized(`authentication required: send "Authorization: Bearer <token>"`)
	case IsOurs(cred.Token) && (cred.Right != store.RightDispatch || cred.Person):
		return Caller{}, Forbidden("an agent key can only call tools; this needs a credential of the store")
	case IsKey(cred.Token) || cred.Local != nil:
		return a.keyHolder(ctx, cred.Token, fresh)
	case IsOurs(cred.Token):
		return a.grantHolder(ctx, cred.Token, fresh)
	}
	id, err := a.identify(ctx, cred.Token, fresh)
	if err != nil {
		return Caller{}, StoreRefusal(err)
	}
	return a.holderOf(cred, id)
}

func (a *Authenticator) holderOf(cred Credential, id identity) (Caller, error) {
	caller := Caller{Caller: id.Caller, Secret: cred.Token, storeToken: cred.Token, adminToken: a.AdminToken, Cached: id.cached}
	return caller, a.require(id, cred.Right)
}

// keyHolder lets in an agent key. The store is called with the bootstrap
// credential, so the key keeps only those rights that this holds too.
func (a *Authenticator) keyHolder(ctx context.Context, secret string, fresh bool) (Caller, error) {
	caller := Caller{Caller: service.Caller{ID: "key:", Kind: service.KindKey}, Secret: secret, storeToken: a.AdminToken}
	key, err := a.keys.Join(a.nameOf(ctx, secret), func() (*Key, error) {
		return a.Keyring.FindKey(context.WithoutCancel(ctx), secret)
	})
	switch {
	case err != nil:
		return caller, a.TrailDown(err)
	case key == nil:
		return caller, unauthorized("this agent key is not known here")
	}
	return a.holderOfKey(ctx, caller, key, fresh)
}

func (a *Authenticator) holderOfKey(ctx context.Context, caller Caller, key *Key, fresh bool) (Caller, error) {
	unconfirmed := caller
	caller.confirm = func(ctx context.Context) (Caller, error) { return a.holderOfKey(ctx, unconfirmed, key, true) }
	caller.ID = key.CallerID()
	caller.Profile = key.Profile
	caller.ReadOnly = key.ReadOnly
	caller.Key = key
	if status := key.Status(); status != "active" {
		return caller, unauthorized("the agent key " + key.Name + " is " + status)
	}
	bootstrap, err := a.bootstrap(ctx, store.RightDispatch, fresh)
	if err != nil {
		// Whatever the store said, it was not about the key.
		return caller, httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "agent keys cannot be served: "+err.Error())
	}
	caller.Caller = bootstrap.as(caller.Caller)
	caller.Cached = bootstrap.cached
	return caller.holding(key), nil
}

func unauthorized(message string) error {
	return httpjson.Error(http.StatusUnauthorized, "unauthorized", message)
}

// StoreRefusal passes on what the store said of a credential. Every other
// failure is a 503: a client that hears 401 throws a good token away.
func StoreRefusal(err error) error {
	if refusal, ok := errors.AsType[*service.Error](err); ok && refusal.Code != store.CodeBadReply {
		switch refusal.Status {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
			return refusal
		}
	}
	return httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "the credential could not be checked: "+err.Error())
}

// OnBehalf returns the caller of a held call, for an approver to run it. The
// store gets the approver's credential, and the call has no right that they lack.
func (a *Authenticator) OnBehalf(ctx context.Context, caller, profile string, approver Caller) (Caller, error) {
	kind, _, _ := strings.Cut(caller, ":")
	agent := approver
	agent.ID, agent.Kind, agent.Profile = caller, service.Kind(kind), profile
	agent.Client = "run by " + approver.ID
	if keyName := NameOf(caller); keyName != "" {
		agent.Kind = service.KindKey
		key, err := a.Keyring.Key(ctx, keyName)
		if err != nil {
			return Caller{}, err
		}
		agent = agent.holding(key)
	}
	agent.again = func(ctx context.Context, fresh bool) Caller {
		renewed := agent
		renewed.Unverified = approver.Again(ctx, fresh).Unverified
		return renewed
	}
	return agent, nil
}

// holding narrows c to an agent key. The dispatcher narrows a profile's holder to what its tools need.
func (c Caller) holding(key *Key) Caller {
	c.Key, c.Profile = key, cmp.Or(key.Profile, c.Profile)
	c.ReadOnly = c.ReadOnly || key.ReadOnly
	if key.Profile == "" || len(key.Rights) > 0 {
		c.Caller = Limit(c.Caller, append([]string{}, key.Rights...))
	}
	return c
}

// Check says why a caller who was let in at one door would not be at one that needs right, or returns nil.
func (a *Authenticator) Check(ctx context.Context, c Caller, right string) error {
	cred := c.credential
	cred.Right = right
	return a.Authenticate(ctx, cred, false).Unverified
}
