package scaffold

import (
	"fmt"
	"regexp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// CheckService refuses a new service whose name or route another one has.
func CheckService(name string, route store.Endpoint, source registry.Options) error {
	// A fault in another file is for validate to report.
	services, _ := source.Contracts()
	for _, s := range services {
		if s.Route.Method == route.Method && samePath(s.Route.Path, route.Path) {
			return fmt.Errorf("the service %s has this route; pass --service %[1]s in place of --route", s.Name)
		}
		if s.Name == name {
			return fmt.Errorf("there is a service named %q; name the new one with --service", name)
		}
	}
	return nil
}

// CheckName refuses a name that is malformed, or that a file of this kind in source has.
func CheckName(kind, name string, source registry.Options) error {
	if !toolName.MatchString(name) {
		return fmt.Errorf("%q cannot be a name: a tool's name is 1 to 64 of A-Z, a-z, 0-9, _ and -", name)
	}
	for _, tool := range source.GoTools {
		if kind == "tool" && tool.Name == name {
			return fmt.Errorf("the name %q is taken by a tool of this program; choose another", name)
		}
	}
	if file := registry.FileNaming(source.Dir, kind, name); file != "" {
		return fmt.Errorf("the name %q is taken by %s; choose another", name, file)
	}
	return nil
}
