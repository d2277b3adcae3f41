package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// FromService drafts a tool that offers every field of a service.
func FromService(s *registry.Contract) (*Draft, error) {
	d := &Draft{
		description: cmp.Or(plain(s.Description), "Call "+s.Name+"."), service: s.Name, rights: s.Rights, mutating: s.Mutating,
		request: &shape{Type: "object"}, replies: repliesFor(s),
	}
	d.route, d.paged = s.Route, s.Route.Path != "" && s.MetaType.Kinds == schema.Object
	if s.Input == nil {
		d.notef("The service does not list its fields. Declare the ones it takes under arguments.")
		return d, nil
	}
	input, request, err := readInput(s.Input)
	if err != nil {
		return nil, fmt.Errorf("the input schema of %s: %w", s.Name, err)
	}
	d.request = request
	for _, name := range s.Everything {
		d.request.add(name, &shape{})
		d.request.Required = append(d.request.Required, name)
		d.notef("%q is required here, because the service takes its absence to mean everything.", name)
	}
	d.request.Type = "object"
	d.request.tidy()
	d.sample = fittingSample(d.request, input)
	return d, nil
}

// repliesFor makes up the replies of s, and of the folder's services that its effect reads.
func repliesFor(s *registry.Contract) map[string]cannedReply {
	replies := map[string]cannedReply{s.Name: replyOf(nil)}
	for _, c := range append(s.Related(), s) {
		if c.File == "" || (c.Mutating && c != s) {
			continue
		}
		// An output that cannot be read gives the plainest reply.
		var output openapi3.Schema
		_ = output.UnmarshalJSON(c.Output)
		replies[c.Name] = replyOf(replyShapeOf(output.NewRef()))
		if c.Paged() {
			replies[c.Name].Body["meta"] = map[string]any{"total": 1, "limit": 1, "offset": 0}
		}
	}
	return replies
}

func readInput(raw []byte) (*schema.Schema, *shape, error) {
	input, err := schema.Decode(raw)
	if err != nil {
		return nil, nil, err
	}
	// The published form has its references written out.
	var parsed openapi3.Schema
	if err := parsed.UnmarshalJSON(jsonvalue.MustEncode(input.Published())); err != nil {
		return nil, nil, err
	}
	return input, shapeOf(parsed.NewRef()), nil
}

// fittingSample adds an optional field where a rule asks for one of several.
func fittingSample(request *shape, input *schema.Schema) map[string]any {
	sample := request.sampleObject()
	if input.Validate(sample) == nil {
		return sample
	}
	for _, name := range slices.Sorted(maps.Keys(request.Properties)) {
		more := maps.Clone(sample)
		if more[name] = request.Properties[name].sample(); input.Validate(more) == nil {
			return more
		}
	}
	return sample
}
