package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Contract is a service with its schemas compiled.
type Contract struct {
	service.Service
	// Uncatalogued marks a route binding: its true rights are not known.
	Uncatalogued bool
	// Embedded marks a service that the program around the server has written.
	Embedded bool
	store.Traits
	// Route is zero unless the service is one route. Routes are all that a call of it may reach.
	Route  store.Endpoint
	Routes []store.Entry
	// File is the operator's file that declares it, or "".
	File string
	// SQL is the statement of a lookup that has one.
	SQL string
	// Changed is a hash of what a file's service does. It is "" if that is what the built-in one does.
	Changed string
	// InputType, DataType and MetaType are the types of the three schemas.
	InputType, DataType, MetaType *schema.Type

	input func() (*schema.Schema, error) // nil accepts any object

	// shared is for what several services have in common.
	shared *sharedSchemas
	// related finds the services that the effect names.
	related func(name string) (*Contract, error)
	// effect is nil if none is declared. It compiles when first asked.
	effect func() (*Effect, error)
}

// defaultIncidental is what the admin API calls the note on a change.
var defaultIncidental = []string{"reason"}

// Undoes reports whether c is that service.
func (c *Contract) Undoes() bool { return c.isSelf(self.Undo) }

// MakesPlan reports whether c stands for a plan of other services' writes.
func (c *Contract) MakesPlan() bool { return c.Undoes() || c.isSelf(self.Batch) }

func (c *Contract) isSelf(name string) bool { return c.Name == name && !c.Embedded && !c.OnStore() }

// OnStore reports whether the service is a route of the store, and not a Go function.
func (c *Contract) OnStore() bool { return c.Routes != nil }

// Paged reports whether the service lists its rows a page at a time.
func (c *Contract) Paged() bool {
	return c.InputType.Fields["limit"] != nil && c.InputType.Fields["offset"] != nil && c.MetaType.Fields["total"] != nil
}

// List returns a paged service as one that is read through call.
func (c *Contract) List(call func(context.Context, map[string]any) (service.Reply, error)) paging.List {
	return paging.List{Call: call, Order: c.Order}
}

// CompiledEffect returns the service's effect, or nil if it declares none.
func (c *Contract) CompiledEffect() (*Effect, error) {
	if c.effect == nil {
		return nil, nil
	}
	return c.effect()
}

// Related returns the services that the effect reads or writes through, besides c itself.
func (c *Contract) Related() (related []*Contract) {
	e := cmp.Or(c.Effect, new(service.Effect))
	inverse := cmp.Or(e.Inverse, new(service.Inverse))
	names := []string{inverse.Service, cmp.Or(e.First, new(service.Companion)).Service, cmp.Or(e.Then, new(service.Companion)).Service}
	for _, read := range slices.Concat(e.Reads, cmp.Or(e.Evidence, new(service.Evidence)).Reads, inverse.Reads) {
		names = append(names, read.Service)
	}
	for _, name := range sortedSet(names) {
		// A broken effect is reported for its service.
		if other, err := c.related(name); err == nil && other != c {
			related = append(related, other)
		}
	}
	return related
}

// Accepts holds an input to the service's schema.
func (c *Contract) Accepts(input map[string]any) error {
	if c.input == nil {
		return nil
	}
	accepted, err := c.input()
	if err != nil {
		return err
	}
	return accepted.Validate(input)
}

// field compiles an input of that one field, which is quicker than the whole and is often another service's too.
func (c *Contract) field(name string) (*schema.Schema, error) {
	var whole struct {
		Properties map[string]json.RawMessage `json:"properties"`
	}
	if err := json.Unmarshal(c.Input, &whole); err != nil || whole.Properties[name] == nil || bytes.Contains(c.Input, []byte("$ref")) {
		return c.input()
	}
	one := jsonvalue.MustEncode(map[string]any{"properties": map[string]any{name: whole.Properties[name]}})
	stored, _ := c.shared.fields.LoadOrStore(string(one), sync.OnceValues(func() (*schema.Schema, error) { return compileInput(one) }))
	once, _ := stored.(func() (*schema.Schema, error))
	return once()
}

// NewContract compiles the schemas of a service written in Go.
func NewContract(s service.Service) (*Contract, error) {
	c, err := new(sharedSchemas).contract(s)
	if err == nil && c.input != nil {
		_, err = c.input()
	}
	if err != nil {
		return nil, err
	}
	c.Embedded = true

	return c, nil
}

// sharedSchemas compiles each once, since many services return the same record or take the same field.
type sharedSchemas struct{ replies, fields sync.Map }

// contract leaves the input's validator, the slow part, until it is first needed.
func (r *sharedSchemas) contract(s service.Service) (*Contract, error) {
	c := &Contract{Service: s, shared: r, InputType: &schema.Type{Kinds: schema.Object, Rest: schema.Unknown()}}
	if s.Incidental == nil {
		c.Incidental = defaultIncidental
	}
	if s.Input != nil {
		var err error
		if c.InputType, err = schema.InputTypeOf(s.Input); err != nil {
			return nil, fmt.Errorf("its input schema: %w", err)
		}
		c.input = sync.OnceValues(func() (*schema.Schema, error) { return compileInput(s.Input) })
	}
	var dataErr, metaErr error
	c.DataType, dataErr = r.of(s.Output)
	c.MetaType, metaErr = r.of(s.Meta)
	if err := errors.Join(dataErr, metaErr); err != nil {
		return nil, fmt.Errorf("its output schema: %w", err)
	}
	return c, nil
}

func (r *sharedSchemas) of(raw json.RawMessage) (*schema.Type, error) {
	if raw == nil {
		return schema.Unknown(), nil
	}
	stored, _ := r.replies.LoadOrStore(string(raw), sync.OnceValues(func() (*schema.Type, error) {
		t, err := schema.TypeOf(raw)
		mask.TagByName(t)
		return t, err
	}))
	once, _ := stored.(func() (*schema.Type, error))
	return once()
}

func compileInput(raw json.RawMessage) (*schema.Schema, error) {
	compiled, err := schema.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("its input schema: %w", err)
	}
	return compiled, nil
}
