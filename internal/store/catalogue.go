package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var (
	//go:embed services.yaml
	servicesYAML []byte
	//go:embed records.yaml
	recordsYAML []byte
	//go:embed effects.yaml
	effectsYAML []byte
)

// A declaration is one entry of services.yaml.
type declaration struct {
	About, Route, Output           string
	Rights, Required, Everything   []string
	Incidental, Unsent             []string
	Idempotent, Destructive, Paged bool
	Public                         bool
	Input, Rule                    map[string]any
	Query                          mask.Query `yaml:",inline"`
	RowsOf                         string     `yaml:"rows_of"`
}

// An Entry is a catalogued service and the route behind it.
type Entry struct {
	service.Service
	Endpoint
	Query  mask.Query
	RowsOf string
}

// Catalogue returns the store's services by name, not yet bound to a client.
var Catalogue = sync.OnceValue(func() []Entry {
	var file struct{ Services map[string]declaration }
	var known records
	var declared struct{ Effects map[string]*service.Effect }
	mustDecode(effectsYAML, &declared)
	mustDecode(servicesYAML, &file)
	mustDecode(recordsYAML, &known)
	var entries []Entry
	outputs := map[string]json.RawMessage{}
	schemaOf := func(typ string) json.RawMessage {
		if outputs[typ] == nil {
			outputs[typ] = jsonvalue.MustEncode(known.schema(typ))
		}
		return outputs[typ]
	}
	for _, name := range slices.Sorted(maps.Keys(file.Services)) {
		d := file.Services[name]
		e := Entry{Endpoint: d.endpoint(), Query: d.Query, RowsOf: d.RowsOf}
		e.Service = service.Service{
			Name: name, Description: d.About, Rights: d.Rights, Everything: d.Everything,
			Incidental: d.incidental(), Effect: declared.Effects[name],
			Mutating: e.writes, Idempotent: d.Idempotent || !e.writes, Destructive: d.Destructive,
			Input: d.inputSchema(e.placeholders()), Output: schemaOf(d.Output), Meta: json.RawMessage(`{"type":"null"}`),
		}
		if d.Paged {
			e.Meta = schemaOf("Page")
		}
		entries = append(entries, e)
	}
	return entries
})

func mustDecode[T any](data []byte, into *T) {
	if err := yaml.Unmarshal(data, into); err != nil {
		panic(fmt.Sprintf("the built-in catalogue is broken: %v", err))
	}
}

func (d declaration) endpoint() Endpoint {
	method, path, _ := strings.Cut(d.Route, " ")
	prefix := "/api/admin"
	if d.Public {
		prefix = "/api"
	}
	return Endpoint{Method: method, Path: prefix + path, unsent: d.Unsent, list: strings.HasSuffix(d.Output, "[]"), writes: method != http.MethodGet}
}

// incidental is never nil, which would stand for a default.
func (d declaration) incidental() []string {
	return append(append([]string{}, d.Incidental...), d.Unsent...)
}

func (d declaration) inputSchema(placeholders []string) json.RawMessage {
	properties := map[string]any{}
	maps.Copy(properties, d.Input)
	if d.Paged {
		properties["limit"] = map[string]any{"type": "integer", "minimum": 1, "maximum": 200}
		properties["offset"] = map[string]any{"type": "integer", "minimum": 0}
	}
	doc := map[string]any{"type": "object", "additionalProperties": false, "properties": properties}
	if required := slices.Concat(placeholders, d.Required); len(required) > 0 {
		doc["required"] = required
	}
	maps.Copy(doc, d.Rule)
	return jsonvalue.MustEncode(doc)
}

// records holds records.yaml: each record's fields and their types.
type records map[string]map[string]string

// schema writes a type of records.yaml as JSON Schema.
func (r records) schema(typ string) map[string]any {
	if item, ok := strings.CutSuffix(typ, "[]"); ok {
		return map[string]any{"type": "array", "items": r.schema(item)}
	}
	switch {
	case typ == "any":
		return map[string]any{}
	case strings.Contains(typ, "|"):
		return map[string]any{"type": "string", "enum": strings.Split(typ, "|")}
	case r[typ] == nil:
		return map[string]any{"type": typ}
	}
	properties, required := map[string]any{}, []string{}
	doc := map[string]any{"title": typ, "type": "object", "properties": properties}
	for _, key := range slices.Sorted(maps.Keys(r[typ])) {
		name, optional := strings.CutSuffix(key, "?")
		words := strings.Fields(r[typ][key])
		field := r.schema(words[0])
		if classes := words[1:]; len(classes) > 0 {
			field["x-class"] = classes
		}
		if name == "*" {
			doc["additionalProperties"] = field
			continue
		}
		properties[name] = field
		if !optional {
			required = append(required, name)
		}
	}
	doc["required"] = required
	return doc
}

// Services returns the catalogue, calling through c. A nil Client gives
// services that can be checked but not called.
func (c *Client) Services() []service.Service {
	var services []service.Service
	for _, e := range Catalogue() {
		e.Call = c.caller(e.Endpoint)
		services = append(services, e.Service)
	}
	return services
}

// Queries says what each catalogued list searches, by the service's name.
func Queries() map[string]mask.Query {
	queries := map[string]mask.Query{}
	for _, e := range Catalogue() {
		queries[e.Name] = e.Query
	}
	return queries
}

// RowsOf gives, for a list, the service that reads one of its rows by id.
func RowsOf() map[string]string {
	getters := map[string]string{}
	for _, e := range Catalogue() {
		getters[e.Name] = e.RowsOf
	}
	return getters
}

func (c *Client) caller(e Endpoint) func(context.Context, map[string]any) (service.Reply, error) {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return c.Call(ctx, e, input)
	}
}

// Rights lists the rights that the engine and its mcp module declare.
func Rights() []string {
	rights := []string{
		"orders.fulfill", "orders.refund", "customers.read", "carts.read", "payouts.read", "vendors.read",
		"roles.write", "data.export", "data.import", "store.operate", "store.write", RightDispatch, RightAudit,
	}
	for area := range strings.FieldsSeq("catalog inventory discounts collections categories media pricing groups taxes " +
		"locations orders team shipping channels plugins notifications apikeys reports errors") {
		rights = append(rights, area+".read", area+".write")
	}
	return rights
}
