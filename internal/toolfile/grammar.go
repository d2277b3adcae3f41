package toolfile

import (
	_ "embed"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// Grammar is the JSON Schema of every kind of file, as YAML. The loader and editors both go by it.
//
//go:embed grammar.yaml
var Grammar []byte

// A rule is as much of a JSON Schema as the loader needs.
type rule struct {
	Ref        string `yaml:"$ref"`
	Type       yaml.Node
	Required   []string
	Properties map[string]*rule
	Items      *rule
	// Others is the rule for keys of the author's choosing.
	Others others `yaml:"additionalProperties"`
}

type others struct{ *rule }

// UnmarshalYAML leaves the rule nil for "false".
func (o *others) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	return node.Decode(&o.rule)
}

var definitions = sync.OnceValue(func() map[string]*rule {
	var doc struct{ Definitions map[string]*rule }
	if err := yaml.Unmarshal(Grammar, &doc); err != nil {
		panic("the grammar is broken: " + err.Error())
	}
	return doc.Definitions
})

// A Form names a mapping that the grammar defines.
type Form string

// Check reports wrong and missing keys, and says whether n is a mapping. It needs the keys in also too.
func (f Form) Check(n *Node, what string, also ...string) bool {
	definitions()[string(f)].checkKeys(n, what, also)
	return n.IsMapping()
}

func (r *rule) checkKeys(n *Node, what string, also []string) {
	n.checkKeys(what, slices.Concat(r.Required, also), slices.Sorted(maps.Keys(r.Properties)))
}

// Read checks n at every depth, and fills a struct by its JSON names. What is wrong is left out.
func (f Form) Read(n *Node, what string, into any) {
	value := definitions()[string(f)].read(n, what)
	if err := json.Unmarshal(jsonvalue.MustEncode(value), into); err != nil {
		n.Errorf("%s cannot be read: %v", what, err)
	}
}

func (r *rule) read(n *Node, what string) any {
	switch {
	case path.Base(r.Ref) == "expression":
		source, _ := n.Expression(what)
		return source
	case r.Ref != "":
		return definitions()[path.Base(r.Ref)].read(n, what)
	case r.Type.Value == "string":
		return n.Text(what)
	case r.Type.Value == "boolean":
		value, _ := n.Bool(what)
		return value
	case r.Type.Value == "array":
		items := []any{}
		for _, item := range n.Items(what) {
			items = append(items, r.Items.read(item, "an entry of "+what))
		}
		return items
	case r.Type.Value == "object":
		return r.readMapping(n, what)
	}
	return n.Value()
}

func (r *rule) readMapping(n *Node, what string) map[string]any {
	if r.Properties != nil {
		r.checkKeys(n, what, nil)
	}
	fields := map[string]any{}
	for _, e := range n.Entries(what) {
		switch known := r.Properties[e.Name]; {
		case known != nil:
			fields[e.Name] = known.read(e.Value, e.Name)
		case r.Others.rule != nil:
			fields[e.Name] = r.Others.read(e.Value, e.Name)
		}
	}
	return fields
}
