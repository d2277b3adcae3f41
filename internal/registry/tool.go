package registry

import (
	"encoding/json"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
)

// A Tool is a checked tool, ready to call. Nothing changes it after Load.
type Tool struct {
	Name, Title, Description string
	// File, Toolset and Source are empty for a tool written in Go.
	File, Toolset, Source string

	Rights                            []string
	Mutating, Destructive, Idempotent bool
	// Sensitive names the arguments masked in the trail.
	Sensitive []string

	Arguments *schema.Schema
	Request   *Request
	// Result is nil when the service's data is the result. Output is nil when
	// the tool promises no shape.
	Result *expression.Program
	Output *schema.Schema

	Cases []Case
}

// NoticeField holds the text of an answer that is not the tool's own result.
const NoticeField = "notice"

// InputSchema returns the argument schema as clients see it.
func (t *Tool) InputSchema() json.RawMessage {
	return jsonvalue.MustEncode(t.Arguments.Published())
}

// OutputSchema returns the result schema as clients see it, or nil. Clients
// hold every success to it, so a writer's also admits a notice.
func (t *Tool) OutputSchema() json.RawMessage {
	if t.Output == nil {
		return nil
	}
	doc := t.Output.Published()
	if t.Mutating {
		notice := map[string]any{"type": "object", "required": []string{NoticeField}}
		doc = map[string]any{"type": "object", "anyOf": []any{maps.Clone(doc), notice}}
	}
	return jsonvalue.MustEncode(doc)
}

// Declares reports whether the tool takes an argument of this name.
func (t *Tool) Declares(name string) bool { return t.Arguments.Declares(name) }
