package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
)

// An Undo is a change on the trail that is to be taken back.
type Undo struct {
	Row int64
	Reversal
	// Made is the service that made it.
	Made *registry.Contract
	// Changes of one Batch were made side by side, and so can be taken back so.
	Batch string
	// Later are the changes that its record has had since, and that stay.
	Later []*Reversal
}

// movedSince reports whether a field's value is somebody else's, even if it is again what the change left.
func (u *Undo) movedSince(field string) bool {
	return u.Moved(field) && slices.ContainsFunc(u.Later, func(later *Reversal) bool { return later.Moved(field) })
}

// A Verdict on an Undo says which fields somebody else has changed since.
type Verdict struct {
	// Input is the request for the rest, or nil if nothing is to be sent.
	Input     map[string]any
	Conflicts []string
	// Taken are the fields that no longer hold what the change left, whatever they hold now.
	Taken []string
}

// An Overlay holds, by record and field, what the earlier effects of an undo will have put back.
type Overlay map[string]map[string]any

// Put adds fields to those of a record.
func (o Overlay) Put(record string, fields map[string]any) {
	if o[record] == nil && len(fields) > 0 {
		o[record] = map[string]any{}
	}
	maps.Copy(o[record], fields)
}

// Taken stands in an Overlay for somebody else's value. It is theirs even if an
// older change left the same one, so it equals no other.
const Taken = "\x00taken"

// Judge compares what the change left with the record as e has just read it.
func (u *Undo) Judge(e *Effect, restored map[string]any) (v Verdict) {
	current := e.Values()
	maps.Copy(current, restored)
	input, whole := maps.Clone(e.Input), false
	for _, name := range slices.Sorted(maps.Keys(u.Left)) {
		// The plan has found it in conflict, and nobody has judged sending it.
		if _, planned := input[name]; !planned {
			continue
		}
		_, optional := u.Restores[name]
		if _, always := u.Input[name]; always {
			optional = false
		}
		if u.movedSince(name) && jsonvalue.Equal(current[name], u.Left[name]) {
			current[name] = Taken
		}
		if !jsonvalue.Equal(current[name], u.Left[name]) {
			v.Taken = append(v.Taken, name)
		}
		switch now := current[name]; {
		case optional && jsonvalue.Equal(now, u.Restores[name]):
			delete(input, name)
		case jsonvalue.Equal(now, u.Left[name]):
		case !optional && jsonvalue.Equal(now, u.Input[name]):
		default:
			v.Conflicts = append(v.Conflicts, name)
			whole = whole || !optional
			delete(input, name)
		}
	}
	// An overlay cannot tell what an earlier undo makes of these, so the real run does.
	if declared, _ := u.Made.CompiledEffect(); restored == nil {
		for _, program := range declared.Inverse.Expects {
			if was, known := u.Expects[program.Source]; known && was != jsonvalue.Hash(valueIn(program, e.Before)) {
				v.Conflicts, whole = append(v.Conflicts, strings.TrimPrefix(program.Source, "before.")), true
			}
		}
	}
	restoresSome := slices.ContainsFunc(slices.Collect(maps.Keys(u.Restores)), func(name string) bool {
		_, kept := input[name]
		return kept && !jsonvalue.Equal(current[name], u.Restores[name])
	})
	if !whole && (restoresSome || len(u.Restores) == 0) {
		v.Input = input
	}
	return v
}

// MakeRequest makes the lookups and the request of a tool that undoes, but no effect.
func MakeRequest(ctx context.Context, store Store, call Call) (p *Plan, err error) {
	p = newPlan(ctx, store, call)
	if err := p.lookUpAll(ctx, store); err != nil {
		return nil, LookupError{err}
	}
	p.Input, err = call.Tool.Request.Build(p.Scope, call.Sent)
	return p, err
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
		maps.Copy(input, u.Input)
		maps.Copy(input, u.Restores)
		p.Effects[i], err = p.planEffect(ctx, store, p.undoDraft(declared.Inverse.Request.Service, input))
		return err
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

func (p *Plan) undoDraft(inverse *registry.Contract, input map[string]any) draft {
	// The values are the record's own, so the agent's copy goes by the fields' names.
	shown, _ := p.Profile.Masks().Apply(input, schema.Unknown()).(map[string]any)
	return draft{service: inverse, input: input, shownInput: shown, read: true, exact: true, locks: Locks{Exclusive: true}}
}

// Narrow returns an undo's effect with another request, on the records that e has read.
func (p *Plan) Narrow(ctx context.Context, store Store, e *Effect, input map[string]any) *Effect {
	if len(input) == len(e.Input) {
		return e
	}
	narrow := *e
	narrow.draft = p.undoDraft(e.Bound, input)
	narrow.Input, narrow.Request = input, input
	narrow.scope = maps.Clone(e.scope)
	narrow.scope["request"] = input
	p.putIntoWords(ctx, store, &narrow)
	return &narrow
}
