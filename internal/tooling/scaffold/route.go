package scaffold

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// FromRoute drafts a service of this name, and its tool, for a route of an OpenAPI document, which lists no rights.
func FromRoute(document []byte, service string, route store.Endpoint, rights []string) (*Draft, error) {
	op, err := findOperation(document, route)
	if err != nil {
		return nil, err
	}
	route.Path = op.path
	d := &Draft{
		service: service, isNew: true, route: route, rights: rights, mutating: route.Method != http.MethodGet,
		request: &shape{Type: "object"}, output: outputOf(op),
	}
	d.replies = map[string]cannedReply{service: replyOf(d.output)}
	if d.output == nil {
		d.notef("The document does not describe the reply. Declare its data under output, so that masks can cover it.")
	}
	summary := plain(op.Summary)
	if summary != "" && op.Description != "" && !strings.HasSuffix(summary, ".") {
		summary += "."
	}
	d.description = cmp.Or(plain(summary+" "+op.Description), "Call "+route.Method+" "+route.Path+".")
	if err := d.addBody(op.RequestBody); err != nil {
		return nil, err
	}
	parameters := op.parameters()
	for _, p := range parameters {
		d.addParameter(p)
	}
	for _, name := range slices.Sorted(maps.Keys(d.request.Properties)) {
		if strings.EqualFold(name, "store") || strings.EqualFold(name, "store_id") {
			delete(d.request.Properties, name)
			d.query = slices.DeleteFunc(d.query, func(field string) bool { return field == name })
			d.notef("%q is left out: it would select another store.", name)
		}
	}
	d.addPlaceholders(parameters)
	d.request.tidy()
	d.sample = d.request.sampleObject()
	return d, nil
}

// parameters lets the operation's own override those of its path.
func (op operation) parameters() (all []*openapi3.Parameter) {
	for _, ref := range slices.Concat(op.Parameters, op.shared) {
		if ref == nil || ref.Value == nil {
			continue
		}
		if !slices.ContainsFunc(all, func(p *openapi3.Parameter) bool { return p.Name == ref.Value.Name && p.In == ref.Value.In }) {
			all = append(all, ref.Value)
		}
	}
	return all
}

func (d *Draft) sendsBody() bool {
	return d.route.Method != http.MethodGet && d.route.Method != http.MethodDelete
}

func (d *Draft) addBody(ref *openapi3.RequestBodyRef) error {
	if ref == nil || ref.Value == nil {
		return nil
	}
	if !d.sendsBody() {
		if ref.Value.Required {
			return errors.New("this route needs a body, and a tool sends none with GET or DELETE")
		}
		d.notef("The route's optional body is left out: a tool sends none with GET or DELETE.")
		return nil
	}
	media := ref.Value.Content.Get("application/json")
	if media == nil {
		return errors.New("this route takes no JSON body, and a tool sends nothing else")
	}
	body := shapeOf(media.Schema)
	if body.Type != "object" && body.Type != "" {
		return errors.New("this route's body is not a JSON object, and a tool sends nothing else")
	}
	if len(body.Properties) == 0 {
		d.notef("The document does not list the body's fields. Declare them under input, and offer them in the tool.")
	}
	d.request.Properties, d.request.Required = body.Properties, body.Required
	return nil
}

func parameterShape(p *openapi3.Parameter) *shape {
	field := shapeOf(p.Schema)
	if about := plain(p.Description); about != "" && !strings.HasPrefix(field.Description, about) {
		field.Description = plain(about + " " + field.Description)
	}
	if p.Example != nil {
		field.example = p.Example
	}
	if field.Type == "array" && p.Explode != nil && !*p.Explode {
		return &shape{Type: "string", Description: plain(field.Description + " Comma-separated.")}
	}
	field.Type = cmp.Or(field.Type, "string")
	return field
}

func (d *Draft) addParameter(p *openapi3.Parameter) {
	switch field := parameterShape(p); {
	case p.In == openapi3.ParameterInPath:
	case p.In != openapi3.ParameterInQuery:
		if p.Required {
			d.notef("The route asks for the header or cookie %q, which a tool cannot send.", p.Name)
		}
	case field.Type == "object":
		d.notef("The query field %q is left out: a tool cannot put an object in a query.", p.Name)
	case d.request.Properties[p.Name] != nil:
		d.notef("The query field %q is left out: the body has a field of that name.", p.Name)
	default:
		d.request.add(p.Name, field)
		if p.Required {
			d.request.Required = append(d.request.Required, p.Name)
		}
		if d.sendsBody() {
			d.query = append(d.query, p.Name)
		}
	}
}

// addPlaceholders renames one that shares a field's name, which it would swallow.
func (d *Draft) addPlaceholders(parameters []*openapi3.Parameter) {
	d.route.Path = anyPlaceholder.ReplaceAllStringFunc(d.route.Path, func(placeholder string) string {
		name, field := strings.Trim(placeholder, "{}"), &shape{Type: "string"}
		for _, p := range parameters {
			if p.In == openapi3.ParameterInPath && p.Name == name {
				field = parameterShape(p)
			}
		}
		if field.Type != "integer" && field.Type != "string" {
			field = &shape{Type: "string", Description: field.Description}
		}
		name = notInName.ReplaceAllString(name, "_")
		for d.request.Properties[name] != nil {
			name = "path_" + name
		}
		d.request.add(name, field)
		d.request.Required = append(d.request.Required, name)
		return "{" + name + "}"
	})
}

// outputOf returns the data of a success, or nil if the document does not describe it.
func outputOf(op operation) *shape {
	if op.Responses == nil {
		return nil
	}
	for _, status := range []int{http.StatusOK, http.StatusCreated, http.StatusAccepted} {
		ref := op.Responses.Status(status)
		if ref == nil || ref.Value == nil || ref.Value.Content.Get("application/json") == nil {
			continue
		}
		if data := replyShapeOf(ref.Value.Content.Get("application/json").Schema).Properties["data"]; data != nil && data.Type != "" {
			return data
		}
	}
	return nil
}
