package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A derivation is a service that the store has no one route for. It only reads.
type derivation struct {
	name, about, output string
	// rowsOf names the service that answers with the same record.
	rowsOf string
	rights []string
	// reads names the catalogued services that run may call.
	reads    []string
	input    map[string]any
	required []string
	run      func(ctx context.Context, c *Client, input map[string]any) (any, error)
}

func derived() []derivation {
	all := []derivation{periodService, panelService, customerGroups}
	for _, f := range finders {
		all = append(all, f.derivation())
	}
	return all
}

// Behind returns the catalogued services that a call of the named one may reach: itself, or those that it is made of.
func Behind(name string) []Entry {
	names := []string{name}
	for _, d := range derived() {
		if d.name == name {
			names = d.reads
		}
	}
	return slices.DeleteFunc(slices.Clone(Catalogue()), func(e Entry) bool { return !slices.Contains(names, e.Name) })
}

func (d derivation) service(c *Client) service.Service {
	properties := map[string]any{}
	maps.Copy(properties, d.input)
	input := map[string]any{"type": "object", "additionalProperties": false, "properties": properties}
	if d.required != nil {
		input["required"] = d.required
	}
	return service.Service{
		Name: d.name, Description: d.about, Rights: d.rights, Idempotent: true, Incidental: []string{},
		Input: jsonvalue.MustEncode(input), Output: schemaOf(d.output), Meta: json.RawMessage(`{"type":"null"}`),
		Call: func(ctx context.Context, input map[string]any) (service.Reply, error) {
			value, err := d.run(ctx, c, input)
			if err != nil {
				return service.Reply{}, err
			}
			return service.Reply{Data: jsonvalue.MustEncode(value)}, nil
		},
	}
}

func entryNamed(name string) Entry {
	return Catalogue()[slices.IndexFunc(Catalogue(), func(e Entry) bool { return e.Name == name })]
}

// get returns what a catalogued service answers.
func (c *Client) get(ctx context.Context, name string, input map[string]any) (any, error) {
	reply, err := c.Call(ctx, entryNamed(name).Endpoint, input)
	if err != nil {
		return nil, err
	}
	return jsonvalue.Decode(reply.Data)
}

// rows returns every row of a catalogued list, paged or not.
func (c *Client) rows(ctx context.Context, name string, input map[string]any) ([]any, error) {
	if e := entryNamed(name); e.paged {
		return paging.All(ctx, c.caller(e.Endpoint), input, paging.MaxRows)
	}
	value, err := c.get(ctx, name, input)
	rows, _ := value.([]any)
	return rows, err
}

var nonBlank = map[string]any{"type": "string", "pattern": `\S`}

// customerGroups exists because a tool's result sees only masked emails, which it could not compare.
var customerGroups = derivation{
	name: "customers.groups", about: "The groups that an email is in. It reads the members of every group.", output: "Group[]",
	rights: []string{"groups.read", "customers.read"}, reads: []string{"groups.list", "groups.members"},
	input: map[string]any{"email": nonBlank}, required: []string{"email"},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		groups, err := c.rows(ctx, "groups.list", nil)
		joined := []any{}
		for i := 0; i < len(groups) && err == nil; i++ {
			var members []any
			members, err = c.rows(ctx, "groups.members", map[string]any{"id": idOf(groups[i])})
			if len(matching(members, textOf(input, "email"), []string{"email"})) > 0 {
				joined = append(joined, groups[i])
			}
		}
		return joined, err
	},
}

func textOf(record any, field string) string {
	fields, _ := record.(map[string]any)
	text, _ := scalar(fields[field])
	return text
}
