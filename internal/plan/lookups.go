package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// Concurrency is how many requests of one call the store gets at a time.
	Concurrency = 8
	// MaxEffects bounds a plan, and the repeats of one lookup.
	MaxEffects = inflight.LargestPlan
	// ManyEffects is the size from which a plan is stored zipped.
	ManyEffects = 1000
)

// sideBySide runs do for 0 to n-1, and returns the first error in that order.
// After an error, those not yet begun are left out.
func sideBySide(n int, do func(i int) error) error {
	if n == 1 {
		return do(0)
	}
	errs := make([]error, n)
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(Concurrency)
	for i := 0; i < n && !failed.Load(); i++ {
		group.Go(func() error {
			if errs[i] = do(i); errs[i] != nil {
				failed.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return cmp.Or(errs...)
}

// A fetch is one request of a lookup, and then its reply.
type fetch struct {
	lookup registry.Lookup
	input  map[string]any
	record *keptRecord
}

func (p *Plan) lookUpAll(ctx context.Context, store Store) error {
	if err := p.findIDs(ctx, store); err != nil {
		return err
	}
	ctx = inflight.Gathering(ctx)
	repeats := func(l registry.Lookup) bool { return l.All || l.ForEach != nil }
	isWide := len(p.Tool.Lookups) > 1 || slices.ContainsFunc(p.Tool.Lookups, repeats)
	// A batch has taken one place for all its rows.
	if isWide && p.Row.Number == 0 {
		return inflight.Wide(ctx, func() error { return p.lookUpInWaves(ctx, store) })
	}
	return p.lookUpInWaves(ctx, store)
}

// lookUpInWaves makes those lookups together that need only earlier waves.
func (p *Plan) lookUpInWaves(ctx context.Context, store Store) error {
	for waiting := p.Tool.Lookups; len(waiting) > 0; {
		var wave, later []registry.Lookup
		for i, lookup := range waiting {
			if slices.ContainsFunc(waiting[:i], func(earlier registry.Lookup) bool { return lookup.Uses(earlier.Name) }) {
				later = append(later, lookup)
			} else {
				wave = append(wave, lookup)
			}
		}
		if err := p.lookUp(ctx, store, wave); err != nil {
			return err
		}
		waiting = later
	}
	return nil
}

func (p *Plan) lookUp(ctx context.Context, store Store, wave []registry.Lookup) error {
	var fetches []*fetch
	for _, lookup := range wave {
		err := eachRepeat(lookup.Repeat, p.Scope, func(scope expression.Scope) error {
			input, err := lookup.Request.Build(scope, p.Sent)
			fetches = append(fetches, &fetch{lookup: lookup, input: input})
			return err
		})
		if err != nil {
			return fmt.Errorf("the lookup of %s failed: %w", lookup.Name, err)
		}
	}
	if err := sideBySide(len(fetches), func(i int) error { return fetches[i].run(ctx, store, p.lookups) }); err != nil {
		return err
	}
	for _, lookup := range wave {
		var replies []any
		for _, f := range fetches {
			if f.lookup.Name == lookup.Name {
				replies = append(replies, p.valueOf(f))
				p.remember(f)
			}
		}
		p.Scope[lookup.Name] = gather(lookup.Repeat, replies)
	}
	return nil
}

func (f *fetch) run(ctx context.Context, store Store, cache *readCache) (err error) {
	if f.record, err = cache.read(ctx, store, f.lookup, f.input); err != nil {
		return fmt.Errorf("%w (while looking up %s)", err, f.lookup.Name)
	}
	return nil
}

// valueOf gives the rows that keep their lookups one copy between them.
func (p *Plan) valueOf(f *fetch) any {
	if p.needsLookups() {
		return f.record.share()
	}
	return f.record.get()
}

func (p *Plan) remember(f *fetch) {
	if p.Tool.WritesOnce() {
		p.lookupLocks.addRead(f.lookup.Request, f.input)
	}
	if p.reads != nil && !f.lookup.All {
		p.reads.add(f.lookup.Request.Service, f.input, f.record)
	}
}

// gather returns the value of a lookup or a step: its reply, or the list of them.
func gather(r registry.Repeat, replies []any) any {
	switch {
	case r.ForEach != nil:
		return append([]any{}, replies...)
	case len(replies) == 0:
		return nil
	}
	return replies[0]
}

// items returns what a lookup or step repeats over. Without for_each, that is one nil.
func items(r registry.Repeat, scope expression.Scope) ([]any, error) {
	if r.ForEach == nil {
		return []any{nil}, nil
	}
	value, _, err := r.ForEach.Run(scope)
	list, isList := value.([]any)
	if err == nil && !isList {
		err = fmt.Errorf("it gave %s, not a list", jsonvalue.Show(value))
	}
	if err != nil {
		return nil, fmt.Errorf("for_each failed: %w", err)
	}
	return list, nil
}

func withItem(r registry.Repeat, scope expression.Scope, item any) expression.Scope {
	scope = maps.Clone(scope)
	if r.ForEach != nil {
		scope["item"] = item
	}
	return scope
}

// A TooLargeError says that a call asks for more than one plan may hold. Its text quotes no record.
type TooLargeError struct{ what string }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("this call would make more than %d %s, which is the limit", MaxEffects, e.what)
}

// eachRepeat visits the scope of each repeat of a lookup whose condition holds.
func eachRepeat(r registry.Repeat, outer expression.Scope, visit func(expression.Scope) error) error {
	list, err := items(r, outer)
	visited := 0
	for i := 0; i < len(list) && err == nil; i++ {
		scope, holds := withItem(r, outer, list[i]), true
		if r.If != nil {
			holds, err = r.If.Test(scope)
		}
		if !holds {
			continue
		}
		if visited++; visited > MaxEffects {
			return TooLargeError{"requests in one lookup"}
		}
		err = visit(scope)
	}
	return err
}

func read(ctx context.Context, store Store, l registry.Lookup, input map[string]any) (any, error) {
	call := func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return store.Read(ctx, l.Request.Service, input)
	}
	if l.All {
		return l.Request.Service.List(call).All(ctx, input)
	}
	reply, err := call(ctx, input)
	if err != nil {
		return nil, err
	}
	return jsonvalue.Decode(reply.Data)
}

// Lookups returns the looked-up records by name.
func (p *Plan) Lookups() map[string]any {
	records := map[string]any{}
	for _, lookup := range p.Tool.Lookups {
		records[lookup.Name] = p.Scope[lookup.Name]
	}
	return records
}
