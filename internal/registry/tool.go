package registry

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
)

// A Tool is a checked tool, ready to call. Nothing changes it after Load.
type Tool struct {
	Name, Title, Description string
	// File, Toolset and Source are empty for a tool written in Go.
	File, Toolset, Source string

	// Rights include those of the lookups.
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

	Policy
	// UsesCaller says that an expression reads caller.
	UsesCaller bool

	Cases []Case
}

// NoticeField holds the text of an answer that is not the tool's own result.
const NoticeField = "notice"

// InputSchema returns the argument schema as clients see it.
func (t *Tool) InputSchema() json.RawMessage {
	doc := t.Arguments.Published()
	properties, _ := doc["properties"].(map[string]any)
	for name, property := range controlProperties {
		if t.TakesControl(name) {
			properties[name] = property
		}
	}
	return jsonvalue.MustEncode(doc)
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
		doc = map[string]any{"type": "object", "anyOf": []any{doc, notice}}
	}
	return jsonvalue.MustEncode(doc)
}

// Repeatable says that making a call twice does no more than making it once.
func (t *Tool) Repeatable() bool {
	return !t.Mutating || (t.Idempotent && t.Request.Service.Idempotent)
}

// Declares reports whether the tool takes an argument of this name.
func (t *Tool) Declares(name string) bool { return t.Arguments.Declares(name) || t.TakesControl(name) }

// The arguments that every mutating tool takes. They never reach the service.
const (
	ArgKey    = "idempotency_key"
	ArgDryRun = "dry_run"
)

// Short, because each writer's definition repeats them.
var controlProperties = map[string]any{
	ArgKey: map[string]any{"type": "string", "pattern": "^[!-~]{1,200}$",
		"description": "Unique per change. Retrying with it returns the first answer."},
	ArgDryRun: map[string]any{"type": "boolean", "description": "Only check and preview."},
}

// Controls returns the schema of those arguments.
var Controls = sync.OnceValue(func() *schema.Schema {
	s, _ := schema.Compile(map[string]any{"type": "object", "properties": controlProperties})
	return s
})

// TakesControl reports whether name is one of them. A Go tool that declares
// such a name keeps it for itself.
func (t *Tool) TakesControl(name string) bool {
	return t.Mutating && controlProperties[name] != nil && !t.Arguments.Declares(name)
}

// Uncatalogued reports whether the tool reaches a route whose true rights are not known.
func (t *Tool) Uncatalogued() bool {
	return t.Request.Service.Uncatalogued || slices.ContainsFunc(t.Lookups, func(l Lookup) bool { return l.Request.Service.Uncatalogued })
}
