package schema

import (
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
