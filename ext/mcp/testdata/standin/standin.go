// Package standin lets tests steer and observe the stand-in engine. It is a
// package apart so that the stand-in exports nothing that the engine lacks.
package standin

import (
	"context"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// FirstStore is the store of a fresh install.
const FirstStore = "store_01JF1RST000000000000000000"

// Controls belong to one app.
type Controls struct {
	shops map[string]*sandbox.Store

	mu        sync.Mutex
	labels    []string
	agentKeys []string
	brands    map[string]string
}

// byApp is global because the engine's Config has no field to pass Controls in.
var byApp sync.Map

// Attach gives a new app its controls.
func Attach(app any, shops map[string]*sandbox.Store) *Controls {
	c := &Controls{shops: shops, brands: map[string]string{}}
	byApp.Store(app, c)
	return c
}

// For returns the controls of a *gocommerce.App.
func For(app any) *Controls {
	c, _ := byApp.Load(app)
	return c.(*Controls)
}

// Shop returns a store's sandbox, which issues its sessions and keys.
func (c *Controls) Shop(store string) *sandbox.Store { return c.shops[store] }

// RecordWrite notes the actor label of a write to a core route.
func (c *Controls) RecordWrite(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.labels = append(c.labels, Label(ctx))
}

// WriteLabels returns what RecordWrite noted, in order.
func (c *Controls) WriteLabels() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.labels)
}

// MarkAgentKey gives one of the sandbox's keys the kind "agent".
func (c *Controls) MarkAgentKey(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.agentKeys = append(c.agentKeys, token)
}

// Key returns a key's id and kind, which the admin API does not tell.
func (c *Controls) Key(token string) (id int64, kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id = int64(crc32.ChecksumIEEE([]byte(token))) + 1
	if slices.Contains(c.agentKeys, token) {
		return id, "agent"
	}
	return id, "integration"
}

// SetBrand makes a store refuse operators who come by any other host.
func (c *Controls) SetBrand(store, host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.brands[store] = host
}

// OnBrand reports whether an operator may reach the store by this host.
func (c *Controls) OnBrand(store, host string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	brand, ok := c.brands[store]
	return !ok || brand == host
}
