package mcp

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

// OpenAPI returns the module's part of the app's OpenAPI document.
func (m *Module) OpenAPI() []byte {
	paths := map[string]object{}
	for _, r := range m.cfg.routes() {
		if paths[r.path] == nil {
			paths[r.path] = object{}
		}
		paths[r.path][strings.ToLower(r.method)] = r.operation()
	}
	// Maps, lists and strings always encode.
	fragment, _ := json.Marshal(object{"paths": paths})
	return fragment
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

var jsonBody = object{"application/json": object{"schema": object{"type": "object"}}}

func (r route) operation() object {
	op := object{
		"tags":       []string{"admin:mcp"},
		"summary":    r.summary,
		"security":   []object{{"adminToken": []string{}}},
		"parameters": r.parameters(),
		"responses":  r.responses(),
	}
	if r.right != public {
		op["description"] = "Needs the right " + string(r.right) + "."
	}
	if slices.ContainsFunc(oauthRoutes, func(open route) bool { return open.path == r.path }) {
		op["security"] = []object{}
	}
	if r.method == http.MethodPost {
		op["requestBody"] = object{"content": jsonBody}
	}
	return op
}

func (r route) responses() object {
	switch {
	case r.method == http.MethodOptions:
		return object{
			"204": object{"description": "The origin is allowed."},
			"403": object{"description": "The origin is not allowed."},
		}
	case r.summary == noStream:
		return object{"405": object{"description": "Send MCP messages with POST."}}
	}
	return object{
		"200": object{"description": "The answer.", "content": jsonBody},
		"401": object{"description": "The credential is missing or unknown."},
		"403": object{"description": "The credential lacks a right."},
	}
}

func (r route) parameters() []object {
	text, list := object{"type": "string"}, []object{}
	for _, match := range placeholder.FindAllStringSubmatch(r.path, -1) {
		list = append(list, object{"name": match[1], "in": "path", "required": true, "schema": text})
	}
	for _, name := range r.query {
		list = append(list, object{"name": name, "in": "query", "schema": text})
	}
	return list
}
