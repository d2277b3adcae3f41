package plan

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// An Undo is a change on the trail that is to be taken back.
type Undo struct {
	Row int64
	Reversal
	// At is when it was made.
	At time.Time
	// Made is the service that made it.
	Made *registry.Contract
	// Changes of one Batch were made side by side, and so can be taken back so.
	Batch string
	// Later are the changes that its record has had since, as they stand when its
	// turn comes. Across are those made to the records that it has Mirrored.
	Later, Across []Standing
	// undoneMarkers are those of the later changes, to any record, that are undone by its turn.
	undoneMarkers []any

	// conflicts are those of every verdict so far.
	conflicts []string
}

// MakeUndo plans the inverse of each change, in the order given. Each effect
// still has every field: Judge says which of them to send. request is nil for a person.
func MakeUndo(ctx context.Context, store Store, call Call, request *Plan, undos []*Undo) (*Plan, error) {
	p := newPlan(ctx, store, call)
	if request != nil {
		p.Scope = request.Scope
	}
	p.Effects = make([]*Effect, len(undos))
	err := sideBySide(len(undos), func(i int) error {
		u := undos[i]
		declared, err := u.Made.CompiledEffect()
		if err != nil {
			return err
		}
		input := map[string]any{}
		for name, old := range u.Restores {
			if !slices.Contains(u.Restored, name) && !slices.Contains(u.Overtaken, name) {
				input[name] = old
			}
		}
		maps.Copy(input, u.Input)
		if p.Effects[i], err = p.planEffect(ctx, store, p.undoDraft(declared.Inverse.Request.Service, input)); err != nil {
			return err
		}
		return u.readAround(ctx, store, p.Effects[i], p.reads)
	})
	if err != nil {
		return nil, err
	}
	for i, e := range p.Effects {
		e.Seq, e.Undo = i+1, undos[i]
		if i > 0 {
			e.Step = p.Effects[i-1].Step
			if undos[i].Batch != undos[i-1].Batch {
				e.Step++
			}
		}
	}
	return p, nil
}

// JudgesByMarkers reports whether an undo's effect has conflicts of its own, which may ask for markers.
func (e *Effect) JudgesByMarkers() bool { return e.around != nil }

// readAround reads what the inverse's conflicts need. cache may be nil.
func (u *Undo) readAround(ctx context.Context, store Store, e *Effect, cache *readCache) error {
	declared, _ := u.Made.CompiledEffect() // its undo is planned, so it has compiled
	if len(declared.Inverse.Conflicts) == 0 {
		return nil
	}
	e.around = &Effect{scope: expression.Scope{"request": e.Request, "change": u.change(0)}}
	if err := e.around.readAll(ctx, store, declared.Inverse.Reads, cache, e.plan.reads); err != nil {
		return LookupError{err}
	}
	return nil
}

func (p *Plan) undoDraft(inverse *registry.Contract, input map[string]any) draft {
	// The values are the record's own, so the agent's copy goes by the fields' names.
	shown, _ := p.Profile.Mask.Apply(input, schema.Unknown()).(map[string]any)
	if declared, _ := inverse.CompiledEffect(); p.Profile.Mask != nil {
		// A request's field may have another name than the record's, as price_minor has.
		conceals := func(field string) bool { return p.Profile.Mask.Conceals(declared.BeforeType, field) }
		maps.DeleteFunc(shown, func(name string, _ any) bool {
			reader := fieldReader(declared, name)
			return reader != nil && slices.ContainsFunc(reader.Fields()["before"], conceals)
		})
	}
	return draft{service: inverse, input: input, shownInput: sharedIfSame(shown, input), exact: true}
}

// Narrow returns an undo's effect with another request, on the records that e has read.
func (p *Plan) Narrow(e *Effect, input map[string]any) *Effect {
	if len(input) == len(e.Request) {
		return e
	}
	narrow := e.withScope(maps.Clone(e.view()), e.Before())
	narrow.draft = p.undoDraft(e.Service, input)
	narrow.Request, narrow.hash, narrow.sizes = input, "", nil
	narrow.scope["request"] = input
	p.putIntoWords(narrow)
	return narrow
}
