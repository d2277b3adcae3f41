package schema

import (
	"maps"
	"slices"
)

// A shape is what a schema says about structure, with its branches merged.
// It guides reading and typing; the validator has the last word.
type shape struct {
	doc        any
	name       string
	kinds      Kind // 0 when the schema does not say
	enum       []string
	properties map[string]*shape
	required   []string
	rest       *shape // undeclared properties, when the schema allows them
	items      *shape
	fallback   any // the default
	// choices are the schemas that choiceOf has joined into this shape.
	choices []any
}

func kindsOf(s object) (kinds Kind) {
	for _, name := range texts(s["type"]) {
		kinds |= kindNames[name]
	}
	return kinds
}

func shapeOf(doc any) *shape {
	s, _ := doc.(object)
	sh := &shape{doc: doc, kinds: kindsOf(s), required: texts(s["required"]), fallback: s["default"]}
	sh.name, _ = s["title"].(string)
	sh.readValues(s)
	if properties, ok := s["properties"].(object); ok {
		sh.properties = make(map[string]*shape, len(properties))
		for name, p := range properties {
			sh.properties[name] = shapeOf(p)
		}
	}
	for _, key := range []string{"unevaluatedProperties", "additionalProperties"} {
		if rest, ok := s[key]; ok && rest != false {
			sh.rest = shapeOf(rest)
		}
	}
	if s["patternProperties"] != nil {
		sh.rest = &shape{}
	}
	if items, ok := s["items"].(object); ok && s["prefixItems"] == nil {
		sh.items = shapeOf(items)
	}
	sh.mergeBranches(s)
	return sh
}

func (sh *shape) readValues(s object) {
	values, _ := s["enum"].([]any)
	if value, ok := s["const"]; ok {
		values = []any{value}
	}
	sh.enum = texts(values)
	if sh.kinds == 0 {
		for _, value := range values {
			sh.kinds |= kindOf(value)
		}
	}
}

func (sh *shape) mergeBranches(s object) {
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[key].([]any)
		var kinds Kind
		allTyped := true
		for _, doc := range branches {
			branch := shapeOf(doc)
			sh.adopt(branch, key == "allOf")
			kinds |= branch.kinds
			allTyped = allTyped && branch.kinds != 0
		}
		if sh.kinds == 0 && (allTyped || key == "allOf") {
			sh.kinds = kinds
		}
	}
	for _, key := range []string{"then", "else"} {
		if doc, ok := s[key]; ok {
			sh.adopt(shapeOf(doc), false)
		}
	}
}

// adopt takes over what a branch declares. Only a branch that always applies
// can make a property required or give it a default.
func (sh *shape) adopt(branch *shape, always bool) {
	own, _ := lookup(sh.doc, []string{"properties"}).(object)
	for _, name := range slices.Sorted(maps.Keys(branch.properties)) {
		p, earlier := branch.properties[name], sh.properties[name]
		if sh.properties == nil {
			sh.properties = map[string]*shape{}
		}
		switch {
		case earlier == nil:
			sh.properties[name] = p
		case own[name] == nil && !always:
			p = choiceOf(earlier, p)
			sh.properties[name] = p
		}
		if !always {
			p.fallback = nil
		}
	}
	if sh.rest == nil {
		sh.rest = branch.rest
	}
	if sh.items == nil {
		sh.items = branch.items
	}
	if always {
		for _, name := range branch.required {
			if !slices.Contains(sh.required, name) {
				sh.required = append(sh.required, name)
			}
		}
	}
}

// choiceOf returns the shape of a value that fits a or b, and may reuse a.
// Shaping their schemas afresh would double the work at each level.
func choiceOf(a, b *shape) *shape {
	sh := a
	if a.choices == nil {
		sh = &shape{kinds: a.kinds, choices: []any{a.doc}}
		sh.adopt(a, false)
	}
	sh.choices = append(sh.choices, b.doc)
	sh.doc = object{"anyOf": sh.choices}
	sh.adopt(b, false)
	if sh.kinds != 0 && b.kinds != 0 {
		sh.kinds |= b.kinds
	} else {
		sh.kinds = 0
	}
	return sh
}

// typ converts to a Type. With defaults, a property that has one is never absent.
func (sh *shape) typ(defaults bool) *Type {
	t := &Type{Kinds: sh.kinds, Name: sh.name, Enum: sh.enum}
	switch {
	case t.Kinds == 0 && sh.properties != nil:
		t.Kinds = Object
	case t.Kinds == 0:
		return Unknown()
	}
	if sh.items != nil {
		t.Elem = sh.items.typ(defaults)
	}
	t.Fields = make(map[string]*Type, len(sh.properties))
	for name, p := range sh.properties {
		field := p.typ(defaults)
		// An empty list says that the field has none, whatever its name.
		if classes := lookup(p.doc, []string{"x-class"}); classes != nil {
			field.Classes = append([]string{}, texts(classes)...)
		}
		field.IsLabel = lookup(p.doc, []string{"x-label"}) == true
		switch {
		case slices.Contains(sh.required, name):
			t.Required = append(t.Required, name)
		case !defaults || p.fallback == nil:
			field.Kinds |= Null
		}
		t.Fields[name] = field
	}
	slices.Sort(t.Required)
	if sh.rest != nil {
		t.Rest = sh.rest.typ(defaults)
	} else if sh.properties == nil {
		t.Rest = Unknown()
	}
	return t
}

// inputType is typ for values that we read or build, whose undeclared fields are refused.
func (sh *shape) inputType(name string) *Type {
	t := sh.typ(true)
	t.Name = name
	if sh.rest == nil {
		t.Rest = nil
	}
	return t
}
