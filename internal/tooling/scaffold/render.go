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
	Service     string            `yaml:"service"`
	Rights      []string          `yaml:"rights,flow"`
	Mutating    bool              `yaml:"mutating"`
	Arguments   *shape            `yaml:"arguments,omitempty"`
	Input       map[string]string `yaml:"input,omitempty"`
	Result      string            `yaml:"result,omitempty"`
	Tests       []testCase        `yaml:"tests"`
}

func (d *Draft) renderTool(name string, test testCase) ([]byte, error) {
	file := toolFile{
		Name: name, Description: d.description, Service: d.service,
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
	if d.isNew {
		// The notes are in the service's file.
		return encode(file, registry.SchemaFile, nil, "arguments")
	}
	return encode(file, registry.SchemaFile, d.notes, "arguments")
}

// encode puts the values of schemaKeys in a compact form.
func encode[F toolFile | serviceFile](file F, schemaPath string, notes []string, schemaKeys ...string) ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(file); err != nil {
		return nil, err
	}
	for i := 0; i < len(root.Content); i += 2 {
		if slices.Contains(schemaKeys, root.Content[i].Value) {
			compact(root.Content[i+1])
		}
	}
	out := bytes.NewBufferString("# yaml-language-server: $schema=" + schemaPath + "\n")
	for _, note := range notes {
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
