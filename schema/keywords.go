package schema

import (
	"maps"
	"slices"
	"strconv"
)

// holds says what a keyword's value is, as far as walking is concerned.
type holds uint8

const (
	plainValue holds = iota
	oneSchema
	schemaList
	schemaMap
)

type keyword struct {
	holds holds
	// applies is the kind of value the keyword constrains; 0 is every kind.
	applies Kind
}

var keywords = map[string]keyword{
	"$schema": {}, "$ref": {}, "$anchor": {}, "$comment": {}, "$defs": {holds: schemaMap}, "definitions": {holds: schemaMap},
	"title": {}, "description": {}, "default": {}, "examples": {}, "deprecated": {}, "readOnly": {}, "writeOnly": {},
	"type": {}, "enum": {}, "const": {},
	"allOf": {holds: schemaList}, "anyOf": {holds: schemaList}, "oneOf": {holds: schemaList},
	"not": {holds: oneSchema}, "if": {holds: oneSchema}, "then": {holds: oneSchema}, "else": {holds: oneSchema},

	"minimum": {applies: Number}, "maximum": {applies: Number}, "multipleOf": {applies: Number},
	"exclusiveMinimum": {applies: Number}, "exclusiveMaximum": {applies: Number},

	"minLength": {applies: String}, "maxLength": {applies: String}, "pattern": {applies: String},
	"format": {applies: String}, "contentEncoding": {applies: String}, "contentMediaType": {applies: String},

	"items": {oneSchema, Array}, "prefixItems": {schemaList, Array}, "contains": {oneSchema, Array},
	"unevaluatedItems": {oneSchema, Array}, "minItems": {applies: Array}, "maxItems": {applies: Array},
	"uniqueItems": {applies: Array}, "minContains": {applies: Array}, "maxContains": {applies: Array},

	"properties": {schemaMap, Object}, "patternProperties": {schemaMap, Object},
	"additionalProperties": {oneSchema, Object}, "unevaluatedProperties": {oneSchema, Object},
	"propertyNames": {oneSchema, Object}, "dependentSchemas": {schemaMap, Object},
	"required": {applies: Object}, "dependentRequired": {applies: Object},
	"minProperties": {applies: Object}, "maxProperties": {applies: Object},
}

// mapChildren returns a copy of s with f applied to each schema directly in it.
func mapChildren(s object, path []string, f func(child object, path []string) object) object {
	apply := func(v any, more ...string) any {
		if child, ok := v.(object); ok {
			return f(child, at(path, more...))
		}
		return v
	}
	out := maps.Clone(s)
	for _, key := range slices.Sorted(maps.Keys(s)) {
		list, isList := s[key].([]any)
		named, isMap := s[key].(object)
		switch holds := keywords[key].holds; {
		case holds == oneSchema:
			out[key] = apply(s[key], key)
		case holds == schemaList && isList:
			list = slices.Clone(list)
			for i, child := range list {
				list[i] = apply(child, key, strconv.Itoa(i))
			}
			out[key] = list
		case holds == schemaMap && isMap:
			named = maps.Clone(named)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				named[name] = apply(named[name], key, name)
			}
			out[key] = named
		}
	}
	return out
}

// walk visits s and every schema inside it.
func walk(s object, path []string, visit func(s object, path []string)) {
	visit(s, path)
	into := func(v any, more ...string) {
		if child, ok := v.(object); ok {
			walk(child, at(path, more...), visit)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		list, _ := s[key].([]any)
		named, _ := s[key].(object)
		switch keywords[key].holds {
		case oneSchema:
			into(s[key], key)
		case schemaList:
			for i, child := range list {
				into(child, key, strconv.Itoa(i))
			}
		case schemaMap:
			for _, name := range slices.Sorted(maps.Keys(named)) {
				into(named[name], key, name)
			}
		default:
		}
	}
}

// lookup follows a path through JSON values.
func lookup(v any, path []string) any {
	for _, token := range path {
		switch parent := v.(type) {
		case object:
			v = parent[token]
		case []any:
			i, err := strconv.Atoi(token)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			v = parent[i]
		default:
			return nil
		}
	}
	return v
}

// texts returns the strings in a JSON list, or the one string that v is.
func texts(v any) (out []string) {
	if s, ok := v.(string); ok {
		return []string{s}
	}
	list, _ := v.([]any)
	for _, item := range list {
		if s, ok := item.(string); ok {
			out = append(out, s)
		}
	}
	return out
}
