package registry

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Find lets an agent name a record as a person would, in place of its id.
type Find struct {
	// ID is the tool's argument. By is the one that stands in for it, and Service's only input.
	ID, By   string
	Service  *Contract
	Required bool
}

// finds widens the arguments. Expressions have been checked without them, and see only the ids.
func (l *loader) finds() {
	t, entries := l.tool, l.root.Get("find").Entries("find")
	doc, isSchema := l.root.Get("arguments").Value().(map[string]any)
	if len(entries) == 0 || t.Arguments == nil {
		return
	}
	properties, _ := doc["properties"].(map[string]any)
	required, _ := doc["required"].([]any)
	for _, e := range entries {
		if properties[e.Name] == nil {
			e.Key.Errorf("%q is not listed under the properties of arguments; find gives another way to say an id that the tool takes", e.Name)
			continue
		}
		f := l.find(e)
		if f == nil {
			continue
		}
		if properties[f.By] != nil {
			e.Value.Errorf("%s adds the argument %q, which the tool has already", f.Service.Name, f.By)
		}
		properties[f.By] = map[string]any{"type": "string", "description": "In place of " + f.ID + "."}
		f.Required = slices.Contains(required, any(f.ID))
		required = slices.DeleteFunc(required, func(name any) bool { return name == f.ID })
		t.Finds = append(t.Finds, *f)
		if slices.Contains(t.Sensitive, f.ID) {
			t.Sensitive = append(t.Sensitive, f.By)
		}
	}
	if !isSchema || t.Finds == nil {
		return
	}
	if doc["required"] = required; len(required) == 0 {
		delete(doc, "required")
	}
	if widened, _ := schema.New(doc); widened != nil {
		t.Arguments = widened
	}
}

func (l *loader) find(e toolfile.Entry) *Find {
	s := l.contract(e.Value, false)
	if s == nil {
		return nil
	}
	inputs := slices.Collect(maps.Keys(s.InputType.Fields))
	if s.Mutating || len(inputs) != 1 || s.DataType.Fields["id"] == nil {
		e.Value.Errorf("%s cannot find an id; that takes a service such as orders.find, which reads one record by its one input", s.Name)
		return nil
	}
	return &Find{ID: e.Name, By: inputs[0], Service: s}
}

// ReadArguments is Arguments.Read, for a tool that may take names for ids.
func (t *Tool) ReadArguments(sent map[string]any) (map[string]any, error) {
	if len(t.Finds) > 0 {
		sent = maps.Clone(sent)
	}
	for _, f := range t.Finds {
		f.tidy(sent)
	}
	args, err := t.Arguments.ReadObject(sent)
	if err != nil {
		return nil, err
	}
	for _, f := range t.Finds {
		switch hasID, hasName := args[f.ID] != nil, args[f.By] != nil; {
		case hasID && hasName:
			return nil, fmt.Errorf("give %s or %s, not both; leave the other out, or send null for it", f.ID, f.By)
		case f.Required && !hasID && !hasName:
			return nil, fmt.Errorf("%s: is required, or %s in its place", f.ID, f.By)
		}
	}
	return args, nil
}

// tidy drops the blank that some clients send for the unused one, and moves a name out of the id's place.
func (f Find) tidy(sent map[string]any) {
	if name, isText := sent[f.By].(string); isText && strings.TrimSpace(name) == "" {
		delete(sent, f.By)
	}
	if sent[f.By] != nil && sent[f.ID] == 0 {
		delete(sent, f.ID)
	}
	text, isText := sent[f.ID].(string)
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); isText && err != nil && strings.TrimSpace(text) != "" && sent[f.By] == nil {
		sent[f.By] = text
		delete(sent, f.ID)
	}
}
