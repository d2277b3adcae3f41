// Package assembly joins the registry to the store's catalogue, so that the
// server and the offline commands load tools in one way.
package assembly

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Builtin names the built-in tools where a folder is expected.
const Builtin = registry.Builtin

// Tools says where the tools come from: Files, else Dir, else the built-ins.
type Tools struct {
	Files             fs.FS
	Dir               string
	Services          []service.Service
	GoTools           []service.Tool
	Toolsets, Disable []string
	// Rights are those that modules declare, so that naming one is no warning.
	Rights []string
}

// Load checks the tools and binds them to client, which may be nil offline.
func (t Tools) Load(client *store.Client) (*registry.Set, toolfile.Findings) {
	opts := registry.Options{
		Files: t.Files, Dir: cmp.Or(t.Dir, "tools"), Toolsets: t.Toolsets, Disable: t.Disable,
		Catalogue: client.Services(), Services: t.Services, Rights: append(store.Rights(), t.Rights...), GoTools: t.GoTools,
		Self: self.Services(), Traits: traits(), BuiltinFiles: gocommercemcp.Tools(),
		Shop: func(ctx context.Context) (registry.Shop, error) {
			settings, err := client.Settings(ctx)
			return registry.Shop(settings), err
		},
		Wire: store.Wire,
		Route: func(r registry.Route) (registry.Binding, error) {
			binding, err := client.Bind(r.Pattern, r.Query, r.Mutating)
			return registry.Binding(binding), err
		},
	}
	if t.Files == nil && t.Dir != "" {
		opts.Files = os.DirFS(t.Dir)
	}
	return registry.Load(opts)
}

func traits() map[string]registry.Traits {
	byName := map[string]registry.Traits{}
	for name, t := range store.AllTraits() {
		byName[name] = registry.Traits(t)
	}
	return byName
}

// AllServices returns the store's services and the program's own, to look at but not to call.
func (t Tools) AllServices() []service.Service {
	var offline *store.Client
	hidden := func(s service.Service) bool {
		return slices.ContainsFunc(t.Services, func(own service.Service) bool { return own.Name == s.Name })
	}
	return append(slices.DeleteFunc(append(offline.Services(), self.Services()...), hidden), t.Services...)
}

// FileSchema returns the JSON Schema of a tool file that may bind those services.
func (t Tools) FileSchema() ([]byte, error) {
	return registry.FileSchema(t.AllServices(), store.Rights())
}
