package plan

import (
	"context"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A readCache gives all the effects of a plan one view of each record: the view
// that its lookups had, so that no edit can slip in between the two.
type readCache struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry
	// stored has what cannot be found again in the lookups' rows.
	stored map[string]*keptRecord
	// storesAll has every value stored that is read, and only those.
	storesAll bool
	// keepsText is set in a plan that may have many records.
	keepsText bool
	squeezer  squeezer
}

// A cacheEntry has its record, or why there is none, once it has been filled.
type cacheEntry struct {
	fill   sync.Once
	record *keptRecord
	err    error
}

func newReadCache() *readCache {
	return &readCache{entries: map[string]*cacheEntry{}, stored: map[string]*keptRecord{}}
}

func readKey(service string, input map[string]any) string { return jsonvalue.Hash(service, input) }

func (c *readCache) put(key string, record *keptRecord) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.storesAll && c.entries[key] != nil {
		// Another row has been planned on that view.
		return
	}
	c.entries[key] = &cacheEntry{record: record}
}

func (c *readCache) add(s *registry.Contract, input map[string]any, record *keptRecord) {
	key := readKey(s.Name, input)
	if c.put(key, record); !c.storesAll {
		c.store(key, record)
	}
}

func (c *readCache) store(key string, record *keptRecord) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stored[key] = record
}

// writeWith writes an encoded storedPlan with its reads. An encoder would hold several copies of them.
func (c *readCache) writeWith(w io.Writer, plan []byte) {
	text := []byte(`{"reads":{`)
	for i, key := range slices.Sorted(maps.Keys(c.stored)) {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(jsonvalue.AppendValue(text, key), ':')
		text = append(text, c.stored[key].encoded()...)
		_, _ = w.Write(text)
		text = text[:0]
	}
	_, _ = w.Write(append(text, "},"...))
	_, _ = w.Write(plan[1:])
}

// dropUnread forgets the lookups that no effect has taken for its own read.
func (c *readCache) dropUnread() {
	maps.DeleteFunc(c.entries, func(key string, entry *cacheEntry) bool { return c.stored[key] == nil && entry.err == nil })
}

// keep returns a record in the form that the plan holds it in. c may be nil.
func (c *readCache) keep(value any) *keptRecord {
	if c == nil || !c.keepsText {
		return &keptRecord{value: value}
	}
	record := c.squeezer.keep(value)
	record.decoded.get(func() any { return value })
	return record
}

// restore takes in the records of a stored plan.
func (c *readCache) restore(stored map[string]*keptRecord) {
	for key, record := range stored {
		if record == nil {
			// A reply of null is read as no record at all.
			record = new(keptRecord)
		} else {
			record.squeezed = c.squeezer.squeeze(record.encoded())
		}
		c.put(key, record)
	}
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
					c.put(readKey(getter, map[string]any{"id": fields["id"]}), c.keepRow(p, row))
				}
			}
		}
	}
}

// keepRow leaves a row as it is if the plan's lookups hold it anyway.
func (c *readCache) keepRow(p *Plan, row any) *keptRecord {
	if p.Row.Number == 0 {
		return &keptRecord{value: row}
	}
	return c.keep(row)
}

// read asks the store at most once for each request. c may be nil.
func (c *readCache) read(ctx context.Context, store Store, l registry.Lookup, input map[string]any) (*keptRecord, error) {
	if c == nil {
		value, err := read(ctx, store, l, input)
		return c.keep(value), err
	}
	key := readKey(l.Request.Service.Name, input)
	if l.All {
		key += " all"
	}
	c.mu.Lock()
	entry, isKnown := c.entries[key]
	if !isKnown {
		entry = new(cacheEntry)
		c.entries[key] = entry
	}
	c.mu.Unlock()
	entry.fill.Do(func() {
		if entry.record == nil {
			value, err := read(ctx, store, l, input)
			entry.record, entry.err = c.keep(value), err
		}
	})
	if entry.err == nil && (!isKnown || c.storesAll) {
		c.store(key, entry.record)
	}
	return entry.record, entry.err
}
