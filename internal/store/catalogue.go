package store

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var (
	//go:embed catalogue/*.yaml
	catalogueFiles embed.FS
	//go:embed shared.yaml
	sharedYAML []byte
	//go:embed records.yaml
	recordsYAML []byte
)

// A declaration is one service of the catalogue. shared.yaml explains the keys.
type declaration struct {
	About, Route, Output, Module   string
	Rights, Required, Everything   []string
	Incidental, Unsent, Untrusted  []string
	Idempotent, Destructive, Paged bool
	Public                         bool
	Input, Rule                    map[string]any
	Query                          mask.Query `yaml:",inline"`
	RowsOf                         string     `yaml:"rows_of"`
	RowsAs                         string     `yaml:"rows_as"`
	HasBody                        bool       `yaml:"has_body"`
	Unions                         unions
	Order                          paging.Order `yaml:",inline"`
	Spellings                      map[string]string
	Days                           bool
	Timeout                        time.Duration
}

// An Entry is a catalogued service and the route behind it.
type Entry struct {
	service.Service
	Endpoint
	Traits
	unions                 unions
	spellings              map[string]string
	paged, days, takesZone bool
}

// Traits are what a service declares beyond a service.Service.
type Traits struct {
	Query  mask.Query
	RowsOf string
	Module string
	Order  paging.Order
}

// Catalogue returns the store's services by name, not yet bound to a client.
var Catalogue = sync.OnceValue(func() []Entry {
	var file struct {
		Services map[string]declaration
		Effects  map[string]*service.Effect
	}
	// The embedded files are there, and decoding adds to the maps.
	paths, _ := fs.Glob(catalogueFiles, "catalogue/*")
	for _, path := range paths {
		text, _ := catalogueFiles.ReadFile(path)
		mustDecode(slices.Concat(sharedYAML, text), &file)
	}
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(file.Services)) {
		d := file.Services[name]
		e := Entry{Endpoint: d.endpoint(), Traits: Traits{d.Query, d.RowsOf, d.Module, d.Order}, unions: d.Unions, paged: d.Paged}
		e.spellings, e.days, e.takesZone = d.Spellings, d.Days, d.Input["tz"] != nil
		e.Service = service.Service{
			Name: name, Description: d.About, Rights: d.Rights, Everything: d.Everything,
			Incidental: d.incidental(), Effect: file.Effects[name], Timeout: d.Timeout,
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

var knownRecords = sync.OnceValue(func() (known records) {
	mustDecode(recordsYAML, &known)
	return known
})

// schemas holds each type's, since many services return the same record.
var schemas sync.Map

func schemaOf(typ string) json.RawMessage {
	stored, found := schemas.Load(typ)
	if !found {
		stored, _ = schemas.LoadOrStore(typ, json.RawMessage(jsonvalue.MustEncode(knownRecords().schema(typ))))
	}
	schema, _ := stored.(json.RawMessage)
	return schema
}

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
	return Endpoint{
		Method: method, Path: prefix + path, list: strings.HasSuffix(d.Output, "[]"), writes: method != http.MethodGet,
		unsent: d.Unsent, deletesWithBody: d.HasBody, rowsAs: d.RowsAs, untrusted: d.Untrusted,
	}
}

// incidental is never nil, which would stand for a default.
func (d declaration) incidental() []string {
	return append(append([]string{}, d.Incidental...), d.Unsent...)
}

var pageBounds = map[string]any{
	"limit":  map[string]any{"type": "integer", "minimum": 1, "maximum": 200},
	"offset": map[string]any{"type": "integer", "minimum": 0},
}

func (d declaration) inputSchema(placeholders []string) json.RawMessage {
	properties := map[string]any{}
	maps.Copy(properties, d.Input)
	if d.Paged {
		maps.Copy(properties, pageBounds)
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
	if other, ok := strings.CutSuffix(typ, "|null"); ok {
		doc := r.schema(other)
		doc["type"] = []any{doc["type"], "null"}
		return doc
	}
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
		if classes := words[1:]; slices.Equal(classes, []string{"label"}) {
			field["x-label"] = true
		} else if len(classes) > 0 {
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
		e.Call = c.serve(e)
		services = append(services, e.Service)
	}
	for _, d := range derived() {
		services = append(services, d.service(c))
	}
	return services
}

// AllTraits returns those of each service, by its name.
func AllTraits() map[string]Traits {
	traits := map[string]Traits{}
	for _, e := range Catalogue() {
		traits[e.Name] = e.Traits
	}
	for _, d := range derived() {
		traits[d.name] = Traits{RowsOf: d.rowsOf, Order: *cmp.Or(d.order, new(paging.Order))}
	}
	return traits
}

// serve adds to a route what its declaration asks of this server.
func (c *Client) serve(e Entry) call {
	serve := c.caller(e.Endpoint)
	if e.Query.Searches != nil {
		serve = withLooseSearch(serve, e.Query)
	}
	if e.spellings != nil {
		serve = withSpellings(paging.List{Call: serve, Order: e.Order}, e.spellings)
	}
	if e.unions != nil {
		serve = e.unions.over(serve)
	}
	if e.days {
		serve = c.inShopDays(serve, e.takesZone)
	}
	if slices.Contains(e.unsent, linesOffset) {
		serve = withLinesInPages(serve)
	}
	return serve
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
