package plan

import (
	"context"
	"fmt"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// findIDs puts an id in the place of each name that the agent gave for one.
func (p *Plan) findIDs(ctx context.Context, store Store) error {
	for _, f := range p.Tool.Finds {
		name, given := p.Args[f.By]
		if !given {
			continue
		}
		reply, err := p.lookups.read(ctx, store, registry.Lookup{Request: &registry.Request{Service: f.Service}}, map[string]any{f.By: name})
		if err != nil {
			return err
		}
		record, _ := reply.get().(map[string]any)
		if record["id"] == nil {
			return fmt.Errorf("%s gave no id", f.Service.Name)
		}
		p.Args = maps.Clone(p.Args)
		delete(p.Args, f.By)
		p.Args[f.ID], p.Scope["args"] = record["id"], p.Args
	}
	return nil
}
