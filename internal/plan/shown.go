package plan

import (
	"fmt"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
)

// Policy and the request are made from the true records. All that the agent gets
// is made from the copies here.

// ShownScope returns a new Scope, whose lookups are masked.
func (p *Plan) ShownScope() expression.Scope {
	scope := maps.Clone(p.Scope)
	for _, lookup := range p.Tool.Lookups {
		scope[lookup.Name] = p.Profile.Mask.Apply(scope[lookup.Name], lookup.Type())
	}
	return scope
}

// ShownRequest returns the effect's request as it comes out of the masked lookups,
// without the fields that do not.
func (p *Plan) ShownRequest(e *Effect) map[string]any {
	if p.Profile.Mask == nil {
		return e.Request
	}
	return e.draft.shownInput
}

// sharedIfSame returns request in place of a copy that is no different, which spares a plan thousands of them.
func sharedIfSame(copied, request map[string]any) map[string]any {
	if copied != nil && jsonvalue.Equal(copied, request) {
		return request
	}
	return copied
}

// shownEffect returns e with a masked request, and with its records masked or left out.
func (p *Plan) shownEffect(e *Effect, withRecords bool) *Effect {
	shown, m := e.withScope(nil, nil), p.Profile.Mask
	if m != nil {
		// A field that cannot be made from masked records is still one that is sent.
		shown.Request = map[string]any{}
		for name := range e.Request {
			shown.Request[name] = mask.Dots
		}
		maps.Copy(shown.Request, e.draft.shownInput)
	}
	shown.scope = expression.Scope{"request": shown.Request}
	if !withRecords || e.Declared == nil {
		return shown
	}
	for _, r := range e.Declared.Reads {
		shown.scope[r.Name] = e.view()[r.Name]
		// What a whole plan shares can be large, so it is copied only if it must be.
		if !r.Once || m.ConcealsIn(r.Type()) {
			shown.scope[r.Name] = m.Apply(e.view()[r.Name], r.Type())
		}
	}
	if e.HasBefore() {
		shown.before = m.Apply(e.Before(), e.Declared.BeforeType)
		shown.scope["before"] = shown.before
	}
	shown.scope["concealed"] = p.concealed
	shown.workOutValues()
	return shown
}

// keepConcealed adds to the request the parts of a replaced object that the agent cannot see.
func (p *Plan) keepConcealed(e *Effect) error {
	m := p.Profile.Mask
	if m == nil || e.draft.exact || !e.Readable() {
		return nil
	}
	for name, value := range e.Request {
		if _, isObject := value.(map[string]any); isObject && !e.HasBefore() && e.Missing() == nil && e.Declared.BeforeType.Fields[name] != nil {
			return fmt.Errorf("%w (the %s must be read first, to keep the parts of its %s that you cannot see)", e.Unreadable, e.Declared.Record, name)
		}
	}
	e.Request = sharedIfSame(m.Keep(e.Request, e.Before(), e.Declared.BeforeType), e.Request)
	e.scope["request"] = e.Request
	return nil
}
