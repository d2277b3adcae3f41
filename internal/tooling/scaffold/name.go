package scaffold

import (
	"fmt"
	"regexp"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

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
