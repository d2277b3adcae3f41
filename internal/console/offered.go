package console

import (
	"cmp"
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// anyone has every right, so that only the server's own settings hold tools back.
var anyone = service.Caller{ID: "anyone", AllRights: true}

// tools returns those on offer. Their Shop is that of the store which it is asked in.
func (c *Console) tools(ctx context.Context) *registry.Set { return c.Admin.Tools(ctx) }

// usable returns the tools that a holder of the profile could call in this store.
func (c *Console) usable(ctx context.Context, caller service.Caller, profile string) []*registry.Tool {
	holder := auth.With(ctx, auth.Caller{Caller: caller, Profile: profile})
	return c.Admin.Dispatcher.Tools(holder).InStore(ctx).Served()
}

func (c *Console) usableByKey(ctx context.Context, key auth.Key) []*registry.Tool {
	return c.usable(ctx, key.Holder(), key.Profile)
}

// everyTool returns those that are served or that a profile offers, by name.
func (c *Console) everyTool(ctx context.Context) (tools []*registry.Tool) {
	for _, profile := range c.tools(ctx).Profiles() {
		tools = append(tools, c.usable(ctx, anyone, profile.Name)...)
	}
	slices.SortFunc(tools, func(a, b *registry.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(tools)
}

// writes leaves an undo out, since that can only take back what another tool did.
func writes(tools []*registry.Tool) bool {
	return slices.ContainsFunc(tools, func(t *registry.Tool) bool { return t.Mutating && !t.Request.Service.MakesPlan() })
}
