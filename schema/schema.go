// Package schema compiles JSON Schemas, reads arguments against them, and
// turns them into the types that expressions are checked with.
package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// An object is a schema, or any other JSON object.
type object = map[string]any

// A Problem is a fault in a schema.
type Problem struct {
	// Path leads from the schema's root to the culprit.
	Path []string
	// Key says that the culprit is the last key of Path, not its value.
	Key     bool
	Message string
	Warning bool
}

// A Schema is compiled, free of references, and safe for concurrent use.
type Schema struct {
	// doc has its references written out.
	doc, written object
	shape        *shape
	validator    func() (*jsonschema.Schema, error)
}

// maxProblems ends a search: each suggestion looks through every name.
const maxProblems = 100

// maxParts bounds compiling, which takes the square of their number.
const maxParts = 1000

const rootURL = "mem:///schema"

// New compiles a JSON Schema 2020-12. Nothing is ever fetched. The result
// is nil when there are problems.
func New(doc object) (*Schema, []Problem) {
	parts := 0
	if walk(doc, nil, func(object, []string) { parts++ }); parts > maxParts {
		return nil, []Problem{{Message: "the schema holds more than 1,000 schemas; split the tool, or share parts with $ref"}}
	}
	inlined, problems := inline(doc)
	if len(problems) > 0 {
		return nil, problems
	}
	text := withoutDialect(doc)
	c := newCompiler()
	if _, err := compileRoot(c, text); err != nil {
		return nil, compileProblems(err)
	}
	if problems := badDefaults(c, doc); len(problems) > 0 {
		return nil, problems
	}
	return lazy(doc, inlined), nil
}

// Trusted is New for a schema that is known to pass Check. It is several times quicker.
func Trusted(doc object) *Schema {
	inlined, _ := inline(doc)
	return lazy(doc, inlined)
}

// withoutDialect keeps the references, so that errors point at what was written.
func withoutDialect(doc object) []byte {
	original := maps.Clone(doc)
	delete(original, "$schema")
	return jsonvalue.MustEncode(original)
}

// lazy makes the validator on first use, since it is a third of a tool's memory and most are never run.
func lazy(doc, inlined object) *Schema {
	validator := sync.OnceValues(func() (*jsonschema.Schema, error) { return compileRoot(newCompiler(), withoutDialect(doc)) })
	return &Schema{doc: inlined, written: doc, shape: shapeOf(inlined), validator: validator}
}

func newCompiler() *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.Draft, c.AssertFormat = jsonschema.Draft2020, true
	c.LoadURL = func(u string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is not loaded", u) }
	return c
}

func compileRoot(c *jsonschema.Compiler, text []byte) (*jsonschema.Schema, error) {
	if err := c.AddResource(rootURL, bytes.NewReader(text)); err != nil {
		return nil, err
	}
	return c.Compile(rootURL)
}

func compileProblems(err error) []Problem {
	var invalid *jsonschema.ValidationError
	if !errors.As(err, &invalid) {
		return []Problem{{Message: "bad schema: " + strings.TrimPrefix(err.Error(), "jsonschema ")}}
	}
	var problems []Problem
	seen := map[string]bool{}
	for _, leaf := range leaves(invalid, true) {
		if path := splitPointer(leaf.InstanceLocation); !seen[leaf.InstanceLocation] && len(problems) < maxProblems {
			seen[leaf.InstanceLocation] = true
			problems = append(problems, Problem{Path: path, Message: "bad schema at " + strings.Join(path, ".") + ": " + leaf.Message})
		}
	}
	return problems
}

func badDefaults(c *jsonschema.Compiler, doc object) (problems []Problem) {
	walk(doc, nil, func(s object, path []string) {
		value, ok := s["default"]
		if !ok || value == nil || len(problems) >= maxProblems {
			return
		}
		sub, err := c.Compile(rootURL + "#" + joinPointer(path))
		if err == nil {
			err = explain(sub.Validate(value), s)
		}
		if err != nil {
			problems = append(problems, Problem{Path: at(path, "default"), Message: "the default does not fit its own schema: " + err.Error()})
		}
	})
	return problems
}

// Validate says in plain words why v does not fit, or returns nil.
func (s *Schema) Validate(v any) error {
	// The validator panics on a number such as 1e9999999.
	if !jsonvalue.Bounded(v) {
		return errors.New("a number is too large or too precise to check: " + jsonvalue.NumberLimit)
	}
	validator, err := s.validator()
	if err != nil {
		return err
	}
	return explain(validator.Validate(v), s.doc)
}

