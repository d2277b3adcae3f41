package query

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// passEvery is how old a source may grow before a pass looks for what no feed tells.
	passEvery = 15 * time.Minute
	// passEveryWithoutFeeds is that for one whose feeds cannot be read.
	passEveryWithoutFeeds = 30 * time.Second
	// restFactor keeps passes to a twentieth of the time, in a large shop.
	restFactor  = 20
	concurrency = 4
	// fewRecords is how many are always worth reading one by one.
	fewRecords = 200
)

// catchUp brings some sources up to a moment. It returns the passes that must end first, and those that are only due.
func (c *shopCopy) catchUp(ctx context.Context, sources []*Source, asked time.Time) (needed, due []*pass, err error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	records, isLost, err := c.trail(ctx)
	if err != nil {
		return nil, nil, err
	}
	c.note(changesOf(records), isLost, nil)
	c.relist()
	c.readFeeds(ctx, sources, asked)
	if c.relist() {
		c.readFeeds(ctx, sources, asked)
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	for _, source := range sources {
		if err := c.readChanged(ctx, source); err != nil {
			return nil, nil, err
		}
		switch p, isNeeded := c.passOf(source); {
		case isNeeded:
			needed = append(needed, p)
		case p != nil:
			due = append(due, p)
		}
	}
	return needed, due, nil
}

// readFeeds leaves out those that another call has read since the moment.
func (c *shopCopy) readFeeds(ctx context.Context, sources []*Source, asked time.Time) {
	var group errgroup.Group
	var begun []*Feed
	for _, source := range sources {
		for _, f := range source.Feeds {
			if c.feeds[f] == nil {
				c.feeds[f] = new(feedState)
			}
			state := c.feeds[f]
			if slices.Contains(begun, f) || (state.readAt.After(asked) && (f.ForEach == nil || !state.listedAt.IsZero())) {
				continue
			}
			begun = append(begun, f)
			group.Go(func() error {
				began := time.Now()
				changes, isLost, err := c.readFeed(ctx, f, state)
				if state.works = err == nil; ctx.Err() == nil {
					state.readAt = began
				}
				c.note(changes, isLost, f)
				return nil
			})
		}
	}
	_ = group.Wait() // a feed that fails shows in the answer's age
}

// relist has a feed look for new lists, if a record of the kind that its for_each reads has changed.
func (c *shopCopy) relist() (hasAny bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for f, state := range c.feeds {
		if c.listsChanged[f] {
			state.listedAt, hasAny = time.Time{}, true
		}
	}
	clear(c.listsChanged)
	return hasAny
}

// note gives changes to the sources that follow them. from is nil for the trail.
func (c *shopCopy) note(changes []change, isLost bool, from *Feed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.Feeds {
		if f.ForEach != nil && slices.ContainsFunc(changes, func(one change) bool { return strings.EqualFold(one.kind, f.ForEach.Data.Elem.Name) }) {
			c.listsChanged[f] = true
		}
	}
	for source, state := range c.sources {
		if isLost && (from == nil || slices.Contains(source.Feeds, from)) {
			state.outdate()
		}
		for _, one := range changes {
			column, isFollowed := source.follows[one.kind]
			switch {
			case !isFollowed:
			case column == nil || one.id == 0 || !slices.Contains(c.columns[column.Table], column):
				state.outdate()
			case state.changed[one.kind] == nil:
				state.changed[one.kind] = map[int]bool{one.id: true}
			default:
				state.changed[one.kind][one.id] = true
			}
		}
	}
}

func (state *sourceState) outdate() {
	state.isWhole = false
	if state.pass != nil {
		state.pass.isOutdated = true
	}
}

// passOf starts a pass if one is needed or due, and returns any that is under way.
func (c *shopCopy) passOf(source *Source) (p *pass, isNeeded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sources[source] == nil {
		c.sources[source] = new(sourceState)
	}
	state, every := c.sources[source], passEvery
	told := time.Now()
	for _, f := range source.Feeds {
		if !c.feeds[f].works {
			every = passEveryWithoutFeeds
		} else if c.feeds[f].readAt.Before(told) {
			told = c.feeds[f].readAt
		}
	}
	if source.Feeds == nil {
		every = passEveryWithoutFeeds
	}
	if state.isWhole && every == passEvery {
		state.asOf = latest(state.asOf, told)
	}
	if state.pass == nil && (!state.isWhole || time.Since(state.passedAt) > max(every, restFactor*state.took)) {
		c.startPass(source, state)
	}
	return state.pass, !state.isWhole
}

// readChanged reads again the records that have changed, unless a pass is quicker.
func (c *shopCopy) readChanged(ctx context.Context, source *Source) error {
	c.mu.Lock()
	state := c.sources[source]
	if state == nil || !state.isWhole || len(state.changed) == 0 {
		c.mu.Unlock()
		return nil
	}
	// Only the holder of the turn adds to it.
	changed, m, most := state.changed, c.makerOf(source, state.zone), max(fewRecords, state.records/20)
	c.mu.Unlock()

	keys, err := c.keysOf(ctx, source, changed)
	b := new(batch)
	if err == nil && len(keys) <= most {
		b, err = m.readEach(ctx, keys)
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(keys) > most {
		state.outdate()
		return nil
	}
	if err := c.replace(ctx, source, keys, b, nil); err != nil {
		return err
	}
	state.changed = map[string]map[int]bool{}
	for _, key := range keys {
		if state.pass != nil {
			state.pass.newer[key] = true
		}
	}
	return nil
}

func (c *shopCopy) keysOf(ctx context.Context, source *Source, changed map[string]map[int]bool) (keys []int, err error) {
	for kind, ids := range changed {
		column := source.follows[kind]
		if column == column.Table.key {
			keys = slices.AppendSeq(keys, maps.Keys(ids))
			continue
		}
		var values []any
		for id := range ids {
			values = append(values, id)
		}
		found, err := c.keysWhere(ctx, column, values)
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys))), nil
}

// readEach gives no rows for a record that is gone.
func (m maker) readEach(ctx context.Context, keys []int) (*batch, error) {
	replies := make([][]any, len(keys))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, key := range keys {
		group.Go(func() error {
			reply, err := m.source.One.Call(ctx, map[string]any{"id": key})
			if err == nil {
				replies[i], err = recordsIn(reply.Data)
			}
			if isGone(err) {
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	b := new(batch)
	for _, records := range replies {
		m.add(b, records, false, nil)
	}
	return b, err
}

func isGone(err error) bool {
	refusal, isRefusal := errors.AsType[*service.Error](err)
	return isRefusal && refusal.Status == http.StatusNotFound && refusal.Code == "not_found"
}

// asOf returns the moment at which all of some sources were known to be right.
func (c *shopCopy) asOf(sources []*Source) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	oldest := time.Now()
	for _, source := range sources {
		if known := c.sources[source].asOf; known.Before(oldest) {
			oldest = known
		}
	}
	return oldest
}
