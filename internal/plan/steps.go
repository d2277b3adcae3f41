package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/zipped"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A storedEffect is one request of a plan, as it was first worked out.
type storedEffect struct {
	Step int `json:"step"`
	// Service is empty in the plans of the release that first stored them.
	Service string           `json:"service,omitempty"`
	Input   jsonvalue.Object `json:"input"`
	// Shown is set under a mask, and Item holds that of a step which uses earlier replies.
	Shown jsonvalue.Object `json:"shown,omitempty"`
	Item  jsonvalue.Object `json:"item,omitempty"`
}

// A storedPlan is a format: a later release must be able to carry one on.
type storedPlan struct {
	// Args has the ids that were found for names.
	Args    jsonvalue.Object       `json:"args,omitempty"`
	Lookups jsonvalue.Object       `json:"lookups"`
	Reads   map[string]*keptRecord `json:"reads,omitempty"`
	Effects []storedEffect         `json:"effects"`
	Mask    string                 `json:"mask,omitempty"`
	LeftOut []Part                 `json:"left_out,omitempty"`
	// Batch is set in place of Lookups and Effects.
	Batch *storedBatch `json:"batch,omitempty"`
}

func (p *Plan) planSteps(ctx context.Context, store Store) error {
	// Policy reports a guard that fails. A single write is still planned if it can be, for its row on the trail.
	isStopped := slices.ContainsFunc(p.Tool.Guards, func(guard registry.Guard) bool {
		holds, _ := guard.Require.Test(p.Scope)
		return !holds
	})
	if isStopped && p.Tool.Composite {
		return nil
	}
	err := p.expandAll()
	if err == nil {
		err = p.planRequests(ctx, store)
	}
	if isStopped {
		return nil
	}
	return err
}

