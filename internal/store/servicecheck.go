package store

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// check reports what is wrong in a declaration that has the right form. The registry checks its effect.
func (e Entry) check() {
	d := e.declared
	checkSchema(e.Node.Get("input"), schema.Check)
	checkSchema(e.Node.Get("output"), schema.CheckValue)
	if timeout, err := time.ParseDuration(d.Timeout); d.Timeout != "" && (err != nil || timeout <= 0 || timeout > service.MaxTimeout) {
		e.Node.Get("timeout").Errorf("timeout must be a time such as 45s, and at most %.0fs", service.MaxTimeout.Seconds())
	}
	if e.Path == "" {
		return
	}
	e.checkRoute()
	if rights := e.Node.Get("rights"); e.writes && rights.IsList() && len(d.Rights) == 0 {
		rights.Errorf("a service that writes needs at least one right; list those that the store asks for on its route")
	}
	input, inputErr := schema.InputTypeOf(e.Input)
	output, outputErr := schema.TypeOf(e.Output)
	if inputErr == nil {
		e.checkInputNames(input)
	}
	if inputErr == nil && outputErr == nil {
		mask.TagByName(output)
		e.checkRowNames(cmp.Or(output.Elem, output))
		e.checkFilters(input, output)
	}
	if d.Paged && (e.writes || (d.output != nil && !e.list)) {
		e.Node.Get("paged").Errorf("only a GET whose output is a list has pages")
	}
	if d.Days && d.fields()["from"] == nil && d.fields()["to"] == nil {
		e.Node.Get("days").Errorf("days is about the input fields from and to, and the service has neither")
	}
}

func (e Entry) checkRoute() {
	route := e.Node.Get("route")
	if why := e.withTextsOpen().danger(); why != "" {
		route.Errorf("no agent may have this route, because %s; leave it to a person", why)
	}
	for i, name := range e.placeholders() {
		if slices.Index(e.placeholders(), name) < i {
			route.Errorf("the placeholder {%s} stands twice; give each its own name", name)
		} else if e.declared.fields()[name] == nil {
			route.Errorf("the placeholder {%s} is no field of the input; add it under input.properties", name)
		}
	}
	if known := e.shadows(); known != "" {
		route.Warnf("this route is, or could become, that of the built-in service %s, whose refusals, limits and masks this one does not get", known)
	}
}

// withTextsOpen keeps a placeholder that takes text from passing for an id by its name.
func (e Entry) withTextsOpen() Endpoint {
	open := e.Endpoint
	input, err := schema.InputTypeOf(e.Input)
	if err != nil {
		return open
	}
	for _, name := range e.placeholders() {
		if field := input.Fields[name]; field != nil && (!field.Known() || field.Kinds&schema.String != 0) {
			open.Path = strings.ReplaceAll(open.Path, "{"+name+"}", "{text}")
		}
	}
	return open
}

func (e Entry) shadows() string {
	original := Builtin().Entry(e.Name)
	if known := Builtin().overlapping(e.Endpoint); known != nil && (original == nil || original.Method != e.Method || original.Path != e.Path) {
		return known.Name
	}
	return ""
}

// warnOfTwin finds a write that two of the folder's services can make, so that one goes round the other's limits.
func (c *Catalogue) warnOfTwin(e Entry) {
	own := slices.DeleteFunc(slices.Clone(c.Entries), func(other Entry) bool { return other.Name == e.Name || Builtin().Entry(other.Name) != nil })
	if twin := (&Catalogue{Entries: own}).overlapping(e.Endpoint); twin != nil && e.writes && e.Path != "" {
		e.Node.Get("route").Warnf("this route is, or could become, that of the service %s too, whose refusals and limits this one does not get", twin.Name)
	}
}

// checkFilters finds an input through which a masked agent could spell out a concealed field.
func (e Entry) checkFilters(input, output *schema.Type) {
	d := e.declared
	if !d.Paged && len(d.Searches)+len(d.Matches)+len(d.Ranges) > 0 {
		e.Node.Get("route").Errorf("a mask can guard the filters of a list with pages only; add \"paged: true\"")
	}
	if e.writes || e.Changed == "" || output.Elem == nil || !(&mask.Mask{Hidden: mask.Classes}).ConcealsIn(output) {
		return
	}
	for name, field := range input.Fields {
		isDeclared := d.Searches[name] != nil || d.Matches[name] != "" || d.Ranges[name] != "" || slices.Contains(e.placeholders(), name)
		if field.Kinds&schema.String != 0 && field.Enum == nil && !isDeclared {
			e.Node.Find([]string{"input", "properties", name}, true).Warnf(
				"a masked agent could spell out a concealed field through %s; say what it looks into under searches, matches or ranges", name)
		}
	}
}

// checkInputNames matters because a misspelt name would switch its rule off.
func (e Entry) checkInputNames(input *schema.Type) {
	for _, key := range []string{"everything", "incidental", "unsent", "query", "reorders"} {
		for _, item := range listed(e.Node.Get(key)) {
			if key != "reorders" || item.AsWritten() != "*" {
				checkName(item, "the input", input)
			}
		}
	}
	for _, key := range []string{"searches", "matches", "ranges", "spellings", "unions"} {
		for _, entry := range entriesOf(e.Node.Get(key)) {
			checkName(entry.Key, "the input", input)
		}
	}
}

func (e Entry) checkRowNames(row *schema.Type) {
	names := slices.Concat(listed(e.Node.Get("key")), listed(e.Node.Get("untrusted")))
	for _, key := range []string{"searches", "matches", "ranges", "spellings"} {
		for _, entry := range entriesOf(e.Node.Get(key)) {
			if entry.Value.IsList() {
				names = append(names, listed(entry.Value)...)
			} else {
				names = append(names, entry.Value)
			}
		}
	}
	for _, name := range names {
		checkName(name, "the output", row)
	}
}

func checkName(node *toolfile.Node, what string, record *schema.Type) {
	text, _ := node.AsWritten().(string)
	name := strings.TrimSuffix(strings.TrimSpace(text), "*")
	if name != "" && record.Known() && record.Rest == nil && record.Fields[name] == nil {
		node.Errorf("%s has no field %q%s", what, name, suggest.HintKey(name, record.Fields))
	}
}

// listed and entriesOf report nothing, since the grammar has.
func listed(node *toolfile.Node) []*toolfile.Node {
	if !node.IsList() {
		return nil
	}
	return node.Items("")
}

func entriesOf(node *toolfile.Node) []toolfile.Entry {
	if !node.IsMapping() {
		return nil
	}
	return node.Entries("")
}

// checkSchema leaves out the records that the schema names, which are checked where they stand.
func checkSchema(node *toolfile.Node, check func(map[string]any) (*schema.Schema, []schema.Problem)) {
	doc := readSchema(node)
	if doc == nil {
		return
	}
	eachMapping(doc, nil, func(part map[string]any, path []string) {
		if recordNamed(part) != "" {
			delete(part, "$ref")
		}
		checkClasses(node, part, path)
	})
	_, problems := check(doc)
	for _, p := range problems {
		// The warnings are about MCP clients, which never see this schema.
		if !p.Warning {
			node.Find(p.Path, p.Key).Errorf("%s", p.Message)
		}
	}
}

// eachMapping visits the inner ones first.
func eachMapping(value any, path []string, visit func(map[string]any, []string)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachMapping(value[key], append(slices.Clip(path), key), visit)
		}
		visit(value, path)
	case []any:
		for i, item := range value {
			eachMapping(item, append(slices.Clip(path), strconv.Itoa(i)), visit)
		}
	}
}
