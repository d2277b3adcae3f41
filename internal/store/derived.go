package store

import (
	"cmp"
	"context"
	"maps"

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
	// order is set for a list. run then gives all of its rows.
	order *paging.Order
	run   func(ctx context.Context, c *Client, input map[string]any) (any, error)
}

func derived() []derivation {
	all := []derivation{periodService, panelService, customerGroups, collectionSize, selectionService, reorderService}
	for _, f := range finders {
		all = append(all, f.derivation())
	}
	return all
}

// Routes returns the entries that a call of e may reach: itself, or those that it is made of.
func (e Entry) Routes() (routes []Entry) {
	if e.Path != "" {
		return []Entry{e}
	}
	for _, name := range e.madeOf {
		routes = append(routes, entryNamed(name))
	}
	return routes
}

func (d derivation) entry(c *Client, known *records) Entry {
	traits := Traits{RowsOf: d.rowsOf, Order: *cmp.Or(d.order, new(paging.Order))}
	return Entry{Service: d.service(c, known), Traits: traits, madeOf: d.reads}
}

func (d derivation) service(c *Client, known *records) service.Service {
	properties := map[string]any{}
	maps.Copy(properties, d.input)
	meta := noMeta
	if d.order != nil {
		maps.Copy(properties, pageBounds)
		meta = known.schemaOf("Page")
	}
	input := map[string]any{"type": "object", "additionalProperties": false, "properties": properties}
	if d.required != nil {
		input["required"] = d.required
	}
	return service.Service{
		Name: d.name, Description: d.about, Rights: d.rights, Idempotent: true, Incidental: []string{},
		Input: jsonvalue.MustEncode(input), Output: known.schemaOf(d.output), Meta: meta,
		Call: func(ctx context.Context, input map[string]any) (service.Reply, error) {
			value, err := d.run(ctx, c, input)
			if err != nil {
				return service.Reply{}, err
			}
			if rows, isList := value.([]any); isList && d.order != nil {
				return paging.Page(rows, input), nil
			}
			return service.Reply{Data: jsonvalue.MustEncode(value)}, nil
		},
	}
}

// entryNamed is always the built-in one, since the code around it knows its fields.
func entryNamed(name string) Entry { return *Builtin().Entry(name) }

// A Guard makes the requests that a derived service is made of, for a caller who has a mask.
type Guard func(ctx context.Context, service string, input map[string]any) (service.Reply, error)

type guardKey struct{}

// Guarded returns a context whose derived services go through guard. Nil is none.
func Guarded(ctx context.Context, guard Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func guardOf(ctx context.Context) Guard {
	guard, _ := ctx.Value(guardKey{}).(Guard)
	return guard
}

func isGuarded(ctx context.Context) bool { return guardOf(ctx) != nil }

func (c *Client) inner(name string) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		if guard := guardOf(ctx); guard != nil {
			return guard(ctx, name, input)
		}
		return c.serve(entryNamed(name))(ctx, input)
	}
}

// get returns what a catalogued service answers.
func (c *Client) get(ctx context.Context, name string, input map[string]any) (any, error) {
	reply, err := c.inner(name)(ctx, input)
	if err != nil {
		return nil, err
	}
	return jsonvalue.Decode(reply.Data)
}

// rows returns every row of a catalogued list, paged or not.
func (c *Client) rows(ctx context.Context, name string, input map[string]any) ([]any, error) {
	if entryNamed(name).declared.Paged {
		return c.list(name).All(ctx, input)
	}
	return c.firstRows(ctx, name, input)
}

func (c *Client) list(name string) paging.List {
	return paging.List{Call: c.inner(name), Order: entryNamed(name).Order}
}

// firstRows returns those of one request.
func (c *Client) firstRows(ctx context.Context, name string, input map[string]any) ([]any, error) {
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

// collectionSize exists because a lookup gives a page's rows without their total.
var collectionSize = derivation{
	name: "collections.size", about: "How many products a collection has, as total.", output: "Page",
	rights: []string{"collections.read"}, reads: []string{"collections.products"},
	input: map[string]any{"id": anID}, required: []string{"id"},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		reply, err := c.inner("collections.products")(ctx, map[string]any{"id": input["id"], "limit": 1})
		return reply.Meta, err
	},
}

func textOf(record any, field string) string {
	fields, _ := record.(map[string]any)
	text, _ := scalar(fields[field])
	return text
}
