package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Clues are what is kept of a write until its outcome is known, so that any
// process can find that out later. They are a stored format.
type Clues struct {
	Service  string `json:"service"`
	Embedded bool   `json:"embedded,omitempty"`
	// Scope has the request, and those parts of the records that the evidence and the inverse read.
	Scope jsonvalue.Object `json:"scope"`
	// Was is a hash of the record without its volatile fields.
	Was string `json:"was,omitempty"`
	// IsUndo says that the write takes another back, and so has no before-image of its own.
	IsUndo bool `json:"is_undo,omitempty"`
}

// Clues returns them encoded, or "" if the store cannot tell what became of the effect.
func (e *Effect) Clues() string {
	if e.Declared == nil || !e.Declared.Evidence.Settles || (e.Declared.ID != nil && !e.HasBefore()) {
		return ""
	}
	programs := slices.Concat(e.Declared.Evidence.Programs(), slices.Collect(maps.Values(e.Declared.Sends)))
	if inverse := e.Declared.Inverse; inverse != nil {
		programs = append(programs, inverse.Programs()...)
		for name := range e.Request {
			if reader := inverse.Restores[name]; reader != nil {
				programs = append(programs, reader)
			}
		}
	}
	clues := Clues{Service: e.Service.Name, Embedded: e.Service.Embedded, Scope: partsRead(e.view(), programs), IsUndo: e.Undo != nil}
	clues.Scope["request"] = e.Request
	if before, isRecord := e.Before().(map[string]any); isRecord && e.Declared.ID != nil {
		kept, _ := clues.Scope["before"].(map[string]any)
		clues.Scope["before"] = withExpected(kept, before, e.Declared.Inverse)
	}
	if e.Declared.Evidence.Missed == nil && e.Declared.ID != nil {
		clues.Was = e.steadyHash(e.Before())
	}
	return string(jsonvalue.MustEncode(clues))
}

// partsRead returns as much of a scope as the expressions read.
func partsRead(scope expression.Scope, programs []*expression.Program) jsonvalue.Object {
	fields := map[string][]string{}
	for _, program := range programs {
		for name, read := range program.Fields() {
			fields[name] = append(fields[name], read...)
		}
	}
	parts := jsonvalue.Object{}
	for name, read := range fields {
		record, isRecord := scope[name].(map[string]any)
		switch {
		case scope[name] == nil:
		case !isRecord || slices.Contains(read, ""):
			parts[name] = scope[name]
		default:
			part := maps.Clone(record)
			maps.DeleteFunc(part, func(field string, _ any) bool { return !slices.Contains(read, field) })
			parts[name] = part
		}
	}
	return parts
}

// withExpected adds the fields that a before-image compares by name. inverse may be nil.
func withExpected(kept, before map[string]any, inverse *registry.Inverse) map[string]any {
	parts := map[string]any{}
	maps.Copy(parts, kept)
	for name := range cmp.Or(inverse, new(registry.Inverse)).Expects {
		parts[name] = before[name]
	}
	return parts
}

func (e *Effect) steadyHash(record any) string {
	return jsonvalue.Hash(Steady(record, e.Declared.Volatile))
}

// Steady returns a value without the named fields, at any depth.
func Steady(value any, volatile []string) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = Steady(item, volatile)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, field := range value {
			if !slices.Contains(volatile, name) {
				object[name] = Steady(field, volatile)
			}
		}
		return object
	}
	return value
}

// A Doubt is a write of unknown outcome.
type Doubt struct {
	Clues
	Marker             string
	CalledAt, Deadline time.Time
}

// A Finding is what the store shows of a Doubt. With neither Landed nor Missed, only a person can tell.
type Finding struct {
	// Missed says that there is no sign of the write so far.
	Landed, Missed bool
	// Source is what was looked at. Unreadable says why that cannot be, or is nil.
	Source     string
	Unreadable error
	// Reply, which may be nil, and Reversal are those of a write that has landed.
	Reply    json.RawMessage
	Reversal *Reversal
}

// clockSlack allows for a store whose clock differs from ours.
const clockSlack = 5 * time.Minute

