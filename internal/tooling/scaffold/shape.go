package scaffold

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A shape is the part of JSON Schema that the loader and every client accept:
// one type, no references and no branches.
type shape struct {
	Type             string            `yaml:"type,omitempty"`
	Format           string            `yaml:"format,omitempty"`
	Enum             []any             `yaml:"enum,omitempty"`
	Minimum          *bound            `yaml:"minimum,omitempty"`
	ExclusiveMinimum *bound            `yaml:"exclusiveMinimum,omitempty"`
	Maximum          *bound            `yaml:"maximum,omitempty"`
	ExclusiveMaximum *bound            `yaml:"exclusiveMaximum,omitempty"`
	MinLength        uint64            `yaml:"minLength,omitempty"`
	MaxLength        *uint64           `yaml:"maxLength,omitempty"`
	Pattern          string            `yaml:"pattern,omitempty"`
	MinItems         uint64            `yaml:"minItems,omitempty"`
	MaxItems         *uint64           `yaml:"maxItems,omitempty"`
	Description      string            `yaml:"description,omitempty"`
	Items            *shape            `yaml:"items,omitempty"`
	Required         []string          `yaml:"required,omitempty"`
	Properties       map[string]*shape `yaml:"properties,omitempty"`
	Rest             *shape            `yaml:"additionalProperties,omitempty"`

	example  any
	readOnly bool
}

// A bound is a numeric limit.
type bound float64

// MarshalYAML keeps a large whole number out of exponent form.
func (b bound) MarshalYAML() (any, error) { return b.value(), nil }

func (b bound) value() any {
	if f := float64(b); f != math.Trunc(f) || math.Abs(f) > 1<<53 {
		return f
	}
	return int(b)
}

const (
	// maxDepth and maxSchemas stop records that refer to each other from filling the file.
	maxDepth   = 5
	maxSchemas = 2000
)

type flattener struct {
	active []*openapi3.Schema
	count  int
	// reply keeps the fields that only the store may set.
	reply bool
}

func shapeOf(ref *openapi3.SchemaRef) *shape { return new(flattener).shape(ref, 0) }

func replyShapeOf(ref *openapi3.SchemaRef) *shape { return (&flattener{reply: true}).shape(ref, 0) }

func (f *flattener) shape(ref *openapi3.SchemaRef, depth int) *shape {
	out := &shape{}
	f.merge(out, ref, depth)
	out.tidy()
	return out
}

// merge adds what a schema says to out. What out already says stands.
func (f *flattener) merge(out *shape, ref *openapi3.SchemaRef, depth int) {
	if ref == nil || ref.Value == nil {
		return
	}
	s := ref.Value
	out.adopt(s)
	if f.count++; depth >= maxDepth || (depth > 0 && f.count > maxSchemas) || slices.Contains(f.active, s) {
		return
	}
	f.active = append(f.active, s)
	defer func() { f.active = f.active[:len(f.active)-1] }()

	out.Required = append(out.Required, s.Required...)
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if field := f.shape(s.Properties[name], depth+1); f.reply || !field.readOnly {
			out.add(name, field)
		}
	}
	if s.Items != nil && out.Items == nil {
		out.Items = f.shape(s.Items, depth+1)
	}
	if rest := s.AdditionalProperties; rest.Schema != nil || (rest.Has != nil && *rest.Has) {
		out.Rest = f.shape(rest.Schema, depth+1)
	}
	for _, part := range s.AllOf {
		f.merge(out, part, depth)
	}
	f.either(out, slices.Concat(s.OneOf, s.AnyOf), depth)
}

