package sandbox

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

const docPath = "/doc"

// jsonObject is a part of the OpenAPI document.
type jsonObject = map[string]any

// serveDoc needs no credential and uses no envelope, like the engine's.
func (s *Store) serveDoc(w http.ResponseWriter) {
	document := openAPI
	if s.withoutModules {
		document = coreOpenAPI
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_, _ = w.Write(document()) // a client that has gone cannot be told
}

var (
	openAPI     = sync.OnceValue(func() []byte { return describeRoutes(routes) })
	coreOpenAPI = sync.OnceValue(func() []byte { return describeRoutes(coreRoutes) })
)

// describeRoutes lists a route table. Where the catalogue has a service on a route,
// its input schema gives the query parameters or the body.
func describeRoutes(table []route) []byte {
	inputs := map[string]json.RawMessage{}
	// Of several services on a route, the first is the general one.
	for _, e := range slices.Backward(store.Builtin().Entries) {
		inputs[e.Method+" "+e.Path] = e.Input
	}
	paths := map[string]map[string]jsonObject{}
	for _, rt := range table {
		if paths[rt.path] == nil {
			paths[rt.path] = map[string]jsonObject{}
		}
		paths[rt.path][strings.ToLower(rt.method)] = rt.operation(inputs[rt.method+" "+rt.path])
	}
	return jsonvalue.MustEncode(jsonObject{
		"openapi": "3.0.3", "info": jsonObject{"title": "GoCommerce sandbox", "version": version}, "paths": paths,
		"components": jsonObject{"securitySchemes": jsonObject{"adminToken": jsonObject{"type": "http", "scheme": "bearer"}}},
	})
}

func (rt route) operation(inputSchema json.RawMessage) jsonObject {
	var input struct {
		Properties map[string]jsonObject
		Required   []string
	}
	_ = json.Unmarshal(inputSchema, &input) // a route outside the catalogue has none
	for _, field := range input.Properties {
		markNullable(field)
	}
	op := jsonObject{"responses": jsonObject{"default": jsonObject{"description": "An envelope with data, or with error."}}}
	if !rt.access.public {
		op["security"] = []jsonObject{{"adminToken": []string{}}}
	}
	parameters := []jsonObject{}
	for segment := range strings.SplitSeq(rt.path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			field := input.Properties[name]
			if field == nil {
				field = jsonObject{"type": "string"}
			}
			parameters = append(parameters, jsonObject{"name": name, "in": "path", "required": true, "schema": field})
			delete(input.Properties, name)
		}
	}
	required := slices.DeleteFunc(input.Required, func(name string) bool { return input.Properties[name] == nil })
	if rt.method == http.MethodGet || rt.method == http.MethodDelete {
		for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
			parameters = append(parameters, jsonObject{"name": name, "in": "query", "required": slices.Contains(required, name), "schema": input.Properties[name]})
		}
	} else if len(input.Properties) > 0 {
		body := jsonObject{"type": "object", "properties": input.Properties}
		if len(required) > 0 {
			body["required"] = required
		}
		op["requestBody"] = jsonObject{"content": jsonObject{"application/json": jsonObject{"schema": body}}}
	}
	op["parameters"] = parameters
	return op
}

// markNullable rewrites the type [T, "null"], which OpenAPI 3.0 does not have.
func markNullable(field jsonObject) {
	if types, _ := field["type"].([]any); len(types) == 2 && types[1] == "null" {
		field["type"], field["nullable"] = types[0], true
	}
}
