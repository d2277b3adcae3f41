package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// lint finds what compiles but does not do what its author meant, such as a
// misspelt keyword, and what some clients refuse.
func lint(doc object, root Kind) []Problem {
	var l linter
	walk(doc, nil, l.schema)
	if kinds := kindsOf(doc); kinds&^root != 0 {
		l.value(nil, "type", "the schema must describe an object; write \"type: object\" and put this under properties")
	}
	return l.problems
}

// Check lints and compiles a schema, with each fault once.
func Check(doc object) (*Schema, []Problem) { return check(doc, Object) }

// CheckValue is Check for a schema that need not describe an object.
func CheckValue(doc object) (*Schema, []Problem) { return check(doc, anyKind) }

func check(doc object, root Kind) (*Schema, []Problem) {
	problems := lint(doc, root)
	compiled, more := New(doc)
	for _, p := range more {
		// The linter's wording of the same fault is the clearer one.
		if !slices.ContainsFunc(problems, func(q Problem) bool { return !q.Warning && slices.Equal(q.Path, p.Path) }) {
			problems = append(problems, p)
		}
	}
	return compiled, problems
}

type linter struct{ problems []Problem }

func (l *linter) key(path []string, key, format string, args ...any) {
	l.problems = append(l.problems, Problem{Path: at(path, key), Key: true, Message: fmt.Sprintf(format, args...)})
}

func (l *linter) value(path []string, key, format string, args ...any) {
	l.problems = append(l.problems, Problem{Path: at(path, key), Message: fmt.Sprintf(format, args...)})
}

func (l *linter) schema(s object, path []string) {
	kinds := kindsOf(s)
	for _, key := range slices.Sorted(maps.Keys(s)) {
		k, known := keywords[key]
		switch {
		case key == "x-mcp-header":
			l.key(path, key, "x-mcp-header is not supported: arguments are read from the message only; remove it")
		case key == publishKeyword && (len(path) > 0 || s[key] != asWritten):
			l.key(path, key, "write \"x-publish: as-written\" at the schema's root, or remove it")
		case strings.HasPrefix(key, "x-"):
		case !known && s[key] == nil:
			l.key(path, key, "unknown schema keyword %q; inside { } a comma ends the value, so quote text that holds one", key)
		case !known:
			l.key(path, key, "unknown schema keyword %q%s", key, keywordHint(key))
		case key == "required" && kindOf(s[key]) == Bool:
			// l.required has the better advice.
		case k.applies != 0 && kinds != 0 && kinds&k.applies == 0:
			l.key(path, key, "%s has no effect on %s; remove it or change the type", key, kinds)
		}
	}
	l.types(s, path)
	if dialect, ok := s["$schema"].(string); ok && !strings.Contains(dialect, "2020-12") {
		l.value(path, "$schema", "only JSON Schema 2020-12 is read; remove $schema")
	}
	if format, ok := s["format"].(string); ok && jsonschema.Formats[format] == nil && kinds&String == kinds {
		l.value(path, "format", "unknown format %q%s", format, suggest.HintKey(format, jsonschema.Formats))
	}
	if pattern, ok := s["pattern"].(string); ok {
		if _, err := regexp.Compile(pattern); err != nil {
			l.value(path, "pattern", "%v; patterns use RE2 syntax, without lookaround or backreferences", err)
		}
	}
	l.properties(s, path)
	l.required(s, path)
}

func (l *linter) properties(s object, path []string) {
	properties, _ := s["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if kindOf(properties[name])&(Object|Bool) == 0 {
			l.value(at(path, "properties"), name, "%q needs a schema, as in \"%s: {type: string}\"", name, name)
		}
	}
}

func keywordHint(key string) string {
	aliases := map[string]string{"min": "minimum", "max": "maximum"}
	near := aliases[key]
	if near == "" {
		near = suggest.Nearest(key, slices.Collect(maps.Keys(keywords)))
	}
	if near == "" {
		return "; an argument belongs under properties, and a keyword of your own starts with x-"
	}
	return fmt.Sprintf("; did you mean %q?", near)
}

