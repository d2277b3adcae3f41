package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	serviceForm     toolfile.Form = "serviceFile"
	serviceListForm toolfile.Form = "serviceList"
)

// A serviceFile is the content of a file of that kind.
type serviceFile struct {
	services []*declaration
	records  []toolfile.Entry
	tables   Tables
}

// A declaration is one service as its file has it. The grammar explains the keys.
type declaration struct {
	Name       string          `json:"name"`
	About      string          `json:"description"`
	Route      string          `json:"route"`
	Module     string          `json:"module"`
	Rights     []string        `json:"rights"`
	Timeout    string          `json:"timeout"`
	Idempotent bool            `json:"idempotent"`
	Harms      *bool           `json:"destructive"`
	Everything []string        `json:"everything"`
	Incidental []string        `json:"incidental"`
	Unsent     []string        `json:"unsent"`
	InQuery    []string        `json:"query"`
	HasBody    bool            `json:"has_body"`
	Untrusted  []string        `json:"untrusted"`
	RowsOf     string          `json:"rows_of"`
	RowsAs     string          `json:"rows_as"`
	Effect     *service.Effect `json:"effect"`
	listTraits

	// input and output are nil if the file has none.
	input, output map[string]any
	endpoint      Endpoint
	node          *toolfile.Node
}

// listTraits are what a declaration says of a list's pages and filters.
type listTraits struct {
	Paged     bool                `json:"paged"`
	Key       []string            `json:"key"`
	Reorders  []string            `json:"reorders"`
	Searches  map[string][]string `json:"searches"`
	Matches   map[string]string   `json:"matches"`
	Ranges    map[string]string   `json:"ranges"`
	Spellings map[string]string   `json:"spellings"`
	Days      bool                `json:"days"`
	Unions    unions              `json:"unions"`
}

func readServiceFile(root *toolfile.Node) (file serviceFile) {
	nodes := []*toolfile.Node{root}
	if root.Get("services") != nil || (cmp.Or(root.Get("name"), root.Get("route")) == nil && cmp.Or(root.Get("records"), root.Get("sources"), root.Get("feeds"), root.Get("views")) != nil) {
		file.tables = tablesIn(root)
		serviceListForm.Check(root, "a file of several services")
		nodes, file.records = root.Get("services").Items("services"), root.Get("records").Entries("records")
	}
	for _, node := range nodes {
		file.records = append(file.records, node.Get("records").Entries("records")...)
		if d := readDeclaration(node); d != nil {
			file.services = append(file.services, d)
		}
	}
	return file
}

var serviceName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}(\.[A-Za-z0-9_-]{1,64}){0,3}$`)

// readDeclaration returns nil for a service that has no name.
func readDeclaration(node *toolfile.Node) *declaration {
	d := &declaration{node: node}
	serviceForm.Read(node, "a service", d)
	if !serviceName.MatchString(d.Name) {
		if d.Name != "" {
			node.Get("name").Errorf("%q cannot be a name: a service's is made of plain words with dots between them, as in wallet.credit", d.Name)
		}
		return nil
	}
	d.input, d.output = readSchema(node.Get("input")), readSchema(node.Get("output"))
	var err error
	if d.endpoint, err = ParseRoute(d.Route); err != nil && d.Route != "" {
		node.Get("route").Errorf("%v", err)
	}
	// Also for a route that is refused, so that its effect has no fault on that account.
	d.endpoint.writes = !strings.HasPrefix(d.Route, http.MethodGet)
	d.endpoint.query, d.endpoint.unsent, d.endpoint.deletesWithBody = d.InQuery, d.Unsent, d.HasBody
	d.endpoint.rowsAs, d.endpoint.untrusted, d.endpoint.list = d.RowsAs, d.Untrusted, d.output["items"] != nil
	return d
}

func readSchema(node *toolfile.Node) map[string]any {
	doc, _ := node.Value().(map[string]any)
	return doc
}

// fields returns the schemas of the input's.
func (d *declaration) fields() map[string]any {
	properties, _ := d.input["properties"].(map[string]any)
	return properties
}

func (d *declaration) entry(known *records) Entry {
	e := Entry{Endpoint: d.endpoint, Node: d.node, declared: d}
	e.Traits = Traits{
		Query:  mask.Query{Searches: d.Searches, Matches: d.Matches, Ranges: d.Ranges},
		RowsOf: d.RowsOf, Module: d.Module, Order: paging.Order{Key: d.Key, Reorders: d.Reorders},
	}
	timeout, _ := time.ParseDuration(d.Timeout) // check reports it
	e.Service = service.Service{
		Name: d.Name, Description: d.About, Rights: d.Rights, Everything: d.Everything,
		Incidental: d.incidental(), Effect: d.Effect, Timeout: timeout,
		Mutating: e.writes, Idempotent: d.Idempotent || !e.writes, Destructive: *cmp.Or(d.Harms, &e.writes),
		Input: known.encode(d.inputSchema(), d.node.Get("input")), Meta: noMeta,
	}
	if d.output != nil {
		e.Output = known.encode(d.output, d.node.Get("output"))
	}
	if d.Paged {
		e.Meta = known.schemaOf("Page")
	}
	return e
}

var noMeta = json.RawMessage(`{"type":"null"}`)

// incidental is never nil, which would stand for a default.
func (d *declaration) incidental() []string {
	fields := append([]string{}, d.Incidental...)
	if d.Incidental == nil && d.fields()["reason"] != nil {
		fields = append(fields, "reason")
	}
	return append(fields, d.Unsent...)
}

var pageBounds = map[string]any{
	"limit":  map[string]any{"type": "integer", "minimum": 1, "maximum": 200},
	"offset": map[string]any{"type": "integer", "minimum": 0},
}

// inputSchema is closed unless the file says otherwise, and requires what the path has.
func (d *declaration) inputSchema() map[string]any {
	doc := map[string]any{"type": "object", "additionalProperties": false}
	maps.Copy(doc, d.input)
	properties := map[string]any{}
	if d.Paged {
		maps.Copy(properties, pageBounds)
	}
	maps.Copy(properties, d.fields())
	doc["properties"] = properties
	stated, _ := d.input["required"].([]any)
	var required []any
	for _, name := range d.endpoint.placeholders() {
		if !slices.Contains(stated, any(name)) {
			required = append(required, name)
		}
	}
	if required != nil {
		doc["required"] = append(required, stated...)
	}
	return doc
}
