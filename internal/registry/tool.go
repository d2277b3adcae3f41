package registry

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Tool is a checked tool, ready to call. Nothing changes it after Load.
type Tool struct {
	Name, Title, Description string
	// File, Toolset and Source are empty for a tool written in Go.
	File, Toolset, Source string
	// Builtin marks a file that comes with the server.
	Builtin bool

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

	Cases      []Case
	resultType *schema.Type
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

// Requests returns those of the lookups, and then the tool's own.
func (t *Tool) Requests() (requests []*Request) {
	for _, l := range t.Lookups {
		requests = append(requests, l.Request)
	}
	return append(requests, t.Request)
}

// Effect returns what a writer's service declares, or nil if its effect is unknown.
func (t *Tool) Effect() *service.Effect { return t.Request.Service.Known().Effect }

// Measures returns those that the tool can move.
func (t *Tool) Measures() []measure.Name {
	if !t.Mutating {
		return nil
	}
	names := []measure.Name{measure.Changes}
	if effect := t.Effect(); effect != nil {
		for name := range effect.Measures {
			if fields := effect.OnlyWith[name]; fields == nil || slices.ContainsFunc(fields, t.maySend) {
				names = append(names, measure.Name(name))
			}
		}
	}
	if slices.Contains(names, measure.Discount) {
		names = append(names, measure.Offers)
	}
	slices.Sort(names)
	return names
}

func (t *Tool) maySend(name string) bool {
	if t.Request.byName {
		return t.Arguments.Declares(name) || t.Arguments.Type("").Rest != nil
	}
	return slices.ContainsFunc(t.Request.fields, func(f field) bool { return f.name == name })
}

// Uncatalogued reports whether the tool reaches a route whose true rights are not known.
func (t *Tool) Uncatalogued() bool {
	return slices.ContainsFunc(t.Requests(), func(r *Request) bool { return r.Service.Uncatalogued })
}
