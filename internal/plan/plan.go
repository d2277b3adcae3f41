// Package plan turns a call's arguments into what it would do. Making a plan
// reads the store and changes nothing.
package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Call is a tool and its checked arguments.
type Call struct {
	Tool *registry.Tool
	// Profile binds the caller, or is nil.
	Profile *registry.Profile
	// Args are as the schema read them, and Sent as the agent wrote them.
	Args, Sent map[string]any
	// Caller is what expressions see as caller. It is nil if none does.
	Caller map[string]any
	// ReadRecord asks for the record that the effect changes.
	ReadRecord bool
}

// A Store is what planning may ask.
type Store interface {
	Read(ctx context.Context, s *registry.Contract, input map[string]any) (service.Reply, error)
	// Currency is "" if the store does not say.
	Currency(ctx context.Context) money.Currency
}

// A Plan is what a call would do, on the records as they were just read.
type Plan struct {
	Call
	// Scope holds args, caller and the lookups.
	Scope expression.Scope
	// Input is the request to the tool's service.
	Input map[string]any
	// Effect is nil for a read.
	Effect *Effect
	Locks  Locks
	// Currency is set for a write under a profile, if the store has said it.
	Currency money.Currency
}

// A LookupError says that a record which the call needs could not be read.
type LookupError struct{ error }

func (e LookupError) Unwrap() error { return e.error }

// Make plans a call. Any error but a LookupError says that the request cannot be built.
func Make(ctx context.Context, store Store, call Call) (*Plan, error) {
	p := &Plan{Call: call, Scope: expression.Scope{"args": call.Args}}
	if call.Caller != nil {
		p.Scope["caller"] = call.Caller
	}
	p.Locks.Exclusive = call.Exclusive()
	for _, lookup := range call.Tool.Lookups {
		if err := p.lookUp(ctx, store, lookup); err != nil {
			return nil, LookupError{err}
		}
	}
	var err error
	if p.Input, err = call.Tool.Request.Build(p.Scope, call.Sent); err != nil {
		return nil, err
	}
	if call.Tool.Mutating {
		if p.Effect, err = p.planEffect(ctx, store); err != nil {
			return nil, err
		}
		if call.Profile != nil {
			p.Currency = store.Currency(ctx)
		}
	}
	return p, nil
}

// Exclusive reports whether the call is a write that is built from, or judged
// on, records of the store, so that nothing else may change them meanwhile.
func (c Call) Exclusive() bool {
	usesArguments := func(l registry.Lookup) bool { return l.Request.UsesArguments() }
	return c.Tool.Mutating && (c.ReadRecord || slices.ContainsFunc(c.Tool.Lookups, usesArguments))
}

func (p *Plan) lookUp(ctx context.Context, store Store, lookup registry.Lookup) error {
	input, err := lookup.Request.Build(p.Scope, p.Sent)
	if err != nil {
		return fmt.Errorf("the lookup of %s failed: %w", lookup.Name, err)
	}
	if p.Locks.Exclusive {
		p.Locks.addRead(lookup.Request, input)
	}
	fetch := read
	if lookup.All {
		fetch = readAll
	}
	if p.Scope[lookup.Name], err = fetch(ctx, store, lookup.Request.Service, input); err != nil {
		return fmt.Errorf("%w (while looking up %s; nothing was changed)", err, lookup.Name)
	}
	return nil
}

func read(ctx context.Context, store Store, s *registry.Contract, input map[string]any) (any, error) {
	reply, err := store.Read(ctx, s, input)
	if err != nil {
		return nil, err
	}
	return jsonvalue.Decode(reply.Data)
}

// maxLookupRows bounds a lookup that follows a list's pages.
const maxLookupRows = 5000

func readAll(ctx context.Context, store Store, s *registry.Contract, input map[string]any) (any, error) {
	list := func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return store.Read(ctx, s, input)
	}
	return paging.All(ctx, list, input, maxLookupRows)
}

// Lookups returns the looked-up records by name.
func (p *Plan) Lookups() map[string]any {
	records := map[string]any{}
	for _, lookup := range p.Tool.Lookups {
		records[lookup.Name] = p.Scope[lookup.Name]
	}
	return records
}
