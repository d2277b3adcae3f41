package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// Compile checks a schema for an object. Its error lists every fault, such as
// a misspelt keyword, which JSON Schema alone would ignore.
func Compile(document json.RawMessage) (*Schema, error) {
	doc, err := jsonvalue.ParseObject(document)
	if err != nil {
		return nil, fmt.Errorf("the schema: %w", err)
	}
	compiled, problems := Check(doc)
	var faults []error
	for _, p := range problems {
		if !p.Warning {
			faults = append(faults, fmt.Errorf("/%s: %s", strings.Join(p.Path, "/"), p.Message))
		}
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return compiled, nil
}

// Decode compiles a service's schema, which may be of any type and is not linted.
func Decode(document json.RawMessage) (*Schema, error) {
	doc, err := decodeObject(document)
	if err != nil {
		return nil, err
	}
	compiled, problems := New(doc)
	return compiled, firstOf(problems)
}

// TypeOf returns the type of a service's reply, given its schema.
func TypeOf(document json.RawMessage) (*Type, error) {
	sh, err := decodeShape(document)
	if err != nil {
		return nil, err
	}
	return sh.typ(false), nil
}

// InputTypeOf returns the type of a service's request, without compiling its schema.
func InputTypeOf(document json.RawMessage) (*Type, error) {
	sh, err := decodeShape(document)
	if err != nil {
		return nil, err
	}
	return sh.inputType(""), nil
}

func decodeShape(document json.RawMessage) (*shape, error) {
	doc, err := decodeObject(document)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(document, []byte("$ref")) {
		return shapeOf(doc), nil
	}
	inlined, problems := inline(doc)
	if len(problems) > 0 {
		return nil, firstOf(problems)
	}
	return shapeOf(inlined), nil
}

func decodeObject(document json.RawMessage) (object, error) {
	v, err := jsonvalue.Decode(document)
	doc, ok := v.(object)
	if !ok && err == nil {
		err = errors.New("not a JSON object")
	}
	return doc, err
}

func firstOf(problems []Problem) error {
	if len(problems) == 0 {
		return nil
	}
	return errors.New(problems[0].Message)
}

// Read checks arguments and returns them with their defaults filled in. It
// accepts what clients commonly send, such as "6" for 6 and null for an absent
// argument, and refuses undeclared ones. Whole numbers are ints.
func (s *Schema) Read(arguments json.RawMessage) (map[string]any, error) {
	sent, err := jsonvalue.ParseObject(arguments)
	if err != nil {
		return nil, err
	}
	return s.ReadObject(sent)
}
