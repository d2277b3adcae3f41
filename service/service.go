// Package service defines what a tool file can bind: a named operation with
// rights and JSON Schemas, the caller it runs for, and how it refuses.
package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// A Service is one operation that tool files name in their service key.
// Write it with field names: later releases may add fields.
type Service struct {
	// Name is what tool files write, such as "loyalty.award".
	Name string
	// Description is shown by "mcpctl services".
	Description string
	// Rights are all needed. A tool that binds the service must list them.
	Rights []string
	// Mutating marks a service that changes something. Its calls are on the
	// trail before they run, and read-only mode withholds its tools.
	Mutating bool
	// Idempotent says that a second identical call does no further harm.
	Idempotent bool
	// Destructive is the default of the tool's MCP hint.
	Destructive bool
	// Input is the JSON Schema of the request, an object. Every request is
	// validated against it before Call sees it. Nil accepts any object.
	Input json.RawMessage
	// Output and Meta are the JSON Schemas of a Reply's two parts. Expressions
	// are checked against them at load. Nil leaves that part unchecked.
	Output, Meta json.RawMessage
	// Everything names the input fields whose absence means "all of it", like
	// the amount of a refund. Such a field is left out only when the agent
	// omitted its argument; null, 0 and an empty list are refused.
	Everything []string
	// Incidental names the input fields that do not change what the service does.
	// Requests that differ only in them are repeats of each other, and a denial
	// of one holds for all. Nil means "reason"; an empty list means none.
	Incidental []string
	// Timeout bounds a call. The default is 30 s, and the most is MaxTimeout.
	Timeout time.Duration
	// Effect describes a mutating service's change. Without it the change is of
	// unknown size, locks no record and cannot be undone.
	Effect *Effect
	// Call does the work, and should return once ctx is done. An error means
	// that nothing changed, unless it wraps ErrOutcomeUnknown or a context
	// error. Its text reaches the agent and the trail.
	Call func(ctx context.Context, input map[string]any) (Reply, error)

	err error // from deriving a schema
}

// Check says why s cannot be offered to tool files, or returns nil.
func (s Service) Check() error {
	if s.Name == "" || s.Call == nil {
		return errors.New("it needs a Name and a Call")
	}
	if s.Timeout < 0 || s.Timeout > MaxTimeout {
		return fmt.Errorf("its Timeout must be at most %s", MaxTimeout)
	}
	return s.err
}

// MaxTimeout lets a write end before its row's deadline.
const MaxTimeout = 65 * time.Second

// A Reply is what a service answered. Expressions see it as data and meta.
type Reply struct {
	Data, Meta json.RawMessage
}
