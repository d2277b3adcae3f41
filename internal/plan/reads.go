package plan

import (
	"context"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A readCache gives all the effects of a plan one view of each record: the view
// that its lookups had, so that no edit can slip in between the two.
type readCache struct {
	mu      sync.Mutex
	entries map[string]func() (any, error)
	// stored has what cannot be found again in the lookups' rows.
	stored jsonvalue.Object
	// storesAll has every value stored that is read, and only those.
	storesAll bool
}

func newReadCache() *readCache {
	return &readCache{entries: map[string]func() (any, error){}, stored: jsonvalue.Object{}}
}

func readKey(service string, input map[string]any) string { return jsonvalue.Hash(service, input) }

func (c *readCache) put(key string, value any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.storesAll && c.entries[key] != nil {
		// Another row has been planned on that view.
		return
	}
	c.entries[key] = func() (any, error) { return value, nil } //nolint:unparam // other entries can fail
}

func (c *readCache) add(s *registry.Contract, input map[string]any, value any) {
	key := readKey(s.Name, input)
	if c.put(key, value); !c.storesAll {
		c.store(key, value)
	}
}

func (c *readCache) store(key string, value any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stored[key] = value
}

// addRows notes each looked-up row as the answer to a read of it alone.
func (c *readCache) addRows(p *Plan) {
	for _, lookup := range p.Tool.Lookups {
		getter := lookup.Request.Service.RowsOf
		pages := []any{p.Scope[lookup.Name]}
		if lookup.ForEach != nil {
			pages, _ = pages[0].([]any)
		}
		for _, page := range pages {
			rows, isList := page.([]any)
			if !isList {
				rows = []any{page}
			}
			for _, row := range rows {
				if fields, _ := row.(map[string]any); getter != "" && fields["id"] != nil {
					c.put(readKey(getter, map[string]any{"id": fields["id"]}), row)
				}
			}
		}
	}
}

// read asks the store at most once for each request. c may be nil.
func (c *readCache) read(ctx context.Context, store Store, l registry.Lookup, input map[string]any) (any, error) {
	if c == nil {
		return read(ctx, store, l, input)
	}
	key := readKey(l.Request.Service.Name, input)
	if l.All {
		key += " all"
	}
	c.mu.Lock()
	entry, isKnown := c.entries[key]
	if !isKnown {
		entry = sync.OnceValues(func() (any, error) { return read(ctx, store, l, input) })
		c.entries[key] = entry
	}
	c.mu.Unlock()
	value, err := entry()
	if err == nil && (!isKnown || c.storesAll) {
		c.store(key, value)
	}
	return value, err
}