func (p *Plan) expandAll() error {
	for i, step := range p.Tool.Steps {
		if err := p.expand(i, step); err != nil && step.Name != "" {
			return fmt.Errorf("the step %s: %w", step.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// expand works out the requests of one step.
func (p *Plan) expand(index int, step registry.Step) error {
	list, err := items(step.Repeat, p.Scope)
	if err != nil {
		return err
	}
	shownInput := p.shownInputs(step, len(list))
	for i, item := range list {
		scope := withItem(step.Repeat, p.Scope, item)
		if step.If != nil && !step.If.Uses("steps") {
			if holds, err := step.If.Test(scope); err != nil {
				return fmt.Errorf("its condition failed: %w", err)
			} else if !holds {
				continue
			}
		}
		if len(p.requests) == MaxEffects {
			return TooLargeError{"changes"}
		}
		request := storedEffect{Step: index, Service: step.Request.Service.Name, Shown: shownInput(i)}
		if request.Input, err = step.BuildEarly(scope, p.Sent); err != nil {
			return err
		}
		if step.IsLate() {
			request.Item = jsonvalue.Object{"item": item}
		}
		p.requests = append(p.requests, request)
	}
	return nil
}

// shownInputs returns a function that works out the request for one item from the masked lookups.
func (p *Plan) shownInputs(step registry.Step, count int) func(i int) map[string]any {
	var scope expression.Scope
	var list []any
	if p.Profile.Mask != nil {
		scope = p.ShownScope()
		list, _ = items(step.Repeat, scope)
	}
	return func(i int) map[string]any {
		if len(list) != count {
			return nil
		}
		input, _ := step.EvaluateEarly(withItem(step.Repeat, scope, list[i]))
		return input
	}
}

// Replies are those of the effects that have been made, by Seq. One is empty if it was lost.
type Replies map[int]json.RawMessage

func (p *Plan) planRequests(ctx context.Context, store Store) error {
	if err := inflight.MakeRoom(ctx, len(p.requests)); err != nil {
		return err
	}
	if p.Tool.Composite {
		p.reads.addRows(p)
	}
	for i, request := range p.requests {
		p.requests[i].Shown = sharedIfSame(request.Shown, request.Input)
	}
	effects := make([]*Effect, len(p.requests))
	err := sideBySide(len(p.requests), func(i int) (err error) {
		if effects[i], err = p.planEffect(ctx, store, p.draftOf(p.requests[i])); err == nil {
			effects[i].Seq, effects[i].Step = i+1, p.requests[i].Step
		}
		return err
	})
	if err == nil {
		p.Effects = effects
		p.nameNewRecords()
	}
	return err
}

func (p *Plan) draftOf(request storedEffect) draft {
	step := &p.Tool.Steps[request.Step]
	d := draft{service: step.Request.Service, input: request.Input, shownInput: request.Shown, hidden: p.Tool.SensitiveFields()}
	if step.IsLate() {
		d.late, d.item = step, request.Item["item"]
	}
	return d
}

// Encode returns a function that gives all that Resume needs. The records are most
// of that, and they are copied only if it is called.
func (p *Plan) Encode() (content func() string, err error) {
	stored := storedPlan{
		Lookups: p.Lookups(), Effects: p.requests,
		Mask: p.Profile.Mask.Hash(), LeftOut: p.LeftOut, Batch: p.Batch.forStoring(),
	}
	if p.Batch == nil {
		stored.Args = p.Args
	}
	rest, err := jsonvalue.Encode(stored)
	return func() string {
		return zipped.Write(p.Size() >= ManyEffects, func(w io.Writer) { p.reads.writeWith(w, rest) })
	}, err
}

// Resume returns a stored plan. Its requests, and the records that they were
// planned on, are the stored ones. target is the tool that a batch names, or nil.
func Resume(ctx context.Context, store Store, call Call, target *registry.Tool, encoded []byte) (*Plan, error) {
	// Its size is known only once it is decoded, which takes much of the room already.
	if zipped.Is(encoded) {
		if err := inflight.MakeRoom(ctx, MaxEffects); err != nil {
			return nil, err
		}
	}
	var stored storedPlan
	content, err := zipped.Open(encoded)
	if err == nil {
		err = jsonv2.UnmarshalRead(content, &stored, jsonv1.DefaultOptionsV1())
	}
	if err != nil {
		return nil, fmt.Errorf("the stored plan cannot be read: %w", err)
	}
	if (stored.Batch == nil) != (target == nil) {
		return nil, ErrOtherSteps
	}
	if stored.Args != nil {
		call.Args = stored.Args
	}
	p := newPlan(ctx, store, call)
	p.LeftOut = stored.LeftOut
	p.reads.restore(stored.Reads)
	if target != nil {
		p.Batch, p.reads.storesAll = &Batch{Tool: target}, true
		return p, p.resumeRows(ctx, store, &stored)
	}
	return p, p.resume(ctx, store, stored.Lookups, stored.Effects, stored.Mask)
}

func (p *Plan) resume(ctx context.Context, store Store, lookups map[string]any, requests []storedEffect, mask string) error {
	maps.Copy(p.Scope, lookups)
	if p.requests = requests; slices.ContainsFunc(p.requests, p.misfits) {
		return ErrOtherSteps
	}
	if mask != p.Profile.Mask.Hash() {
		for i := range p.requests {
			p.requests[i].Shown = nil
		}
	}
	return p.planRequests(ctx, store)
}

// ErrOtherSteps says that a stored plan's requests are not for the steps that its tool has now.
var ErrOtherSteps = errors.New("the tool has other steps than when the plan was made")

func (p *Plan) misfits(request storedEffect) bool {
	if request.Step < 0 || request.Step >= len(p.Tool.Steps) {
		return true
	}
	s := p.Tool.Steps[request.Step].Request.Service
	if request.Service == "" {
		return s.Accepts(request.Input) != nil
	}
	return request.Service != s.Name
}

// Size is how many effects the whole plan has, made or not.
func (p *Plan) Size() int { return max(len(p.requests), len(p.Effects), p.size) }

// Earlier returns the places of the effects that its call's earlier steps have.
func (e *Effect) Earlier() (first, last int) {
	requests := e.plan.requests
	step := requests[e.Seq-e.plan.offset-1].Step
	count, _ := slices.BinarySearchFunc(requests, step, func(r storedEffect, step int) int { return cmp.Compare(r.Step, step) })
	return e.plan.offset + 1, e.plan.offset + count
}

// StepReplies returns what expressions see as steps. masked gives the agent's copy.
func (p *Plan) StepReplies(made Replies, masked bool) map[string]any {
	byStep := make([][]any, len(p.Tool.Steps))
	for i, request := range p.requests {
		if text, done := made[p.offset+i+1]; done {
			// The write was made, whatever its reply holds.
			reply, _ := jsonvalue.Decode(text)
			byStep[request.Step] = append(byStep[request.Step], reply)
		}
	}
	steps := map[string]any{}
	for i, step := range p.Tool.Steps {
		if steps[step.Name] = gather(step.Repeat, byStep[i]); masked {
			steps[step.Name] = p.Profile.Mask.Apply(steps[step.Name], step.Type())
		}
	}
	return steps
}

// Refresh plans an effect again just before it is sent: on the record as it is
// now, and with the replies of earlier steps. It returns nil if the step's
// condition leaves the effect out, and planned itself if nothing has changed.
func Refresh(ctx context.Context, store Store, planned *Effect, steps map[string]any) (*Effect, error) {
	p, d := planned.plan, planned.draft
	d.fresh = true
	if step := d.late; step != nil {
		scope := withItem(step.Repeat, p.Scope, d.item)
		scope["steps"] = steps
		if step.If != nil {
			if holds, err := step.If.Test(scope); !holds {
				return nil, err
			}
		}
		var err error
		if d.input, err = step.BuildLate(d.input, scope, p.Sent); err != nil {
			return nil, err
		}
		d.late, d.shownInput = nil, withLateFields(d.shownInput, d.input, step)
	}
	e, err := p.readEffect(ctx, store, d)
	if err != nil {
		return nil, err
	}
	if planned.Undo != nil {
		if err := planned.Undo.readAround(ctx, store, e, nil); err != nil {
			return nil, err
		}
	} else if !planned.IsLate() && jsonvalue.Equal(map[string]any(planned.view()), map[string]any(e.scope)) {
		return planned, nil
	}
	e.Seq, e.Step, e.Undo = planned.Seq, planned.Step, planned.Undo
	p.putIntoWords(e)
	return e, nil
}

func withLateFields(shown, input map[string]any, step *registry.Step) map[string]any {
	shown = maps.Clone(shown)
	for name := range shown {
		if name == step.LateAmount || slices.Contains(step.LateIDs, name) {
			shown[name] = input[name]
		}
	}
	return shown
}

// A Progress gives a late effect the replies of its call's earlier steps. It reports false if one is missing.
type Progress func(*Effect) (steps map[string]any, isWhole bool)

// Resolve fills in the late fields of the first step that is left, once all before
// it have been made, so that the rest of a stored plan is judged on true figures.
func (p *Plan) Resolve(ctx context.Context, store Store, progress Progress) error {
	for i, planned := range p.Effects {
		if planned.Step != p.Effects[0].Step || !planned.IsLate() {
			break
		}
		steps, isWhole := progress(planned)
		if !isWhole {
			continue
		}
		e, err := Refresh(ctx, store, planned, steps)
		if err != nil {
			return err
		}
		// One that its condition leaves out stays as it is, to be left out when it is due.
		p.Effects[i] = cmp.Or(e, planned)
	}
	return nil
}
