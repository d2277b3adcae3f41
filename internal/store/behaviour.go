package store

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// behavesLike spares the hashes where no file has touched the service or its records.
func (e Entry) behavesLike(other Entry) bool {
	isUntouched := e.declared == other.declared && bytes.Equal(e.Input, other.Input) && bytes.Equal(e.Output, other.Output) && bytes.Equal(e.Meta, other.Meta)
	return isUntouched || e.behaviour() == other.behaviour()
}

// behaviour hashes all but the descriptions.
func (e Entry) behaviour() string {
	return jsonvalue.Hash(string(jsonvalue.MustEncode(e.parts())), string(jsonvalue.MustEncode(e.Effect)))
}

// parts leaves out the refusals and holds, which can be compared one by one.
func (e Entry) parts() map[string]string {
	rest, effect := *e.declared, *cmp.Or(e.Effect, new(service.Effect))
	rest.About, rest.Route, rest.Rights, rest.Effect = "", "", nil, nil
	effect.Refusals, effect.Holds = nil, nil
	return map[string]string{
		"route":       e.Method + " " + e.Path,
		"rights":      jsonvalue.Hash(e.Rights),
		"input":       hashSchema(e.Input),
		"output":      hashSchema(e.Output) + hashSchema(e.Meta),
		"effect":      jsonvalue.Hash(string(jsonvalue.MustEncode(effect))),
		"declaration": jsonvalue.Hash(string(jsonvalue.MustEncode(rest))),
	}
}

func hashSchema(raw json.RawMessage) string {
	doc, _ := jsonvalue.Decode(raw) // it was encoded here
	eachMapping(doc, nil, func(part map[string]any, _ []string) {
		// A field of that name is no text.
		if _, isText := part["description"].(string); isText {
			delete(part, "description")
		}
	})
	return jsonvalue.Hash(doc)
}
