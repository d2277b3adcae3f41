package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Effect is one change to one record.
type Effect struct {
	Service *registry.Contract
	Request map[string]any
	Locks   Locks
	// Seq is the effect's place in its plan, from 1. Effects of one Step may run side by side.
	Seq, Step int
	// Undo is set if the effect takes an earlier one back.
	Undo *Undo
	// Declared is nil if the service says nothing of its effect.
	Declared *registry.Effect
	// Record is such as "order 6". It is "" if that is unknown, or sensitive.
	Record string
	// Unreadable says why reading the record failed, in a way that would not pass.
	Unreadable error
	// RecordKey is a hash of the record's kind and id, or "" if those are not known.
	RecordKey string
	// Summary says what the effect does. ShownSummary is made from the masked record.
	Summary, ShownSummary sentence.Sentence
	// Name is what the agent is told that the record is called.
	Name string
	// Customer is whom the record concerns.
	Customer string

	plan *Plan
	// scope holds request, before and the reads. Once the effect is packed, only view has them.
	scope  expression.Scope
	before any
	// textReads are those that pack takes out. packed is nil until it has.
	textReads []textRead
	packed    *packing
	// readLocks are those of Locks that its service's own reads took.
	readLocks Locks
	// label is what people call the record, or "".
	label string
	// hash is "" until it is first asked for.
	hash string
	// id is the record's, or nil.
	id    any
	draft draft
	// lacking says why a read of the record's surroundings failed, or is nil.
	lacking error
	// around has what was read for the conflicts of an Undo, or is nil if it declares none.
	around *Effect
	// sizes and subjects are nil until they are first asked for.
	sizes    *Sizes
	subjects []Subject
}

// A draft is what an effect is planned from.
type draft struct {
	service *registry.Contract
	// shownInput is the request as it comes out of masked lookups, or nil.
	input, shownInput map[string]any
	// hidden names the fields that come from sensitive arguments.
	hidden []string

	// exact says that the request is complete, with any concealed parts.
	exact bool
	// fresh goes round the plan's own view of the records.
	fresh bool

	// late is the step, if it still needs an earlier one's reply. item is its item.
	late *registry.Step
	item any
	// newRecord is the label of the record that an earlier step is to create, if this one is about that.
	newRecord string
}

func (p *Plan) planEffect(ctx context.Context, store Store, d draft) (*Effect, error) {
	e, err := p.readEffect(ctx, store, d)
	if err == nil {
		p.putIntoWords(e)
		e.pack()
	}
	return e, err
}

// readEffect returns an effect that has its records, but no words yet.
func (p *Plan) readEffect(ctx context.Context, store Store, d draft) (*Effect, error) {
	declared, err := d.service.CompiledEffect()
	if err != nil {
		return nil, err
	}
	e := &Effect{Declared: declared, Service: d.service, Request: d.input, Locks: slices.Clone(p.lookupLocks), draft: d, plan: p}
	e.scope = expression.Scope{"request": e.Request, "concealed": p.concealed}
	if declared != nil && declared.ID != nil && !e.AwaitsRecord() {
		// Without an id there is no record to lock.
		if e.id, _, _ = declared.ID.Run(e.scope); e.id != nil {
			e.RecordKey = recordKey(declared.Record, e.id)
			e.Locks = slices.Insert(e.Locks, 0, e.RecordKey)
		}
	}
	if err := p.readFirst(ctx, store, e); err != nil {
		return nil, LookupError{err}
	}
	e.workOutValues()
	return e, nil
}

func (p *Plan) readFirst(ctx context.Context, store Store, e *Effect) error {
	if e.Declared == nil {
		return nil
	}
	if e.AwaitsRecord() {
		// There is no record yet, but what the plan shares can name the rest of the request.
		shared := slices.DeleteFunc(slices.Clone(e.Declared.Reads), func(r registry.Read) bool { return !r.Once })
		return e.readAll(ctx, store, shared, nil, p.reads)
	}
	cache := p.reads
	if e.draft.fresh {
		cache = nil
	}
	if err := e.readRecord(ctx, store, cache, p.reads); err != nil {
		return fmt.Errorf("%w (while reading the %s first)", err, e.Declared.Record)
	}
	return p.keepConcealed(e)
}

// IsLate reports whether the effect still needs the reply of an earlier step.
func (e *Effect) IsLate() bool { return e.draft.late != nil }

// AwaitsRecord reports whether even its record is not known before then.
func (e *Effect) AwaitsRecord() bool {
	return e.HasLateIDs() && (e.Declared == nil || e.Declared.ID == nil || e.readsLateID(e.Declared.ID))
}

// HasLateIDs reports whether some ids of its request only stand in for the real ones.
func (e *Effect) HasLateIDs() bool { return e.IsLate() && len(e.draft.late.LateIDs) > 0 }

func (e *Effect) readsLateID(p *expression.Program) bool {
	return e.IsLate() && slices.ContainsFunc(e.draft.late.LateIDs, func(field string) bool { return p.Reads("request", field) })
}

// Test evaluates a profile's condition on the effect.
func (e *Effect) Test(condition *expression.Program, caller map[string]any) (bool, error) {
	return condition.Test(expression.Scope{"request": e.Request, "before": e.Before(), "caller": caller})
}

// Readable reports whether the service says how to read its record.
func (e *Effect) Readable() bool { return e.Declared != nil && e.Declared.Before != nil }

// ReadRights are those that a person needs to see the record.
func (e *Effect) ReadRights() (rights []string) {
	if e.Readable() && len(e.Declared.Reads) > 0 {
		return e.Declared.Reads[0].Request.Service.Rights
	}
	return nil
}

// Missing returns the store's word that the record does not exist, or nil.
func (e *Effect) Missing() *service.Error {
	if refusal, ok := errors.AsType[*service.Error](e.Unreadable); ok && !e.HasBefore() && refusal.Code == "not_found" {
		return refusal
	}
	return nil
}

// IsForbidden reports whether the store would not let the caller read the record.
func (e *Effect) IsForbidden() bool {
	refusal, ok := errors.AsType[*service.Error](cmp.Or(e.Unreadable, e.lacking))
	return ok && refusal.Code == "forbidden"
}

// Hash is the same for requests that do the same, whatever the tool.
func (e *Effect) Hash() string {
	if e.hash == "" {
		e.hash = EffectHash(e.Service, e.Request)
	}
	return e.hash
}

// EffectHash is the Hash of the effect that input has on s.
func EffectHash(s *registry.Contract, input map[string]any) string {
	return jsonvalue.Hash(s.Name, essential(s, input))
}

// essential is input without the fields that change nothing of what it does.
func essential(s *registry.Contract, input map[string]any) map[string]any {
	fields := maps.Clone(input)
	for _, name := range s.Incidental {
		delete(fields, name)
	}
	return fields
}