// either takes what holds for all alternatives, and offers the fields of each.
func (f *flattener) either(out *shape, branches openapi3.SchemaRefs, depth int) {
	branches = slices.DeleteFunc(branches, func(b *openapi3.SchemaRef) bool { return b == nil || b.Value == nil || b.Value.Type.Is("null") })
	if len(branches) == 1 {
		f.merge(out, branches[0], depth)
		return
	}
	var types []string
	var shapes []*shape
	for _, ref := range branches {
		branch := f.shape(ref, depth)
		types, shapes = append(types, branch.Type), append(shapes, branch)
	}
	if len(slices.Compact(types)) != 1 {
		return
	}
	out.Type = cmp.Or(out.Type, types[0])
	for _, branch := range shapes {
		for name, field := range branch.Properties {
			if earlier := out.Properties[name]; earlier != nil && earlier.Enum != nil && field.Enum != nil {
				earlier.Enum = append(earlier.Enum, field.Enum...)
			}
			out.add(name, field)
		}
	}
}

func (s *shape) add(name string, field *shape) {
	if s.Properties == nil {
		s.Properties = map[string]*shape{}
	}
	s.Properties[name] = cmp.Or(s.Properties[name], field)
}

// adopt copies the keywords that hold no schema. A default is only mentioned:
// sent with every update, it would overwrite what the store has.
func (s *shape) adopt(from *openapi3.Schema) {
	types := slices.DeleteFunc(slices.Clone(from.Type.Slice()), func(t string) bool { return t == "null" })
	if len(types) == 1 {
		s.Type = cmp.Or(s.Type, types[0])
	}
	description := from.Description
	if from.Default != nil {
		description += " Default: " + jsonvalue.Show(from.Default) + "."
	}
	s.Description, s.Format, s.Pattern = cmp.Or(s.Description, plain(description)), cmp.Or(s.Format, from.Format), cmp.Or(s.Pattern, from.Pattern)
	s.MinLength, s.MaxLength = max(s.MinLength, from.MinLength), cmp.Or(s.MaxLength, from.MaxLength)
	s.MinItems, s.MaxItems = max(s.MinItems, from.MinItems), cmp.Or(s.MaxItems, from.MaxItems)
	limit(&s.Minimum, &s.ExclusiveMinimum, from.Min, from.ExclusiveMin)
	limit(&s.Maximum, &s.ExclusiveMaximum, from.Max, from.ExclusiveMax)
	s.readOnly = s.readOnly || from.ReadOnly
	if s.Enum == nil {
		s.Enum = append(slices.Clone(from.Enum), from.Const)
		s.Enum = slices.DeleteFunc(s.Enum, func(v any) bool { return v == nil })
	}
	if len(s.Enum) == 0 {
		s.Enum = nil
	}
	if s.example == nil {
		s.example = from.Example
	}
}

// limit reads both spellings of an exclusive bound: 3.0's flag and 3.1's number.
func limit(inclusive, exclusive **bound, value *float64, strict openapi3.ExclusiveBound) {
	if strict.Bool != nil && *strict.Bool {
		value, strict.Value = nil, value
	}
	*inclusive, *exclusive = cmp.Or(*inclusive, (*bound)(value)), cmp.Or(*exclusive, (*bound)(strict.Value))
}

// tidy drops what the loader would refuse.
func (s *shape) tidy() {
	switch {
	case s.Type != "":
	case s.Properties != nil:
		s.Type = "object"
	case s.Items != nil:
		s.Type = "array"
	}
	if s.Type != "string" {
		s.Format, s.Pattern, s.MinLength, s.MaxLength = "", "", 0, nil
	}
	if jsonschema.Formats[s.Format] == nil {
		s.Format = ""
	}
	if _, err := regexp.Compile(s.Pattern); err != nil {
		s.Pattern = ""
	}
	if s.Type != "integer" && s.Type != "number" {
		s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum = nil, nil, nil, nil
	}
	if s.Items = cmp.Or(s.Items, &shape{}); s.Type != "array" {
		s.Items, s.MinItems, s.MaxItems = nil, 0, nil
	}
	if s.Type != "object" {
		s.Properties, s.Rest = nil, nil
	}
	s.Required = slices.Compact(slices.Sorted(slices.Values(s.Required)))
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return s.Properties[name] == nil })
	seen := map[string]bool{}
	s.Enum = slices.DeleteFunc(s.Enum, func(v any) bool {
		text := string(jsonvalue.MustEncode(v))
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// plain makes one line of text, without characters that a terminal would act on.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
