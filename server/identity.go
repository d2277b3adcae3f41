package server

import (
	"cmp"
	"context"
	"crypto/sha256"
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

// An identity is what the store said of a credential.
type identity struct {
	caller service.Caller
	// fallback is set on a store without the mcp module's rights.
	fallback bool
	// cached says that the store was not asked just now.
	cached bool
}

// identify asks the store who token is. Unless fresh, a recent answer will do.
func (s *Server) identify(ctx context.Context, token string, fresh bool) (identity, error) {
	key := sha256.Sum256([]byte(s.cfg.Engine.store(ctx) + "\n" + token))
	if id, ok := s.identities.get(key); ok && !fresh {
		return id, nil
	}
	asked := time.Now()
	id, err := s.askStore(store.WithToken(ctx, token))
	if err != nil {
		s.identities.forget(key)
		return identity{}, err
	}
	s.identities.put(key, id, asked.Add(identityTTL))
	return id, nil
}

func (s *Server) askStore(ctx context.Context) (identity, error) {
	caller, err := s.store.WhoAmI(ctx)
	// The static token goes to the store that the address stands for. Any other
	// credential goes to its own, which may be someone else's.
	if err == nil && caller.Kind != service.KindToken && s.cfg.StoreID == "" && s.cfg.Engine == nil {
		err = s.store.CheckOneStore(ctx, s.cfg.AdminToken)
	}
	if err != nil || caller.Has(store.RightDispatch) || caller.Has(store.RightAudit) {
		return identity{caller: caller}, err
	}
	hasModule, err := s.store.HasModule(ctx)
	return identity{caller: caller, fallback: !hasModule}, err
}

// require checks one of the two rights that open this server's own routes.
func (s *Server) require(id identity, right string) error {
	needed, note := right, ""
	if id.fallback {
		standIn := s.cfg.DispatchRight
		if right == store.RightAudit {
			standIn = s.cfg.AuditRight
		}
		needed, note = cmp.Or(standIn, store.RightOperate), ", which stands in for "+right+" on a store without the mcp module"
	}
	if id.caller.Has(needed) {
		return nil
	}
	return forbidden("%s lacks the right %s%s", id.caller.ID, needed, note)
}

func forbidden(format string, args ...any) error {
	return &service.Error{Status: http.StatusForbidden, Code: "forbidden", Message: fmt.Sprintf(format, args...)}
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
