package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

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
	// The loader's own limit, which also ends a loop of links.
	const folderDepth = 4
	if file := fileNaming(kind, name, source.Dir, folderDepth); file != "" {
		return fmt.Errorf("the name %q is taken by %s; choose another", name, file)
	}
	return nil
}

// fileNaming reads names alone, since the loader gives none while any file has an error.
func fileNaming(kind, name, dir string, depth int) string {
	entries, _ := os.ReadDir(dir) // what cannot be read holds no name
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch ext := strings.ToLower(filepath.Ext(path)); {
		case err != nil || strings.ContainsAny(entry.Name()[:1], ".#~"):
		case info.IsDir() && depth > 0:
			if file := fileNaming(kind, name, path, depth-1); file != "" {
				return file
			}
		case info.Mode().IsRegular() && (ext == ".yaml" || ext == ".yml"):
			var file struct{ Kind, Name string }
			if data, err := os.ReadFile(path); err == nil && yaml.Unmarshal(data, &file) == nil && file.Name == name && cmp.Or(file.Kind, "tool") == kind {
				return path
			}
		}
	}
	return ""
}
