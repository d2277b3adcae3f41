package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Func completes s with a typed function. It sets Call, and derives Input and
// Output from In, a struct, and Out unless s has them. A field's json tag
// names it, omitempty or omitzero makes it optional, and a jsonschema tag
// describes it. A type that JSON cannot carry is reported when the tools load.
func Func[In, Out any](s Service, fn func(context.Context, In) (Out, error)) Service {
	var inErr, outErr error
	if s.Input == nil {
		s.Input, inErr = schemaOf(reflect.TypeFor[In]())
	}
	if s.Output == nil {
		s.Output, outErr = schemaOf(reflect.TypeFor[Out]())
	}
	s.err = errors.Join(inErr, outErr)
	s.Call = overJSON(func(ctx context.Context, input json.RawMessage) (Out, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			var none Out
			return none, &Error{Code: "invalid_request", Message: err.Error()}
		}
		return fn(ctx, in)
	})
	return s
}

func schemaOf(t reflect.Type) (json.RawMessage, error) {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[[]byte]():          {Type: "string"},
	}})
	if err != nil {
		return nil, err
	}
	// The title also keeps an empty schema from being written as true.
	schema.Title = t.String()
	if t.Name() != "" {
		schema.Title = t.Name()
	}
	return json.Marshal(schema)
}

func overJSON[Out any](fn func(context.Context, json.RawMessage) (Out, error)) func(context.Context, map[string]any) (Reply, error) {
	return func(ctx context.Context, input map[string]any) (Reply, error) {
		encoded, err := json.Marshal(input)
		if err != nil {
			return Reply{}, err
		}
		out, err := fn(ctx, encoded)
		if err != nil {
			return Reply{}, err
		}
		data, err := json.Marshal(out)
		if err != nil {
			// The function has run, so this must not read as "nothing changed".
			return Reply{}, fmt.Errorf("%w: the result cannot be written as JSON: %w", ErrOutcomeUnknown, err)
		}
		return Reply{Data: data}, nil
	}
}
