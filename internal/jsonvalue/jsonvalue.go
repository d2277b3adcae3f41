// Package jsonvalue reads JSON into the one form that schemas and expressions
// share: nil, bool, int, float64, string, []any and map[string]any.
// Whole numbers are always int, so ids and money stay exact.
package jsonvalue

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxMessage is the largest message that any door accepts, in bytes.
const MaxMessage = 1 << 20

// MaxDepth is the deepest nesting accepted from an agent or a tool file.
const MaxDepth = 64

var (
	errTooDeep  = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	errTrailing = errors.New("text follows the JSON value")
)

// Parse reads JSON from an agent. It refuses whatever could be read in two
// ways: a repeated key, broken UTF-8, a number that would lose digits.
func Parse(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	return read(data, true)
}

// ParseObject is Parse for a call's arguments. Nothing, or null, is an empty object.
func ParseObject(data []byte) (map[string]any, error) {
	if len(data) > MaxMessage {
		return nil, errors.New("larger than the limit of 1 MiB")
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return map[string]any{}, nil
	}
	v, err := Parse(data)
	if err != nil {
		return nil, err
	}
	switch v := v.(type) {
	case nil:
		return map[string]any{}, nil
	case map[string]any:
		return v, nil
	}
	return nil, fmt.Errorf("they must be a JSON object, not %s", Show(v))
}

// Decode reads JSON from a service. A number that would lose digits stays a
// json.Number, so that it is passed on as it came. No bytes mean nil.
func Decode(data []byte) (any, error) {
	if len(data) == 0 {
		return nil, nil
	}
	return read(data, false)
}

// Valid reports whether data is one JSON value in UTF-8.
func Valid(data []byte) bool { return utf8.Valid(data) && jsontext.Value(data).IsValid(syntax...) }

// syntax accepts what encoding/json does.
var syntax = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

type reader struct {
	dec *jsontext.Decoder
	// members holds those of the open objects, so that each map is made once, at its full size.
	members []member
	strict  bool
}

type member struct {
	key   string
	value any
}

var readers = sync.Pool{New: func() any { return &reader{dec: new(jsontext.Decoder)} }}

func read(data []byte, strict bool) (any, error) {
	r, _ := readers.Get().(*reader)
	// The decoder reads a bytes.Buffer in place.
	r.dec.Reset(bytes.NewBuffer(data), syntax...)
	r.strict = strict
	v, err := r.value()
	if err != nil {
		return nil, err
	}
	// A reader keeps its text, and a large one must not outlive its call.
	if len(data) <= MaxMessage {
		defer readers.Put(r)
	}
	if _, err := r.dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errTrailing
	}
	return v, nil
}

func (r *reader) token() (jsontext.Token, error) {
	token, err := r.dec.ReadToken()
	if err == nil {
		return token, nil
	}
	// The wrapper adds the whole path, which may be as long as the text.
	if located, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = located.Err
	}
	return token, fmt.Errorf("not valid JSON: %w", err)
}

func (r *reader) value() (any, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	if r.strict && r.dec.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	switch token.Kind() {
	case jsontext.KindBeginObject:
		return r.object()
	case jsontext.KindBeginArray:
		return r.array()
	case jsontext.KindString:
		return token.String(), nil
	case jsontext.KindNumber:
		if r.strict {
			return typedNumber(token.String())
		}
		return numberOrText(token.String()), nil
	case jsontext.KindNull:
		return nil, nil
	default:
		return token.Bool(), nil
	}
}

// longRun is how many items or members are gathered in one slice. A longer one would be copied at each growth.
const longRun = 4096

func (r *reader) array() (any, error) {
	var runs [][]any
	list := []any{}
	for r.dec.PeekKind() != jsontext.KindEndArray {
		v, err := r.value()
		if err != nil {
			return nil, err
		}
		if len(list) == longRun {
			runs, list = append(runs, list), make([]any, 0, longRun)
		}
		list = append(list, v)
	}
	if runs != nil {
		list = slices.Concat(append(runs, list)...)
	}
	_, err := r.token()
	return list, err
}

func (r *reader) object() (any, error) {
	var object map[string]any
	first := len(r.members)
	for {
		token, err := r.token()
		if err != nil {
			return nil, err
		}
		if token.Kind() == jsontext.KindEndObject {
			return r.takeMembers(first, object)
		}
		key := token.String()
		value, err := r.value()
		if err != nil {
			if r.strict && !errors.Is(err, errTooDeep) {
				err = fmt.Errorf("%s: %w", Clip(key, 64), err)
			}
			return nil, err
		}
		r.members = append(r.members, member{key, value})
		if len(r.members)-first == longRun {
			if object, err = r.takeMembers(first, object); err != nil {
				return nil, err
			}
		}
	}
}

// takeMembers adds to an object, which may be nil.
func (r *reader) takeMembers(first int, object map[string]any) (map[string]any, error) {
	if object == nil {
		object = make(map[string]any, len(r.members)-first)
	}
	had := len(object)
	for i, m := range r.members[first:] {
		if object[m.key] = m.value; r.strict && len(object) <= had+i {
			return nil, fmt.Errorf("%s is given twice", Show(m.key))
		}
	}
	clear(r.members[first:])
	r.members = r.members[:first]
	return object, nil
}

// An Object is a JSON object that encoding/json reads as Decode does, with whole numbers as ints.
type Object map[string]any

// UnmarshalJSON implements json.Unmarshaler.
func (o *Object) UnmarshalJSON(data []byte) error {
	value, err := Decode(data)
	*o, _ = value.(map[string]any)
	return err
}

// Equal reports whether two JSON values are the same.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, isObject := b.(map[string]any)
		if isObject {
			return maps.EqualFunc(a, b, Equal)
		}
	case []any:
		b, isList := b.([]any)
		if isList {
			return slices.EqualFunc(a, b, Equal)
		}
	case nil, string, int, bool:
		if a == b {
			return true
		}
	}
	return bytes.Equal(AppendValue(nil, a), AppendValue(nil, b))
}
