package assembly

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

type loadedKey struct{}

// OnLoad has a server that is made with this context hand over the tools that it
// starts with. A second load of a large folder would double the time and the memory.
func OnLoad(ctx context.Context, receive func(*registry.Set)) context.Context {
	return context.WithValue(ctx, loadedKey{}, receive)
}

// Loaded hands the tools to whoever has asked with OnLoad.
func Loaded(ctx context.Context, tools *registry.Set) {
	if receive, asked := ctx.Value(loadedKey{}).(func(*registry.Set)); asked {
		receive(tools)
	}
}