// ValidateProperty is Validate for one of the properties at the root.
func (s *Schema) ValidateProperty(name string, v any) error {
	validator, err := s.validator()
	if err != nil {
		return err
	}
	property := validator.Properties[name]
	if property == nil || !jsonvalue.Bounded(v) {
		return nil
	}
	doc, _ := lookup(s.doc, []string{"properties", name}).(object)
	return explain(property.Validate(v), doc)
}

// Fingerprint changes whenever the schema could accept other values. s may be nil.
func (s *Schema) Fingerprint() string {
	if s == nil {
		return ""
	}
	doc, _ := jsonvalue.Clone(s.doc).(object)
	walk(doc, nil, func(part object, _ []string) {
		delete(part, "description")
		delete(part, "title")
	})
	return jsonvalue.Hash(doc)
}

// Type returns the type of the values that fit, once defaults are applied.
func (s *Schema) Type(name string) *Type { return s.shape.inputType(name) }

// rootRules cannot stand at the root of a published schema: some model
// providers then refuse every tool of the server.
var rootRules = []string{"anyOf", "oneOf", "allOf", "not", "if", "then", "else"}

// This keyword at the root publishes a schema unchanged, for clients known to take it.
const (
	publishKeyword = "x-publish"
	asWritten      = "as-written"
)

// Published returns a copy for tools/list: a plain object without references.
// Rules taken off its root are still enforced by Read and Validate.
func (s *Schema) Published() map[string]any {
	if s.written[publishKeyword] == asWritten {
		doc := maps.Clone(s.written)
		own, _ := doc["properties"].(object)
		properties := object{}
		maps.Copy(properties, own)
		doc["type"], doc["properties"] = "object", properties
		delete(doc, publishKeyword)
		return doc
	}
	doc := maps.Clone(s.doc)
	for _, keyword := range rootRules {
		delete(doc, keyword)
	}
	properties := object{}
	for name, p := range s.shape.properties {
		properties[name] = p.doc
	}
	doc["type"], doc["properties"] = "object", properties
	if len(s.shape.required) > 0 {
		doc["required"] = s.shape.required
	}
	return doc
}

// PublishedClosed is Published for arguments. It says wherever Read refuses undeclared names.
func (s *Schema) PublishedClosed() map[string]any {
	doc, _ := jsonvalue.Clone(s.Published()).(object)
	if s.written[publishKeyword] != asWritten {
		closeObjects(doc, s.shape)
	}
	return doc
}

func closeObjects(doc object, sh *shape) {
	if doc == nil || sh == nil {
		return
	}
	properties, listed := doc["properties"].(object)
	if _, stated := doc["additionalProperties"]; listed && !stated && sh.rest == nil && len(properties) == len(sh.properties) {
		doc["additionalProperties"] = false
	}
	for name, property := range properties {
		inner, _ := property.(object)
		closeObjects(inner, sh.properties[name])
	}
	items, _ := doc["items"].(object)
	closeObjects(items, sh.items)
}

// Requires reports whether the property must be given.
func (s *Schema) Requires(name string) bool { return slices.Contains(s.shape.required, name) }

// Declares reports whether the schema names this property.
func (s *Schema) Declares(name string) bool { return s.shape.properties[name] != nil }

// Names returns the declared properties in order.
func (s *Schema) Names() []string { return slices.Sorted(maps.Keys(s.shape.properties)) }

// at extends a path without sharing its memory.
func at(path []string, more ...string) []string { return append(slices.Clip(path), more...) }

var (
	escapeToken   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")
)

func splitPointer(pointer string) []string {
	path := strings.Split(pointer, "/")[1:]
	for i, token := range path {
		if plain, err := url.PathUnescape(token); err == nil {
			token = plain
		}
		path[i] = unescapeToken.Replace(token)
	}
	return path
}

func joinPointer(path []string) string {
	var b strings.Builder
	for _, token := range path {
		b.WriteString("/" + url.PathEscape(escapeToken.Replace(token)))
	}
	return b.String()
}

// OpenType is Type for a schema that values are only validated against, where
// undeclared fields pass.
func (s *Schema) OpenType() *Type { return open(s.shape.typ(false)) }

func open(t *Type) *Type {
	if t.Rest == nil {
		t.Rest = Unknown()
	}
	for _, field := range t.Fields {
		open(field)
	}
	if t.Elem != nil {
		open(t.Elem)
	}
	return t
}
