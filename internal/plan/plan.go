// Package plan turns a call's arguments into what it would do. Making a plan
// reads the store and changes nothing.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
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
	// ForgoUndo leaves the record unread if only an undo would need it.
	ForgoUndo bool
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
	// Input is the request to the tool's one service, and Effect that of a write to it.
	Input  map[string]any
	Effect *Effect
	// Effects are all of them, in order. When a stored plan is carried on, they are those left.
	Effects []*Effect
	// Locks are taken by a single write. Each effect of a larger plan takes its own, in its turn.
	Locks Locks
	// Currency is set for a write under a profile, if the store has said it.
	Currency money.Currency
	// Approved says why a person must see an undo of what a person approved.
	Approved []string

	// reads and requests are for a tool that plans.
	reads    *readCache
	requests []storedEffect
}

// A LookupError says that a record which the call needs could not be read.
type LookupError struct{ error }

func (e LookupError) Unwrap() error { return e.error }

func newPlan(ctx context.Context, store Store, call Call) *Plan {
	p := &Plan{Call: call, Scope: expression.Scope{"args": call.Args}}
	if call.Caller != nil {
		p.Scope["caller"] = call.Caller
	}
	if call.Profile != nil && call.Tool.Mutating {
		p.Currency = store.Currency(ctx)
	}
	if call.Tool.Plans() {
		p.reads = newReadCache()
	}
	return p
}

// Make plans a call. Any error but a LookupError says that the request cannot be built.
func Make(ctx context.Context, store Store, call Call) (*Plan, error) {
	p := newPlan(ctx, store, call)
	p.Locks.Exclusive = call.Exclusive()
	err := p.lookUpAll(ctx, store)
	switch {
	case err != nil:
		return nil, LookupError{err}
	case len(call.Tool.Steps) > 0:
		return p, p.planSteps(ctx, store)
	}
	if p.Input, err = call.Tool.Request.Build(p.Scope, call.Sent); err != nil || !call.Tool.Mutating {
		return p, err
	}
	d := draft{service: call.Tool.Request.Service, input: p.Input, shownInput: p.ShownInput(), hidden: call.Tool.SensitiveFields(), locks: p.Locks}
	if d.read = call.ReadRecord; !d.read && call.ReadsForUndo() {
		d.read, d.onlyForUndo = true, true
		d.locks.Yielding = !d.locks.Exclusive
		d.locks.Exclusive = true
	}
	if p.Effect, err = p.planEffect(ctx, store, d); err != nil {
		return nil, err
	}
	p.Effects, p.Input, p.Locks = []*Effect{p.Effect}, p.Effect.Input, p.Effect.Locks
	return p, nil
}

// Exclusive reports whether the call is a single write that is built from, or
// judged on, records of the store, so that nothing else may change them meanwhile.
func (c Call) Exclusive() bool {
	usesArguments := func(l registry.Lookup) bool { return l.Uses("args") }
	return c.Tool.Mutating && !c.Tool.Plans() && (c.ReadRecord || slices.ContainsFunc(c.Tool.Lookups, usesArguments))
}

// ReadsForUndo reports whether the call is a single write whose inverse needs the record as it was.
func (c Call) ReadsForUndo() bool {
	effect := c.Tool.Request.Service.Known().Effect
	return c.Tool.Mutating && !c.ForgoUndo && effect != nil && effect.Inverse != nil && len(effect.Reads) > 0 && len(c.Tool.Sensitive) == 0
}

// Hash is the same for plans that do the same, whatever the tool.
func (p *Plan) Hash() string {
	if p.Effect != nil {
		return p.Effect.Hash()
	}
	return jsonvalue.Hash("plan", p.Hashes())
}

// Hashes returns that of each effect.
func (p *Plan) Hashes() (hashes []string) {
	for _, e := range p.Effects {
		hashes = append(hashes, e.Hash())
	}
	return hashes
}

// NoChanges is the summary of a plan without effects.
const NoChanges = "No changes"

// Summary says in a sentence what the plan does. pick chooses which of an effect's summaries to use.
func (p *Plan) Summary(pick func(*Effect) string) string {
	const mostShown = 3
	var sentences []string
	for _, e := range p.Effects[:min(len(p.Effects), mostShown)] {
		sentences = append(sentences, pick(e))
	}
	switch n := len(p.Effects); {
	case n == 0:
		return NoChanges
	case n == 1:
		return sentences[0]
	case n > mostShown:
		return fmt.Sprintf("%d changes: %s; and %d more", n, strings.Join(sentences, "; "), n-mostShown)
	default:
		return fmt.Sprintf("%d changes: %s", n, strings.Join(sentences, "; "))
	}
}

// Undoable reports whether every effect has an inverse, and says what stays even so.
func (p *Plan) Undoable() (undoable bool, stays string) {
	undoable = len(p.Tool.Sensitive) == 0 && !p.Tool.Undoes()
	var sentences []string
	for _, e := range p.Effects {
		undoable = undoable && e.hasInverse()
		if e.Declared == nil || e.Undo != nil {
			continue
		}
		for said := range strings.SplitAfterSeq(e.Declared.Stays, ". ") {
			if said = strings.TrimSpace(said); said != "" && !slices.Contains(sentences, said) {
				sentences = append(sentences, said)
			}
		}
	}
	return undoable, strings.Join(sentences, " ")
}
