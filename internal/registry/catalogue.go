package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Contract is a service with its schemas compiled.
type Contract struct {
	service.Service
	// Uncatalogued marks a route binding: its true rights are not known.
	Uncatalogued bool
	// InputType, DataType and MetaType are the types of the three schemas.
	InputType, DataType, MetaType *schema.Type

	input func() (*schema.Schema, error) // nil accepts any object
	query []string                       // of a route binding
}

// NewContract compiles a service's schemas.
func NewContract(s service.Service) (*Contract, error) {
	c, err := new(replyTypes).contract(s)
	if err == nil && c.input != nil {
		_, err = c.input()
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// replyTypes types each schema once, since many services return the same record.
type replyTypes struct{ bySchema sync.Map }

// contract leaves the input's validator, the slow part, until it is first needed.
func (r *replyTypes) contract(s service.Service) (*Contract, error) {
	c := &Contract{Service: s, InputType: &schema.Type{Kinds: schema.Object, Rest: schema.Unknown()}}
	if s.Input != nil {
		doc, err := decodeSchema(s.Input)
		if err == nil {
			c.InputType, err = schema.InputTypeOf(doc)
		}
		if err != nil {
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

func (r *replyTypes) of(raw json.RawMessage) (*schema.Type, error) {
	stored, _ := r.bySchema.LoadOrStore(string(raw), sync.OnceValues(func() (*schema.Type, error) { return typeOf(raw) }))
	once, _ := stored.(func() (*schema.Type, error))
	return once()
}

func compileInput(raw json.RawMessage) (*schema.Schema, error) {
	doc, err := decodeSchema(raw)
	if err != nil {
		return nil, err
	}
	compiled, problems := schema.Compile(doc)
	if compiled == nil {
		return nil, fmt.Errorf("its input schema: %s", problems[0].Message)
	}
	return compiled, nil
}

func decodeSchema(raw json.RawMessage) (map[string]any, error) {
	v, err := jsonvalue.Decode(raw)
	if err != nil {
		return nil, err
	}
	doc, ok := v.(map[string]any)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	return doc, nil
}

func typeOf(raw json.RawMessage) (*schema.Type, error) {
	if raw == nil {
		return schema.Unknown(), nil
	}
	doc, err := decodeSchema(raw)
	if err != nil {
		return nil, err
	}
	return schema.TypeOf(doc)
}

// A catalogue compiles each service once, when a file first binds it.
type catalogue struct {
	contracts map[string]func() (*Contract, error)
	rights    []string
}

func newCatalogue(opts Options) (cat *catalogue, findings toolfile.Findings) {
	cat = &catalogue{contracts: map[string]func() (*Contract, error){}, rights: slices.Clone(opts.Rights)}
	shared := new(replyTypes)
	for i, s := range slices.Concat(opts.Catalogue, opts.Services) {
		// A test compiles the catalogue in full. A program's own services are checked here.
		compile := shared.contract
		if i >= len(opts.Catalogue) {
			compile = NewContract
		}
		switch subject := fmt.Sprintf("service %q", s.Name); {
		case s.Check() != nil:
			findings = append(findings, general(subject, "%v", s.Check()))
		case cat.contracts[s.Name] != nil:
			findings = append(findings, general(subject, "another service has this name; choose a different one"))
		default:
			cat.contracts[s.Name] = sync.OnceValues(func() (*Contract, error) { return compile(s) })
			cat.rights = append(cat.rights, s.Rights...)
		}
	}
	cat.rights = sortedSet(cat.rights)
	return cat, findings
}