// Examine reads the store for a write that s was sent. An error may pass, as an outage does.
func (d Doubt) Examine(ctx context.Context, store Store, s *registry.Contract, declared *registry.Effect) (Finding, error) {
	request, _ := d.Scope["request"].(map[string]any)
	then := &Effect{Service: s, Declared: declared, Request: request, before: d.Scope["before"], scope: expression.Scope(d.Scope)}
	finding := Finding{Source: declared.Evidence.Source}
	scope, unreadable, err := d.readAgain(ctx, store, then)
	if finding.Unreadable = unreadable; unreadable != nil || err != nil {
		return finding, err
	}
	if finding.Landed, err = then.hasLanded(scope); err == nil && !finding.Landed {
		finding.Missed, err = then.hasMissed(scope, d.Was)
	}
	if finding.Unreadable = err; !finding.Landed {
		return finding, nil
	}
	if reply := then.lostReply(scope); reply != nil {
		finding.Reply = then.Complete(jsonvalue.MustEncode(reply))
	}
	if !then.HasBefore() && declared.ID == nil {
		// What a creation read first has not been kept, and its inverse does not need it.
		then.before = map[string]any{}
	}
	if !d.IsUndo {
		after, _ := jsonvalue.Decode(finding.Reply)
		finding.Reversal = then.Reversal(after, d.Marker)
	}
	return finding, nil
}

// readAgain returns the scope of the evidence's conditions.
func (d Doubt) readAgain(ctx context.Context, store Store, then *Effect) (scope expression.Scope, unreadable, err error) {
	evidence := then.Declared.Evidence
	scope = maps.Clone(then.scope)
	if scope["sent"], unreadable = then.Outgoing(d.Marker); unreadable != nil {
		return nil, unreadable, nil
	}
	scope["marker"], scope["since"] = d.Marker, stamp(d.CalledAt.Add(-clockSlack))
	scope["until"] = stamp(d.Deadline.Add(clockSlack))
	if evidence.After == nil {
		now := &Effect{Declared: then.Declared, scope: expression.Scope{"request": then.Request}}
		if err := now.readRecord(ctx, store, nil, nil); err != nil {
			return nil, nil, err
		} else if !now.HasBefore() && now.Missing() == nil {
			return nil, now.Unreadable, nil
		}
		scope["after"] = now.Before()
	}
	further := &Effect{scope: scope}
	if err := further.readAll(ctx, store, evidence.Reads, nil, nil); err != nil || further.Unreadable != nil {
		return nil, further.Unreadable, err
	}
	if evidence.After != nil {
		scope["after"], _, unreadable = evidence.After.Run(scope)
	}
	return scope, unreadable, nil
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func (e *Effect) hasLanded(scope expression.Scope) (bool, error) {
	evidence, after := e.Declared.Evidence, scope["after"]
	switch {
	case evidence.Landed != nil:
		return evidence.Landed.Test(scope)
	case evidence.After != nil || after == nil:
		return after != nil, nil
	}
	record, _ := after.(map[string]any)
	judged := false
	for name, program := range e.Declared.Inverse.Expects {
		if program.Uses("after") {
			continue
		}
		if left, _, err := program.Run(scope); err != nil || !jsonvalue.Equal(left, record[name]) {
			return false, err
		}
		judged = true
	}
	sent, _ := scope["sent"].(map[string]any)
	holds, compared := e.holdsSent(sent, after)
	return holds && (judged || compared), nil
}

// holdsSent reports whether a record has the values that were sent, and whether any could be compared.
func (e *Effect) holdsSent(sent map[string]any, after any) (holds, compared bool) {
	wasToMove, hasMoved := false, false
	for name, was := range e.Values() {
		compared = true
		if jsonvalue.Equal(was, sent[name]) {
			continue
		}
		is := valueIn(fieldReader(e.Declared, name), after)
		if !jsonvalue.Equal(tidied(is), tidied(sent[name])) {
			return false, true
		}
		wasToMove, hasMoved = true, hasMoved || !jsonvalue.Equal(is, was)
	}
	return hasMoved || !wasToMove, compared
}

// tidied evens out what a store does to a value: it trims and re-cases text, sorts
// a list, writes a time in its own zone, and leaves blanks out.
func tidied(value any) any {
	switch value := value.(type) {
	case string:
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			return stamp(at)
		}
		return names.Fold(value)
	case []any:
		items := map[string]any{}
		for _, item := range value {
			items[jsonvalue.Hash(tidied(item))] = true
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			if field != nil && field != "" {
				fields[name] = tidied(field)
			}
		}
		return fields
	case nil:
		return ""
	}
	return value
}

func (e *Effect) hasMissed(scope expression.Scope, was string) (bool, error) {
	switch evidence := e.Declared.Evidence; {
	case evidence.Missed != nil:
		return evidence.Missed.Test(scope)
	case evidence.After != nil:
		return scope["after"] == nil, nil
	}
	return e.steadyHash(scope["after"]) == was, nil
}

func (e *Effect) lostReply(scope expression.Scope) any {
	evidence := e.Declared.Evidence
	if evidence.Reply != nil {
		reply, _, _ := evidence.Reply.Run(scope)
		return reply
	}
	if name := e.Service.DataType.Name; name != "" && name == evidence.AfterType.Name {
		return scope["after"]
	}
	return nil
}
