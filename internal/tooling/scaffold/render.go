package scaffold

import (
	"bytes"
	"errors"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A toolFile is encoded, never pasted together, so that text stays text.
type toolFile struct {
	Name        string            `yaml:"name"`
	Description string            `yaml:"description"`
	Service     binding           `yaml:"service"`
	Rights      []string          `yaml:"rights,flow"`
	Mutating    bool              `yaml:"mutating"`
	Arguments   *shape            `yaml:"arguments,omitempty"`
	Input       map[string]string `yaml:"input,omitempty"`
	Result      string            `yaml:"result,omitempty"`
	Tests       []testCase        `yaml:"tests"`
}

type binding struct {
	service string
	Route   string   `yaml:"route"`
	Query   []string `yaml:"query,omitempty,flow"`
}

// MarshalYAML writes a service as its name alone.
func (b binding) MarshalYAML() (any, error) {
	if b.service != "" {
		return b.service, nil
	}
	type mapping binding
	return mapping(b), nil
}

func (d *Draft) render(name string, test testCase) ([]byte, error) {
	file := toolFile{
		Name: name, Description: d.description, Service: binding{d.service, d.route.Method + " " + d.route.Path, d.query},
		Rights: d.rights, Mutating: d.mutating, Input: map[string]string{}, Tests: []testCase{test},
	}
	arguments := &shape{Type: "object"}
	for field, argument := range d.argumentNames() {
		file.Arguments, file.Input[field] = arguments, "args."+argument
		arguments.add(argument, d.request.Properties[field])
		if slices.Contains(d.request.Required, field) {
			arguments.Required = append(arguments.Required, argument)
		}
	}
	slices.Sort(arguments.Required)
	if d.paged {
		file.Result = "{items: data, next_offset: nextOffset(meta)}\n"
	}
	var root yaml.Node
	if err := root.Encode(file); err != nil {
		return nil, err
	}
	for i := 0; i < len(root.Content); i += 2 {
		if root.Content[i].Value == "arguments" {
			compact(root.Content[i+1])
		}
	}
	out := bytes.NewBufferString("# yaml-language-server: $schema=" + registry.SchemaFile + "\n")
	for _, note := range d.notes {
		out.WriteString("# " + note + "\n")
	}
	enc := yaml.NewEncoder(out)
	enc.SetIndent(2)
	err := errors.Join(enc.Encode(&root), enc.Close())
	return out.Bytes(), err
}

// compact puts each list, and each schema that holds no other, on one line.
func compact(node *yaml.Node) {
	for _, child := range node.Content {
		compact(child)
	}
	nested := slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Kind == yaml.MappingNode })
	if node.Kind != yaml.ScalarNode && !nested {
		node.Style = yaml.FlowStyle
	}
}
