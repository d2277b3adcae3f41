package query

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
)

// A sourceState says how far a copy's rows of one source can be trusted.
type sourceState struct {
	zone *time.Location
	// isWhole is false until a pass has ended that began after the last change which names no record.
	isWhole bool
	// passedAt is when the last pass began that has ended, and asOf when the rows were last known to be right.
	passedAt, asOf time.Time
	took           time.Duration
	records        int
	// hasRows is true once a pass has begun.
	hasRows bool
	pass    *pass
	// changed has the ids that have yet to be read again, by their kind of record.
	changed map[string]map[int]bool
}

// A pass reads a whole source. It replaces records one by one, so that the rows stay whole meanwhile.
type pass struct {
	done chan struct{}
	err  error
	// isOutdated says that a change which names no record has come since it began.
	isOutdated bool
	// newer are the records that have been read again since it began.
	newer       map[int]bool
	read, total atomic.Int64
}

const largeSource = 5000

// startPass needs c.mu, and the source's feeds to have been read.
func (c *shopCopy) startPass(source *Source, state *sourceState) {
	p, isFirst, began := &pass{done: make(chan struct{}), newer: map[int]bool{}}, !state.hasRows, time.Now()
	state.pass, state.hasRows, state.changed = p, true, keptIf(state.isWhole, state.changed)
	c.loads.Go(func() {
		defer close(p.done)
		ctx := inflight.Detach(c.background)
		zone, err := c.Shop.TimeZone(ctx)
		records := 0
		if err == nil {
			records, err = c.fill(ctx, c.makerOf(source, zone), p, isFirst)
		}
		// Go would keep what the pages took, and statements cannot use that: SQLite has its own memory.
		if records > largeSource {
			debug.FreeOSMemory()
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if state.pass, p.err = nil, err; err == nil {
			state.zone, state.isWhole, state.records = zone, !p.isOutdated, records
			state.passedAt, state.took = began, time.Since(began)
			state.asOf = latest(state.asOf, began)
		}
	})
}

// keptIf forgets changes that a pass will see anyway, unless the rows are in use meanwhile.
func keptIf(isInUse bool, changed map[string]map[int]bool) map[string]map[int]bool {
	if isInUse {
		return changed
	}
	return map[string]map[int]bool{}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// fill writes one batch while it reads the next.
func (c *shopCopy) fill(ctx context.Context, m maker, p *pass, isFirst bool) (records int, err error) {
	batches, seen := make(chan *batch, 1), map[int]bool{}
	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return m.readAll(reading, p, func(b *batch) {
			select {
			case batches <- b:
			case <-reading.Done():
			}
		})
	})
	group.Go(func() error {
		for b := range batches {
			stale := b.keys
			if isFirst {
				stale = nil
			}
			if err := c.write(ctx, m.source, p, stale, b); err != nil {
				return err
			}
			for _, key := range b.keys {
				seen[key] = true
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil || isFirst {
		return len(seen), err
	}
	return len(seen), c.removeUnseen(ctx, m, p, seen)
}

func (c *shopCopy) write(ctx context.Context, source *Source, p *pass, stale []int, b *batch) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.replace(ctx, source, stale, b, p.newer)
}

// removeUnseen first asks for each of a few if the list reorders, since a pass misses a row that moves meanwhile.
func (c *shopCopy) removeUnseen(ctx context.Context, m maker, p *pass, seen map[int]bool) (err error) {
	var gone []int
	for _, t := range c.tablesOf(m.source) {
		keys, err := c.keysWhere(ctx, t.key, nil)
		if err != nil {
			return err
		}
		gone = append(gone, slices.DeleteFunc(keys, func(key int) bool { return seen[key] })...)
	}
	gone = slices.Compact(slices.Sorted(slices.Values(gone)))
	found := new(batch)
	if m.source.One != nil && slices.Contains(m.source.List.Reorders, "*") && len(gone) <= fewRecords {
		if found, err = m.readEach(ctx, gone); err != nil {
			return err
		}
	}
	return c.write(ctx, m.source, p, gone, found)
}

// readAll gives each record in one batch only. With for_each, a record has rows in several lists, so all are one batch.
func (m maker) readAll(ctx context.Context, p *pass, give func(*batch)) error {
	if m.source.ForEach == nil {
		return m.source.List.each(ctx, m.source.Input, func(rows []any, total int) {
			b := new(batch)
			m.add(b, rows, true, nil)
			give(b)
			p.read.Add(int64(len(rows)))
			p.total.Store(int64(total))
		})
	}
	var outers []any
	if err := m.source.ForEach.each(ctx, map[string]any{}, func(rows []any, _ int) { outers = append(outers, rows...) }); err != nil {
		return err
	}
	p.total.Store(int64(len(outers)))
	b := new(batch)
	for _, outer := range outers {
		input := maps.Clone(m.source.Input)
		input["id"] = at(outer, []string{"id"})
		if err := m.source.List.each(ctx, input, func(rows []any, _ int) { m.add(b, rows, true, outer) }); err != nil && !isGone(err) {
			return err
		}
		p.read.Add(1)
	}
	give(b)
	return nil
}

// each visits every row of a list, a page at a time.
func (s *Service) each(ctx context.Context, input map[string]any, visit func(rows []any, total int)) error {
	if s.Paged {
		return s.Each(ctx, input, visit)
	}
	reply, err := s.Call(ctx, input)
	if err != nil {
		return err
	}
	rows, err := recordsIn(reply.Data)
	visit(rows, len(rows))
	return err
}
