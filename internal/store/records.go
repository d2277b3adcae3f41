package store

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// records are the named schemas of all service files. Any schema can name one, as in {$ref: Order}.
type records struct{ byName map[string]*record }

type record struct {
	written map[string]any
	node    *toolfile.Node
	// whole has the records that it names written out. It is nil while that is under way.
	whole json.RawMessage
}

// maxRecord stops records that multiply like an alias bomb.
const maxRecord = 256 << 10

var recordName = regexp.MustCompile(`^[A-Za-z]\w{0,63}$`)

// with returns r with the files' records, in place of any of the same name.
func (r *records) with(files []serviceFile) *records {
	merged := &records{byName: map[string]*record{}}
	for name, known := range r.byName {
		merged.byName[name] = &record{written: known.written}
	}
	for _, file := range files {
		for _, e := range file.records {
			switch earlier := merged.byName[e.Name]; {
			case !recordName.MatchString(e.Name):
				e.Key.Errorf("%q cannot name a record; write one word, as in Wallet", e.Name)
			case earlier != nil && earlier.node != nil:
				e.Key.Errorf("the record %s is declared in %s too; rename one of them", e.Name, earlier.node.FileName())
			default:
				e.Value.Entries("a record's schema")
				merged.byName[e.Name] = &record{written: readSchema(e.Value), node: e.Value}
			}
		}
	}
	// A fault can only be shown in a file's own records, so a cycle is entered at one of them.
	for _, isOwn := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(merged.byName)) {
			if (merged.byName[name].node != nil) == isOwn {
				(&expansion{records: merged}).record(name)
			}
		}
	}
	return merged
}

func (r *records) check(builtin *records) {
	for name, known := range r.byName {
		if original := builtin.byName[name]; original != nil && known.node != nil && !jsonvalue.Equal(original.written, known.written) {
			known.node.Warnf("this replaces the built-in record %s, also in the built-in services; if it is another record, rename it", name)
		}
		checkSchema(known.node, schema.Check)
	}
}

func (r *records) forgetNodes() {
	for _, known := range r.byName {
		known.node = nil
	}
}

// schemaOf takes a record's name, with [] for a list of them or ? for one that may be null.
func (r *records) schemaOf(name string) json.RawMessage {
	if other, mayBeNull := strings.CutSuffix(name, "?"); mayBeNull {
		return jsonvalue.MustEncode(overlaid(r.schemaOf(other), map[string]any{"type": []string{"object", "null"}}))
	}
	if item, isList := strings.CutSuffix(name, "[]"); isList {
		return jsonvalue.MustEncode(map[string]any{"type": "array", "items": r.schemaOf(item)})
	}
	return r.byName[name].whole
}

// encode writes out the records that a schema names. node is nil for a built-in one.
func (r *records) encode(doc map[string]any, node *toolfile.Node) json.RawMessage {
	return (&expansion{records: r}).encode(doc, node)
}

// recordNamed returns "" for a schema that names none.
func recordNamed(part map[string]any) string {
	if name, _ := part["$ref"].(string); !strings.HasPrefix(name, "#") {
		return name
	}
	return ""
}

// An expansion writes out one schema.
type expansion struct {
	*records
	// open are the records that are under way, and first is where the first of them names the next.
	open  []string
	first *toolfile.Node
	size  int
}

func (x *expansion) record(name string) json.RawMessage {
	known := x.byName[name]
	if known.whole == nil {
		doc := map[string]any{"title": name, "type": "object"}
		maps.Copy(doc, known.written)
		// Masks know a record by its title.
		doc["title"] = name
		inner := &expansion{records: x.records, open: append(slices.Clip(x.open), name), first: x.first}
		known.whole = inner.encode(doc, known.node)
	}
	return known.whole
}

func (x *expansion) encode(doc map[string]any, node *toolfile.Node) json.RawMessage {
	expanded := x.value(doc, node)
	if whole, isRecord := expanded.(json.RawMessage); isRecord {
		return whole
	}
	return jsonvalue.MustEncode(expanded)
}

func (x *expansion) value(value any, node *toolfile.Node) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = x.value(item, within(node, strconv.Itoa(i)))
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = x.value(field, within(node, key))
		}
		if name := recordNamed(value); name != "" {
			delete(fields, "$ref")
			return overlaid(x.reference(name, within(node, "$ref")), fields)
		}
		return fields
	}
	return value
}

func within(node *toolfile.Node, step string) *toolfile.Node {
	if node == nil {
		return nil
	}
	return node.Find([]string{step}, false)
}

var anything = json.RawMessage(`{}`)

func (x *expansion) reference(name string, at *toolfile.Node) json.RawMessage {
	if at != nil {
		x.first = at
	}
	refuse := func(format string, args ...any) json.RawMessage {
		if x.first != nil {
			x.first.Errorf(format, args...)
		}
		return anything
	}
	if x.byName[name] == nil {
		return refuse("there is no record %q%s", name, suggest.HintKey(name, x.byName))
	}
	if start := slices.Index(x.open, name); start >= 0 {
		return refuse("these records hold each other in a cycle: %s → %s; spell out the levels that you need", strings.Join(x.open[start:], " → "), name)
	}
	whole := x.record(name)
	if x.size += len(whole); x.size > maxRecord {
		return refuse("with its records written out, this schema is larger than the limit of 256 KiB; name fewer of them")
	}
	return whole
}

// overlaid returns a record with the keywords that stand beside its $ref, which win.
func overlaid(whole json.RawMessage, beside map[string]any) any {
	if len(beside) == 0 {
		return whole
	}
	var own map[string]json.RawMessage
	_ = json.Unmarshal(whole, &own) // it was encoded here
	for key, value := range own {
		if beside[key] == nil {
			beside[key] = value
		}
	}
	return beside
}

// checkClasses matters because a misspelt or misplaced class would leave its field unmasked.
func checkClasses(node *toolfile.Node, part map[string]any, path []string) {
	at := func(key string, isKey bool) *toolfile.Node { return node.Find(append(slices.Clip(path), key), isKey) }
	isField := len(path) >= 2 && path[len(path)-2] == "properties"
	for key := range part {
		if strings.HasPrefix(strings.ToLower(key), "x-") && key != "x-class" && suggest.Nearest(key, []string{"x-class"}) != "" {
			at(key, true).Errorf("unknown keyword %q; did you mean \"x-class\"?", key)
		}
	}
	if _, isTagged := part["x-class"]; !isTagged {
		return
	}
	if !isField {
		at("x-class", true).Errorf("x-class belongs on a field under properties; for a list, put it beside items")
	}
	classes := []*toolfile.Node{at("x-class", false)}
	if classes[0].IsList() {
		classes = listed(classes[0])
	}
	for _, item := range classes {
		if class, _ := item.AsWritten().(string); !slices.Contains(mask.Classes, class) {
			item.Errorf("%q is not a class of data%s", class, suggest.Hint(class, mask.Classes))
		}
	}
}
