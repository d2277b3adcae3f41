package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A Request builds the input of one service.
type Request struct {
	Service *Contract

	byName bool
	fields []field
	wire   func(input map[string]any) (map[string]any, error)
}

type field struct {
	name    string
	program *expression.Program
}

// Build evaluates the request and holds it to the service's schema. sent are
// the arguments as the agent wrote them, nulls included.
func (r *Request) Build(scope expression.Scope, sent map[string]any) (map[string]any, error) {
	input, err := r.Evaluate(scope)
	if err != nil {
		return nil, err
	}
	if err := r.check(input, sent); err != nil {
		return nil, err
	}
	return input, nil
}

func (r *Request) check(input, sent map[string]any) error {
	for _, name := range r.Service.Everything {
		if err := r.checkEverything(name, input, sent); err != nil {
			return err
		}
	}
	if err := r.Service.Accepts(input); err != nil {
		return fmt.Errorf("%s does not accept the request: %w", r.Service.Name, err)
	}
	return nil
}

func (r *Request) programs() (programs []*expression.Program) {
	for _, f := range r.fields {
		programs = append(programs, f.program)
	}
	return programs
}

// Evaluate is Build without the checks, for a request that is only shown.
// Beside an error it returns the fields that did not fail.
func (r *Request) Evaluate(scope expression.Scope) (input map[string]any, failed error) {
	input = map[string]any{}
	if r.byName {
		args, _ := scope["args"].(map[string]any)
		maps.Copy(input, args)
	}
	for _, f := range r.fields {
		value, present, err := f.program.Run(scope)
		if err != nil {
			failed = cmp.Or(failed, fmt.Errorf("the tool's expression for %s failed: %w", f.name, err))
		}
		if present {
			input[f.name] = value
		}
	}
	return input, failed
}

// Fingerprint changes whenever the request could be built in another way.
func (r *Request) Fingerprint() string {
	sources := map[string]string{}
	for _, f := range r.fields {
		sources[f.name] = f.program.Source
	}
	return jsonvalue.Hash(r.Service.Name, r.Service.Route.InQuery(), r.byName, sources)
}

// anyArgument is no argument's name, so only an expression that may read every
// argument reads it.
const anyArgument = ""

// checkEverything lets a field mean "all of it" only by the agent's omission.
func (r *Request) checkEverything(name string, input, sent map[string]any) error {
	value, present := input[name]
	if present && !isNothing(value) {
		return nil
	}
	if !present && r.feeds(anyArgument, name) {
		return fmt.Errorf("the tool gave no %s, and the store would take that to mean everything; its expression reads args as a whole, so an omission cannot be told from a mistake", name)
	}
	for _, arg := range slices.Sorted(maps.Keys(sent)) {
		if r.feeds(arg, name) {
			return fmt.Errorf("%s: %s is refused, because the store would take it to mean everything; give a real value, or leave %s out to mean everything",
				arg, jsonvalue.Show(sent[arg]), arg)
		}
	}
	if present || r.computed(name) {
		return fmt.Errorf("the tool computed no usable %s, and the store would take that to mean everything", name)
	}
	return nil
}

func isNothing(v any) bool {
	switch v := v.(type) {
	case int:
		return v <= 0
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	}
	return v == nil
}

// feeds reports whether an argument goes into a field.
func (r *Request) feeds(arg, name string) bool {
	return (r.byName && arg == name) ||
		slices.ContainsFunc(r.fields, func(f field) bool { return f.name == name && f.program.Reads("args", arg) })
}

// computed reports whether a field's expression owes something to more than the agent's arguments.
func (r *Request) computed(name string) bool {
	return slices.ContainsFunc(r.fields, func(f field) bool {
		return f.name == name && (!f.program.Uses("args") || f.program.Uses("item") || f.program.Uses("steps"))
	})
}

// Describe shows a built request to a person or an agent.
func (r *Request) Describe(input map[string]any) (map[string]any, error) {
	shown := map[string]any{"service": r.Service.Name, "input": input}
	if r.wire == nil {
		return shown, nil
	}
	wire, err := r.wire(input)
	maps.Copy(shown, wire)
	return shown, err
}

// Constant reports whether the request is the same in every call.
func (r *Request) Constant() bool {
	return !r.byName && !slices.ContainsFunc(r.fields, func(f field) bool { return !f.program.Constant() })
}

// OnStore reports whether the service is a route of the store, and not a Go function.
func (r *Request) OnStore() bool { return r.wire != nil }