func (l *linter) types(s object, path []string) {
	for _, name := range texts(s["type"]) {
		if kindNames[name] == 0 {
			aliases := map[string]string{"int": "integer", "bool": "boolean", "float": "number", "list": "array", "str": "string"}
			if alias, ok := aliases[name]; ok {
				l.value(path, "type", "unknown type %q; did you mean %q?", name, alias)
			} else {
				l.value(path, "type", "unknown type %q%s", name, suggest.HintKey(name, kindNames))
			}
		}
	}
	if _, isList := s["type"].([]any); isList {
		l.problems = append(l.problems, Problem{Path: at(path, "type"), Warning: true,
			Message: "some clients refuse a list of types; name one type (null already means absent for an optional argument)"})
	}
	if kindsOf(s)&Array != 0 && s["items"] == nil {
		l.value(path, "type", "some clients refuse an array without items; add, for example, \"items: {type: string}\"")
	}
}

func (l *linter) required(s object, path []string) {
	if _, isBool := s["required"].(bool); isBool {
		l.value(path, "required", "required is a list of names on the enclosing object; write \"required: [name]\" beside properties")
		return
	}
	// A branch may require what its parent declares.
	inBranch := slices.ContainsFunc(path, func(step string) bool { return slices.Contains(rootRules, step) || step == "dependentSchemas" })
	if inBranch || s["required"] == nil || s["$ref"] != nil || s["allOf"] != nil {
		return
	}
	sh := shapeOf(s)
	if sh.rest != nil || (len(path) > 0 && sh.properties == nil) {
		return
	}
	for i, name := range texts(s["required"]) {
		if sh.properties[name] == nil && len(l.problems) < maxProblems {
			l.value(at(path, "required"), strconv.Itoa(i), "%q is required but is not under properties%s", name, suggest.HintKey(name, sh.properties))
		}
	}
}

// These are what @openai/agents refuses in strict mode. e2e/conformance holds the list to it.
var notStrict = []string{
	"allOf", "oneOf", "not", "if", "then", "else", "contains", "minContains", "maxContains", "prefixItems", "unevaluatedItems",
	"patternProperties", "propertyNames", "unevaluatedProperties", "dependentRequired", "dependentSchemas",
}

var (
	besideAnyOf  = []string{"anyOf", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment", "$anchor"}
	portableName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
)

// LintPublished warns of what model providers refuse in a tool's arguments. It
// judges only what clients get, so rules at the root pass.
func (s *Schema) LintPublished() []Problem {
	if s.written[publishKeyword] == asWritten {
		return nil
	}
	var l linter
	walk(s.Published(), nil, l.published)
	return l.problems
}

func (l *linter) warn(path []string, key, format string, args ...any) {
	if len(l.problems) < maxProblems {
		l.problems = append(l.problems, Problem{Path: at(path, key), Key: true, Warning: true, Message: fmt.Sprintf(format, args...)})
	}
}

func (l *linter) published(s object, path []string) {
	for _, key := range slices.Sorted(maps.Keys(s)) {
		switch {
		case key == "oneOf":
			l.warn(path, key, "OpenAI's strict mode refuses oneOf; use anyOf or enum")
		case slices.Contains(notStrict, key):
			l.warn(path, key, "OpenAI's strict mode refuses %s; check this in a guard, or in an allOf at the root, which is enforced but not published", key)
		case s["anyOf"] != nil && !slices.Contains(besideAnyOf, key):
			l.warn(path, key, "some model providers refuse %s beside anyOf; move it into each branch", key)
		}
	}
	branches, _ := s["anyOf"].([]any)
	if slices.ContainsFunc(branches, func(branch any) bool { return shapeOf(branch).hasOptional() }) {
		l.warn(path, "anyOf", "OpenAI's strict mode refuses an optional property inside anyOf; require it, or use one object")
	}
	if s["type"] == "null" && (len(path) < 2 || path[len(path)-2] != "anyOf") {
		l.warn(path, "type", "Gemini refuses a value that can only be null; remove it")
	}
	properties, _ := s["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !portableName.MatchString(name) {
			l.warn(at(path, "properties"), name, "some model providers refuse every tool of a server that has an argument named %q; "+
				"use up to 64 of A-Z, a-z, 0-9 and _, and give the store its own name under input", name)
		}
	}
}

func (sh *shape) hasOptional() bool {
	for name, p := range sh.properties {
		if !slices.Contains(sh.required, name) || p.hasOptional() {
			return true
		}
	}
	return sh.items != nil && sh.items.hasOptional()
}
