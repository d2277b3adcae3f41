package service

import (
	"context"
	"encoding/json"
)

// A Tool is written wholly in Go, with no tool file. Its calls are checked,
// withheld and recorded like any other's.
// Write it with field names: later releases may add fields.
type Tool struct {
	Name, Description string
	// InputSchema is the JSON Schema of the arguments, and is enforced.
	// Nil takes no arguments.
	InputSchema map[string]any
	// Mutating marks a tool that changes something.
	Mutating bool
	// Rights are all needed.
	Rights []string
	// Call gets arguments that fit the schema, and returns a value that
	// encoding/json can write. Its errors mean what those of Service.Call do.
	Call func(ctx context.Context, arguments json.RawMessage) (any, error)
}

// Service returns the operation behind t, which tool files can bind too.
func (t Tool) Service() Service {
	s := Service{
		Name: t.Name, Description: t.Description, Rights: t.Rights,
		Mutating: t.Mutating, Destructive: t.Mutating, Idempotent: !t.Mutating, Input: json.RawMessage(`{"type":"object"}`),
	}
	if t.InputSchema != nil {
		s.Input, s.err = json.Marshal(t.InputSchema)
	}
	if t.Call != nil {
		s.Call = overJSON(t.Call)
	}
	return s
}
