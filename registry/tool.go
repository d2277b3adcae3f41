package registry

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Tool is a checked tool, ready to call. Nothing changes it after Load.
type Tool struct {
	Name, Title, Description string
	// File, Toolset and Source are empty for a tool written in Go.
	File, Toolset, Source string
	// Behaviour is a hash of the file, without its words for readers and its tests.
	Behaviour string
	// RestsOn is a hash of the operator's services that it reaches, or "" if there is none.
	RestsOn string
	// Builtin marks a file that comes with the server.
	Builtin bool

	// Rights include those of the lookups.
	Rights                            []string
	Mutating, Destructive, Idempotent bool
	// Sensitive names the arguments masked in the trail.
	Sensitive []string

	Arguments *schema.Schema
	Finds     []Find
	// Request is only a stand-in if the tool is Composite: its file has steps, or lookups alone.
	Request   *Request
	Composite bool
	// Steps are the tool's writes. A file that names one service has one.
	Steps []Step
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

var controlProperties = map[string]map[string]any{
	ArgKey:    {"type": "string", "pattern": "^[!-~]{1,200}$"},
	ArgDryRun: {"type": "boolean"},
}

// Controls returns the schema of those arguments.
var Controls = sync.OnceValue(func() *schema.Schema {
	properties := map[string]any{ArgKey: controlProperties[ArgKey], ArgDryRun: controlProperties[ArgDryRun]}
	s, _ := schema.New(map[string]any{"type": "object", "properties": properties})
	return s
})

// TakesControl reports whether name is one of them. A Go tool that declares
// such a name keeps it for itself.
func (t *Tool) TakesControl(name string) bool {
	return t.Mutating && controlProperties[name] != nil && !t.Arguments.Declares(name)
}

// Sends returns the tool's own request, or those of its steps.
func (t *Tool) Sends() (requests []*Request) {
	if !t.Composite {
		return []*Request{t.Request}
	}
	for _, step := range t.Steps {
		requests = append(requests, step.Request)
	}
	return requests
}

// Requests returns those of the lookups, and then Sends.
func (t *Tool) Requests() (requests []*Request) {
	for _, l := range t.Lookups {
		requests = append(requests, l.Request)
	}
	return append(requests, t.Sends()...)
}

// Undoes reports whether the tool takes earlier changes back.
func (t *Tool) Undoes() bool { return t.Request.Service.Undoes() }

// WritesOnce reports whether a call has one effect, which then shares the call's row on the trail.
func (t *Tool) WritesOnce() bool { return len(t.Steps) > 0 && !t.Composite }

// OnlySteps returns the tool without what needs its lookups, to carry on a plan
// that another version of it has made.
func (t *Tool) OnlySteps() *Tool {
	bare := *t
	bare.Policy, bare.Result, bare.Output = Policy{ApprovalLasts: t.ApprovalLasts}, nil, nil
	return &bare
}

// HasUnknownEffect reports whether the tool writes through a service that declares nothing.
func (t *Tool) HasUnknownEffect() bool {
	return t.Mutating && !t.Undoes() && slices.ContainsFunc(t.Sends(), func(r *Request) bool { return r.Service.Effect == nil })
}

// A Write is a service that a tool can change the store through, and the fields that it may send.
type Write struct {
	Service *Contract
	MaySend func(field string) bool
}

// Writes leaves out a tool that undoes, whose writes depend on its profile.
func (t *Tool) Writes() (writes []Write) {
	if t.Mutating && !t.Undoes() {
		for _, r := range t.Sends() {
			writes = append(writes, Write{r.Service, func(field string) bool { return t.maySend(r, field) }})
		}
	}
	return writes
}

func (t *Tool) maySend(r *Request, name string) bool {
	if r.byName {
		return t.Arguments.Declares(name) || t.Arguments.Type("").Rest != nil
	}
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.name == name })
}

// Measures returns those that the write can move.
func (w Write) Measures() []measure.Name {
	names := []measure.Name{measure.Changes}
	if effect := w.Service.Effect; effect != nil {
		for name := range effect.Measures {
			if fields := effect.OnlyWith[name]; fields == nil || slices.ContainsFunc(fields, w.MaySend) {
				names = append(names, measure.Name(name))
			}
		}
	}
	if slices.Contains(names, measure.Discount) {
		names = append(names, measure.Offers)
	}
	return names
}

// Uncatalogued reports whether the tool reaches a route whose true rights are not known.
func (t *Tool) Uncatalogued() bool {
	return slices.ContainsFunc(t.Requests(), func(r *Request) bool { return r.Service.Uncatalogued })
}

// UndoAct returns the stand-in tool under which a person's undo goes on the trail.
func UndoAct(name string) *Tool {
	undo := &Contract{Service: service.Service{Name: self.Undo, Mutating: true, Idempotent: true}}
	return &Tool{Name: name, Mutating: true, Idempotent: true, Request: &Request{Service: undo}}
}

// usableRights are those that the tool needs, and those that finding an id by name does.
func (t *Tool) usableRights() []string {
	rights := slices.Clone(t.Rights)
	for _, f := range t.Finds {
		rights = append(rights, f.Service.Rights...)
	}
	return rights
}

// Modules names those of the store that the tool cannot work without.
func (t *Tool) Modules() (modules []string) {
	for _, r := range t.Requests() {
		if r.Service.Module != "" {
			modules = append(modules, r.Service.Module)
		}
	}
	return modules
}

// OptionalArguments leaves out the two ways to name one record, of which only one can be given.
func (t *Tool) OptionalArguments() []string {
	return slices.DeleteFunc(t.Arguments.Names(), func(name string) bool {
		return t.Arguments.Requires(name) || slices.ContainsFunc(t.Finds, func(f Find) bool { return f.ID == name || f.By == name })
	})
}

// ReachesOutside reports whether the tool can send or publish anything beyond
// the store. It is nil if a service does not say.
func (t *Tool) ReachesOutside() *bool {
	if slices.ContainsFunc(t.Requests(), func(r *Request) bool {
		isOwn := r.Service.File != "" && r.Service.Changed != ""
		return r.Service.Uncatalogued || r.Service.Embedded || (isOwn && r.Service.Effect == nil)
	}) {
		return nil
	}
	return new(t.Request.Service.MakesPlan() || slices.ContainsFunc(t.Writes(), func(w Write) bool {
		return slices.Contains(w.Measures(), "messages") || slices.Contains(w.Measures(), "outbound_text")
	}))
}
