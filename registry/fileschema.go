package registry

import (
	"encoding/json"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// SchemaFile is the name that tool files refer to the schema by.
const SchemaFile = "tool.schema.json"

// FileSchema returns the JSON Schema of a tool file. It lets editors complete
// the names of services and rights.
func (opts Options) FileSchema() ([]byte, error) {
	// A file with a fault only lends no names.
	cat, _ := opts.offlineCatalogue()
	services, rights := cat.all(), store.Rights()
	var doc map[string]any
	if err := yaml.Unmarshal(toolfile.Grammar, &doc); err != nil {
		return nil, err
	}
	var names, abouts []string
	for _, s := range services {
		names, abouts, rights = append(names, s.Name), append(abouts, s.Description), append(rights, s.Rights...)
	}
	definitions, _ := doc["definitions"].(map[string]any)
	definitions["serviceName"] = map[string]any{"type": "string", "enum": names, "enumDescriptions": abouts}
	definitions["measure"], definitions["class"] = map[string]any{"enum": cat.measures.Names()}, map[string]any{"enum": mask.Classes}
	// Modules add rights, so the list only suggests.
	definitions["right"] = map[string]any{"anyOf": []any{map[string]any{"enum": sortedSet(rights)}, definitions["right"]}}
	text, err := json.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), err
}
