package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// maxInlined stops references that multiply like an alias bomb.
const maxInlined = 1 << 20

type inliner struct {
	root     object
	active   []string
	bytes    int
	problems []Problem
}

// inline returns doc with each local reference replaced by its target.
func inline(doc object) (object, []Problem) {
	in := inliner{root: doc}
	inlined := in.schema(doc, nil)
	// A default is validated even in a definition that nothing uses, so its
	// references need the same bounds.
	walk(doc, nil, func(s object, path []string) {
		if len(in.problems) == 0 && s["default"] != nil && (slices.Contains(path, "$defs") || slices.Contains(path, "definitions")) {
			in.schema(s, path)
		}
	})
	return inlined, in.problems
}

func (in *inliner) schema(s object, path []string) object {
	s = maps.Clone(s)
	for _, key := range []string{"$defs", "definitions", "$schema", "$anchor"} {
		delete(s, key)
	}
	s = mapChildren(s, path, in.schema)
	ref, ok := s["$ref"].(string)
	if !ok {
		return s
	}
	delete(s, "$ref")
	target := in.resolve(ref, at(path, "$ref"))
	for key := range target {
		if _, clash := s[key]; clash && key != "description" && key != "title" && key != "default" {
			return object{"allOf": []any{target, s}}
		}
	}
	maps.Copy(target, s)
	return target
}

func (in *inliner) resolve(ref string, path []string) object {
	refuse := func(format string, args ...any) object {
		in.problems = append(in.problems, Problem{Path: path, Message: fmt.Sprintf(format, args...)})
		return object{}
	}
	if in.bytes > maxInlined || len(in.problems) >= maxProblems {
		return object{}
	}
	if strings.HasPrefix(ref, "#") && ref != "#" && !strings.HasPrefix(ref, "#/") {
		return refuse("$ref %q names an anchor, and only paths are followed; write \"#/$defs/name\"", ref)
	}
	if ref != "#" && !strings.HasPrefix(ref, "#/") {
		return refuse("$ref %q points outside this schema, and nothing is fetched; copy it under $defs and write \"#/$defs/name\"", ref)
	}
	if slices.Contains(in.active, ref) || len(in.active) >= jsonvalue.MaxDepth {
		return refuse("$ref %q is circular; clients need a schema that can be written out, so spell out the levels you need", ref)
	}
	targetPath := splitPointer(ref)
	target, ok := lookup(in.root, targetPath).(object)
	if !ok {
		siblings, _ := lookup(in.root, targetPath[:len(targetPath)-1]).(object)
		return refuse("$ref %q points at nothing%s", ref, suggest.HintKey(targetPath[len(targetPath)-1], siblings))
	}
	if in.bytes += len(jsonvalue.MustEncode(target)); in.bytes > maxInlined {
		return refuse("the references expand to more than 1 MiB; use fewer of them")
	}
	in.active = append(in.active, ref)
	defer func() { in.active = in.active[:len(in.active)-1] }()
	return in.schema(target, targetPath)
}
