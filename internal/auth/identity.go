package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	identityTTL   = 5 * time.Second
	maxIdentities = 1024
)

// An identity is what the store said of a credential.
type identity struct {
	Caller service.Caller
	// cached says that the store was not asked just now.
	cached bool
	// fallback is set on a store without the mcp module's rights.
	fallback bool
}

// as returns another caller with this identity's rights.
func (id identity) as(caller service.Caller) service.Caller {
	caller.Rights = id.Caller.Rights
	caller.AllRights = id.Caller.AllRights
	caller.ReadOnly = caller.ReadOnly || id.Caller.ReadOnly
	return caller
}

// identify asks the store who token is. Unless fresh, a recent answer will do.
func (a *Authenticator) identify(ctx context.Context, token string, fresh bool) (identity, error) {
	key := a.nameOf(ctx, token)
	if id, ok := a.cache.get(key); ok && !fresh {
		return id, nil
	}
	return a.identities.Join(key, func() (identity, error) {
		asked := time.Now()
		// Others may share the answer, so this caller's hanging up must not end it.
		id, err := a.ask(store.WithToken(context.WithoutCancel(ctx), token))
		if err != nil {
			a.cache.forget(key)
			return identity{}, err
		}
		a.cache.put(key, id, asked.Add(identityTTL))
		return id, nil
	})
}

func (a *Authenticator) ask(ctx context.Context) (identity, error) {
	caller, err := a.Store.WhoAmI(ctx)
	// The static token goes to the store that the address stands for. Any other
	// credential goes to its own, which may be someone else's.
	if err == nil && caller.Kind != service.KindToken && !a.Pinned {
		err = a.Store.CheckOneStore(ctx, a.AdminToken)
	}
	if err != nil || caller.Has(store.RightDispatch) || caller.Has(store.RightAudit) {
		return identity{Caller: caller}, err
	}
	hasModule, err := a.Store.HasModule(ctx)
	return identity{Caller: caller, fallback: !hasModule}, err
}

// ErrNoAdminToken says that there is no bootstrap credential.
var ErrNoAdminToken = errors.New("the store's admin token is needed: set GOCOMMERCE_ADMIN_TOKEN (in a Go program, Config.AdminToken)")

// bootstrap identifies the bootstrap credential, which must hold right.
func (a *Authenticator) bootstrap(ctx context.Context, right string, fresh bool) (identity, error) {
	if a.AdminToken == "" {
		return identity{}, ErrNoAdminToken
	}
	id, err := store.Patiently(ctx, func() (identity, error) { return a.identify(ctx, a.AdminToken, fresh) })
	if err == nil {
		err = a.require(id, right)
	}
	if err != nil {
		return identity{}, fmt.Errorf("%w (while checking GOCOMMERCE_ADMIN_TOKEN, or Config.AdminToken, with the store)", err)
	}
	return id, nil
}

// require checks store.RightDispatch or store.RightAudit.
func (a *Authenticator) require(id identity, right string) error {
	needed, note := right, ""
	if id.fallback {
		standIn := a.DispatchRight
		if right == store.RightAudit {
			standIn = a.AuditRight
		}
		needed, note = cmp.Or(standIn, store.RightOperate), ", which stands in for "+right+" on a store without the mcp module"
	}
	if id.Caller.Has(needed) {
		return nil
	}
	return Forbidden("%s lacks the right %s%s", id.Caller.ID, needed, note)
}

// Forbidden makes a 403.
func Forbidden(format string, args ...any) error {
	return httpjson.Refuse(http.StatusForbidden, format, args...)
}

// An identityCache spares reads a round trip to the store.
type identityCache struct {
	mu      sync.Mutex
	entries map[[sha256.Size]byte]cachedIdentity
}

type cachedIdentity struct {
	identity
	until time.Time
}

func (c *identityCache) get(key [sha256.Size]byte) (identity, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	return entry.identity, time.Now().Before(entry.until)
}

func (c *identityCache) put(key [sha256.Size]byte, id identity, until time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxIdentities {
		c.entries = map[[sha256.Size]byte]cachedIdentity{}
	}
	id.cached = true
	c.entries[key] = cachedIdentity{id, until}
}

func (c *identityCache) forget(key [sha256.Size]byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}

// nameOf stands for a credential in the context's store.
func (a *Authenticator) nameOf(ctx context.Context, token string) [sha256.Size]byte {
	if a.StoreOf != nil {
		token = a.StoreOf(ctx) + "\n" + token
	}
	return sha256.Sum256([]byte(token))
}
