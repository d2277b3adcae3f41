package scaffold

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"

	"gopkg.in/yaml.v3"
)

// An object is a JSON object of an OpenAPI document.
type object = map[string]any

// decodeDocument reads JSON or YAML, and follows no reference.
func decodeDocument(text []byte) (doc object, err error) {
	if json.Unmarshal(text, &doc) == nil {
		return doc, nil
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	keepAsText(&root)
	err = root.Decode(&doc)
	return doc, err
}

// keepAsText leaves keys such as 200, and dates, as JSON would have them.
func keepAsText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if (isKey && child.Tag != "!!merge") || child.Tag == "!!timestamp" {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}

// excerpt returns a document of one operation and all that it refers to.
func excerpt(doc object, path, method string) object {
	item := pathItem(doc, path)
	op, _ := item[method].(object)
	op = maps.Clone(op)
	// A draft reads neither callbacks nor failures.
	delete(op, "callbacks")
	if responses, ok := op["responses"].(object); ok {
		responses = maps.Clone(responses)
		maps.DeleteFunc(responses, func(status string, _ any) bool { return !strings.HasPrefix(status, "2") })
		op["responses"] = responses
	}
	kept := object{method: op, "parameters": item["parameters"]}
	part := object{"openapi": doc["openapi"], "paths": object{path: kept}}
	copyReferred(doc, part, kept)
	return part
}

// pathItem returns the operations of a path, which may stand elsewhere in the document.
func pathItem(doc object, path string) object {
	paths, _ := doc["paths"].(object)
	item, _ := paths[path].(object)
	if keys := keysOf(item["$ref"]); keys != nil {
		item = doc
		for _, key := range keys {
			item, _ = item[key].(object)
		}
	}
	return item
}

// copyReferred copies into part what value refers to, and so on.
func copyReferred(doc, part object, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			copyReferred(doc, part, item)
		}
	case object:
		copyReferred(doc, part, copyEntry(doc, part, keysOf(value["$ref"])))
		for _, field := range value {
			copyReferred(doc, part, field)
		}
	}
}

// entryDepth is that of components/schemas/Name. What lies deeper is copied with its entry.
const entryDepth = 3

// copyEntry returns what it has copied, or nil. A dangling reference is left for the loader to report.
func copyEntry(from, to object, keys []string) any {
	keys = keys[:min(len(keys), entryDepth)]
	for i, key := range keys {
		inner, isObject := from[key].(object)
		if i == len(keys)-1 || !isObject {
			if to[key] != nil || from[key] == nil {
				return nil
			}
			to[key] = from[key]
			return from[key]
		}
		next, ok := to[key].(object)
		if !ok {
			next = object{}
			to[key] = next
		}
		from, to = inner, next
	}
	return nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// keysOf returns the steps of a reference within the document, or nil for anything else.
func keysOf(ref any) (keys []string) {
	text, _ := ref.(string)
	pointer, local := strings.CutPrefix(text, "#/")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return nil
	}
	for key := range strings.SplitSeq(pointer, "/") {
		keys = append(keys, pointerEscapes.Replace(key))
	}
	return keys
}
