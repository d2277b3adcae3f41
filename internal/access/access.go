// Package access finds out who a credential of the store is, and whether it
// may call tools or read the trail.
package access

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	identityTTL   = 5 * time.Second
	maxIdentities = 1024
)

// A Gate asks one store. It is safe for concurrent use.
type Gate struct {
	Store *store.Client
	// AdminToken is the bootstrap credential, if there is one.
	AdminToken string
	// Pinned says that every request to Store names its store.
	Pinned bool
	// StoreOf returns the context's store, where one Gate serves several.
	StoreOf func(context.Context) string
	// DispatchRight and AuditRight stand in on a store without the mcp module.
	DispatchRight, AuditRight string

	cache  identityCache
	rounds rounds
}

// An Identity is what the store said of a credential.
type Identity struct {
	Caller service.Caller
	// Cached says that the store was not asked just now.
	Cached bool
	// fallback is set on a store without the mcp module's rights.
	fallback bool
}

// As returns another caller with this identity's rights.
func (id Identity) As(caller service.Caller) service.Caller {
	caller.Rights, caller.AllRights, caller.ReadOnly = id.Caller.Rights, id.Caller.AllRights, caller.ReadOnly || id.Caller.ReadOnly
	return caller
}

// Identify asks the store who token is. Unless fresh, a recent answer will do.
func (g *Gate) Identify(ctx context.Context, token string, fresh bool) (Identity, error) {
	name := token
	if g.StoreOf != nil {
		name = g.StoreOf(ctx) + "\n" + token
	}
	key := sha256.Sum256([]byte(name))
	if id, ok := g.cache.get(key); ok && !fresh {
		return id, nil
	}
	return g.rounds.join(key, func() (Identity, error) {
		asked := time.Now()
		// Others may share the answer, so this caller's hanging up must not end it.
		id, err := g.ask(store.WithToken(context.WithoutCancel(ctx), token))
		if err != nil {
			g.cache.forget(key)
			return Identity{}, err
		}
		g.cache.put(key, id, asked.Add(identityTTL))
		return id, nil
	})
}

var errNoAnswer = errors.New("the store could not be asked")

func (g *Gate) ask(ctx context.Context) (Identity, error) {
	caller, err := g.Store.WhoAmI(ctx)
	// The static token goes to the store that the address stands for. Any other
	// credential goes to its own, which may be someone else's.
	if err == nil && caller.Kind != service.KindToken && !g.Pinned {
		err = g.Store.CheckOneStore(ctx, g.AdminToken)
	}
	if err != nil || caller.Has(store.RightDispatch) || caller.Has(store.RightAudit) {
		return Identity{Caller: caller}, err
	}
	hasModule, err := g.Store.HasModule(ctx)
	return Identity{Caller: caller, fallback: !hasModule}, err
}

// ErrNoAdminToken says that there is no bootstrap credential.
var ErrNoAdminToken = errors.New("a token of the store is needed: set GOCOMMERCE_ADMIN_TOKEN (in a Go program, Config.AdminToken)")

// Bootstrap identifies the bootstrap credential, which must hold right.
func (g *Gate) Bootstrap(ctx context.Context, right string, fresh bool) (Identity, error) {
	if g.AdminToken == "" {
		return Identity{}, ErrNoAdminToken
	}
	id, err := g.Identify(ctx, g.AdminToken, fresh)
	if err == nil {
		err = g.Require(id, right)
	}
	if err != nil {
		return Identity{}, fmt.Errorf("%w (while checking GOCOMMERCE_ADMIN_TOKEN, or Config.AdminToken, with the store)", err)
	}
	return id, nil
}

// Require checks store.RightDispatch or store.RightAudit.
func (g *Gate) Require(id Identity, right string) error {
	needed, note := right, ""
	if id.fallback {
		standIn := g.DispatchRight
		if right == store.RightAudit {
			standIn = g.AuditRight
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
	return &service.Error{Status: http.StatusForbidden, Code: "forbidden", Message: fmt.Sprintf(format, args...)}
}

// An identityCache spares reads a round trip to the store.
type identityCache struct {
	mu      sync.Mutex
	entries map[[sha256.Size]byte]cachedIdentity
}

type cachedIdentity struct {
	Identity
	until time.Time
}

func (c *identityCache) get(key [sha256.Size]byte) (Identity, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	return entry.Identity, time.Now().Before(entry.until)
}

func (c *identityCache) put(key [sha256.Size]byte, id Identity, until time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxIdentities {
		c.entries = map[[sha256.Size]byte]cachedIdentity{}
	}
	id.Cached = true
	c.entries[key] = cachedIdentity{id, until}
}

func (c *identityCache) forget(key [sha256.Size]byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}
