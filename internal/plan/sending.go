package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Marker returns the text that only the write of this row carries. The time tells
// it from the row with the same number on another trail.
func Marker(row int64, calledAt time.Time) string {
	const fourDigits = 36 * 36 * 36 * 36
	return fmt.Sprintf("mcp-%d-%s", row, strconv.FormatInt(fourDigits+calledAt.UnixMicro()%fourDigits, 36)[1:])
}

// Outgoing returns the request as the service is to get it.
func (e *Effect) Outgoing(marker string) (map[string]any, error) {
	if e.Declared == nil || len(e.Declared.Sends) == 0 {
		return e.Request, nil
	}
	scope, request := maps.Clone(e.view()), maps.Clone(e.Request)
	scope["marker"] = marker
	for name, program := range e.Declared.Sends {
		value, present, err := program.Run(scope)
		if err != nil {
			return nil, fmt.Errorf("the service's expression for %s failed: %w", name, err)
		}
		if present {
			request[name] = value
		}
	}
	return request, e.Service.Accepts(request)
}

// Companion returns the input of a further request of the write, or nil if it is not to be sent. c may be nil.
func (e *Effect) Companion(c *registry.Companion) (map[string]any, error) {
	if c == nil {
		return nil, nil
	}
	if c.If != nil {
		if needed, err := c.If.Test(e.view()); !needed {
			return nil, err
		}
	}
	return c.Request.Build(e.view(), nil)
}

// RefusalOnAnswer returns the message of a refusal that the reply to First brings about, or "".
func (e *Effect) RefusalOnAnswer(answer any) (string, error) {
	first, scope := e.Declared.First, maps.Clone(e.view())
	scope["answer"] = answer
	for _, check := range first.Refusals {
		if holds, err := check.When.Test(scope); err != nil {
			return "", err
		} else if holds {
			shown := e.plan.Profile.Mask.Apply(answer, first.Request.Service.DataType)
			return e.message(check, expression.Scope{"answer": shown}), nil
		}
	}
	return "", nil
}

// Complete returns a reply with the fields that the effect adds. One that cannot be worked out is left out.
func (e *Effect) Complete(reply json.RawMessage) json.RawMessage {
	if e.Declared == nil || len(e.Declared.Adds) == 0 {
		return reply
	}
	after, _ := jsonvalue.Decode(reply)
	record, isRecord := after.(map[string]any)
	if !isRecord {
		return reply
	}
	scope, added := maps.Clone(e.view()), map[string]any{}
	scope["after"] = after
	for name, program := range e.Declared.Adds {
		if value, present, _ := program.Run(scope); present {
			added[name] = value
		}
	}
	if len(added) == 0 {
		return reply
	}
	maps.Copy(record, added)
	return jsonvalue.MustEncode(record)
}

// A Failure is how the store has answered a write, if it has.
type Failure struct {
	// Answer is nil unless it came from the store itself.
	Answer *service.Error
	// WithAPIKey says that the store was called with one of its API keys.
	WithAPIKey bool
}

func (f Failure) scope(e *Effect) expression.Scope {
	answer, scope := cmp.Or(f.Answer, new(service.Error)), maps.Clone(e.view())
	scope["error"] = map[string]any{"status": answer.Status, "code": answer.Code, "api_key": f.WithAPIKey}
	return scope
}

// LeavesDoubt is the effect's own word on whether the store's error leaves the outcome unknown, if it has one.
func (e *Effect) LeavesDoubt(f Failure) (doubt, declared bool) {
	if e.Declared == nil || e.Declared.Evidence.Doubt == nil || f.Answer == nil {
		return false, false
	}
	doubt, err := e.Declared.Evidence.Doubt.Test(f.scope(e))
	return doubt || err != nil, true
}

// Advice returns what the effect has to say about an unknown outcome.
func (e *Effect) Advice(f Failure) (advice []string) {
	if e.Declared == nil {
		return nil
	}
	for _, check := range e.Declared.Evidence.Advice {
		if holds, _ := check.When.Test(f.scope(e)); holds {
			advice = append(advice, e.message(check, nil))
		}
	}
	return advice
}
