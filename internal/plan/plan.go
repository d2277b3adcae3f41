// Package plan turns a call's arguments into what it would do. Making a plan
// reads the store and changes nothing.
package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Call is a tool and its checked arguments.
type Call struct {
	Tool    *registry.Tool
	Profile *registry.Profile
	// Args are as the schema read them, and Sent as the agent wrote them.
	Args, Sent map[string]any
	// Caller is what expressions see as caller. It is nil if none does.
	Caller map[string]any
	// MayRead reports whether the caller holds all of some rights.
	MayRead func(rights []string) bool
	// Without has, by key, the parts that a person left out when they approved the call.
	Without map[string]Part
}

// A Store is what planning may ask.
type Store interface {
	Read(ctx context.Context, s *registry.Contract, input map[string]any) (service.Reply, error)
	// Currency is "" if the store does not say.
	Currency(ctx context.Context) money.Currency
}

// A Plan is what a call would do, on the records as they were just read.
// Make, MakeBatch, MakeUndo and Resume each return one.
type Plan struct {
	Call
	// Scope holds args, caller and the lookups.
	Scope expression.Scope
	// Input is the request of a tool that names one service.
	Input map[string]any
	// Effects are the writes, in order. When a stored plan is carried on, they are those left.
	Effects []*Effect
	// Currency is set for a tool that writes, if the store has said it.
	Currency money.Currency
	// UndoesApproved says that an agent asks to take back what a person approved.
	UndoesApproved bool
	// LeftOut are those of Without that the plan would have had.
	LeftOut []Part
	// Batch is set for a batch, and Row for the plan of each of its rows.
	Batch *Batch
	Row   Row

	// lookupLocks are taken by a tool that writes once.
	lookupLocks Locks
	// concealed lists what the caller's profile masks or hides.
	concealed []any
	reads     *readCache
	// lookups is shared by the rows of a batch while they are planned, or is nil.
	lookups  *readCache
	requests []storedEffect
	// offset is how many effects the earlier rows of its batch have, and size how many a batch has.
	offset, size int
}

// A LookupError says that a record which the call needs could not be read.
type LookupError struct{ error }

func (e LookupError) Unwrap() error { return e.error }

func (call Call) newScope() expression.Scope {
	scope := expression.Scope{"args": call.Args}
	if call.Caller != nil {
		scope["caller"] = call.Caller
	}
	return scope
}

func newPlan(ctx context.Context, store Store, call Call) *Plan {
	p := &Plan{Call: call, Scope: call.newScope()}
	if call.Tool.Mutating {
		p.concealed = []any{}
		for _, name := range call.Profile.Mask.Names() {
			p.concealed = append(p.concealed, name)
		}
		p.Currency, p.reads = store.Currency(ctx), newReadCache()
		p.reads.keepsText = call.Tool.Composite || call.Tool.Undoes()
	}
	return p
}

// Make plans a call of a tool. Any error but a LookupError says that a request cannot be built.
func Make(ctx context.Context, store Store, call Call) (p *Plan, err error) {
	p = newPlan(ctx, store, call)
	if err := p.lookUpAll(ctx, store); err != nil {
		return nil, LookupError{err}
	}
	if len(call.Tool.Steps) == 0 {
		p.Input, err = call.Tool.Request.Build(p.Scope, call.Sent)
		return p, err
	}
	err = p.planSteps(ctx, store)
	p.leaveOut()
	if e := p.Only(); e != nil {
		p.Input = e.Request
	}
	return p, err
}

// Only returns the effect of a tool that writes once, or nil.
func (p *Plan) Only() *Effect {
	if !p.Tool.WritesOnce() || len(p.Effects) == 0 {
		return nil
	}
	return p.Effects[0]
}

// Main returns the first effect on the one record that the plan is about, as a return is about its order.
// It is nil if the plan is about several.
func (p *Plan) Main() *Effect {
	if only := p.Only(); only != nil {
		return only
	}
	at := slices.IndexFunc(p.Effects, (*Effect).HasBefore)
	if at < 0 {
		return nil
	}
	main := p.Effects[at]
	isOther := func(e *Effect) bool {
		return e.HasBefore() && e.Declared.Record == main.Declared.Record && e.RecordKey != main.RecordKey
	}
	if slices.ContainsFunc(p.Effects, isOther) {
		return nil
	}
	return main
}

// Hashes returns one for the whole plan and one for each effect. They are the
// same for plans that do the same, whatever the tool.
func (p *Plan) Hashes() (whole string, each []string) {
	for _, e := range p.Effects {
		each = append(each, e.Hash())
	}
	if p.Only() != nil {
		return each[0], each
	}
	return jsonvalue.Hash("plan", each), each
}

// Summary says what the plan does. pick chooses which of an effect's summaries to use.
func (p *Plan) Summary(pick func(*Effect) sentence.Sentence) sentence.Summary {
	const mostShown = 3
	summary := sentence.Summary{Changes: len(p.Effects)}
	if p.Batch != nil {
		summary.Target = p.Batch.Tool.Name
	}
	for _, e := range p.Effects[:min(len(p.Effects), mostShown)] {
		summary.First = append(summary.First, pick(e))
	}
	return summary
}

// Undoable reports whether every effect has an inverse, and says what stays even so.
func (p *Plan) Undoable() (undoable bool, stays string) {
	undoable = len(p.Tool.Sensitive) == 0 && !p.Tool.Undoes()
	var sentences []string
	for _, e := range p.Effects {
		undoable = undoable && e.hasInverse() && !e.isPermanent()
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
