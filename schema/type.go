package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// A Kind is a set of JSON kinds.
type Kind uint8

// The kinds. Null also stands for "absent".
const (
	Null Kind = 1 << iota
	Bool
	Int
	Float
	String
	Array
	Object

	Number  = Int | Float
	anyKind = Null | Bool | Number | String | Array | Object
)

var kindNames = map[string]Kind{
	"null": Null, "boolean": Bool, "integer": Int, "number": Number, "string": String, "array": Array, "object": Object,
}

// kindOf returns the kind of a JSON value.
func kindOf(v any) Kind {
	switch v.(type) {
	case nil:
		return Null
	case bool:
		return Bool
	case int:
		return Int
	case string:
		return String
	case []any:
		return Array
	case object:
		return Object
	}
	return Float
}

func (k Kind) String() string {
	if k == Null {
		return "null"
	}
	if k&Float != 0 {
		k &^= Int
	}
	var names []string
	for i, name := range []string{"true or false", "an integer", "a number", "a string", "a list", "an object"} {
		if k&(Bool<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// A Type is what is known of a value before there is one. Types are shared,
// so nothing changes one after making it.
type Type struct {
	Kinds Kind
	// Name is how messages call an object, such as "Order".
	Name string
	// Enum lists the only strings possible, if that is known.
	Enum     []string
	Fields   map[string]*Type
	Required []string
	// Rest is the type of an object's other fields; nil says it has none.
	Rest *Type
	// Elem is the type of a list's items; nil when unknown.
	Elem *Type
	// Classes are the kinds of data in a field, such as "email", from the keyword x-class.
	Classes []string
	// IsLabel marks the field that people call a record by, from the keyword x-label.
	IsLabel bool
}

// Unknown returns the type that nothing is known of.
func Unknown() *Type { return &Type{Kinds: anyKind} }

// Known reports whether anything is known of t.
func (t *Type) Known() bool { return t.Kinds|Null != anyKind }

// Optional reports whether t is known to be absent at times.
func (t *Type) Optional() bool { return t.Known() && t.Kinds&Null != 0 }

// With returns t with other kinds.
func (t *Type) With(kinds Kind) *Type {
	changed := *t
	changed.Kinds = kinds
	return &changed
}

// Item returns the type of a list's items.
func (t *Type) Item() *Type {
	if t.Elem == nil {
		return Unknown()
	}
	return t.Elem
}

// Union returns the type of a value that is a or b.
func Union(a, b *Type) *Type { return unions{}.of(a, b) }

// unions remembers its results: types share parts, so walking them as trees
// could take exponential time.
type unions map[[2]*Type]*Type

func (seen unions) of(a, b *Type) *Type {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	case !a.Known() || !b.Known():
		return Unknown()
	case seen[[2]*Type{a, b}] != nil:
		return seen[[2]*Type{a, b}]
	}
	u := &Type{Kinds: a.Kinds | b.Kinds, Name: cmp.Or(a.Name, b.Name), Rest: seen.of(a.Rest, b.Rest), Elem: seen.of(a.Elem, b.Elem)}
	if (a.Kinds&String == 0 || a.Enum != nil) && (b.Kinds&String == 0 || b.Enum != nil) {
		u.Enum = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Enum, b.Enum))))
	}
	u.Classes = slices.Concat(a.Classes, b.Classes)
	u.Fields = map[string]*Type{}
	for _, pair := range [][2]*Type{{a, b}, {b, a}} {
		for name, field := range pair[0].Fields {
			if pair[1].Kinds&Object != 0 && pair[1].Fields[name] == nil {
				field = field.With(field.Kinds | Null)
			}
			u.Fields[name] = seen.of(u.Fields[name], field)
		}
	}
	seen[[2]*Type{a, b}] = u
	return u
}

// Fits says why a value of type t cannot be given where want is expected.
// Whether it may be absent is the caller's question.
func (t *Type) Fits(want *Type) error {
	kinds := t.Kinds &^ Null
	switch {
	case !t.Known() || !want.Known() || kinds == 0:
		return nil
	case kinds&Float != 0 && want.Kinds&Number == Int:
		return errors.New("needs an integer, but this may have a fraction; wrap it in round(…)")
	case kinds&^want.Kinds != 0:
		return fmt.Errorf("needs %s, but this is %s", want.Kinds, kinds)
	}
	for _, value := range t.Enum {
		if want.Enum != nil && !slices.Contains(want.Enum, value) {
			return fmt.Errorf("does not accept %q%s", value, suggest.Hint(value, want.Enum))
		}
	}
	if t.Elem != nil {
		if err := t.Elem.Fits(want.Item()); err != nil {
			return fmt.Errorf("has items, and each %w", err)
		}
	}
	if kinds&Object != 0 {
		return t.fieldsFit(want)
	}
	return nil
}

func (t *Type) fieldsFit(want *Type) error {
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		field := cmp.Or(want.Fields[name], want.Rest)
		if field == nil {
			return fmt.Errorf("has no field %q%s", name, suggest.HintKey(name, want.Fields))
		}
		if err := t.Fields[name].Fits(field); err != nil {
			return fmt.Errorf("has a field %q that %w", name, err)
		}
	}
	for _, name := range want.Required {
		if t.Fields[name] == nil && t.Rest == nil {
			return fmt.Errorf("needs the field %q", name)
		}
	}
	return nil
}
