package registry

import (
	_ "embed"
	"encoding/json"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// SchemaFile is the name that tool files refer to the schema by.
const SchemaFile = "tool.schema.json"

//go:embed fileschema.yaml
var fileSchemaYAML []byte

// FileSchema returns the JSON Schema of a tool file. It lets editors complete
// the names of services and rights.
func (opts Options) FileSchema() ([]byte, error) {
	services, rights := opts.AllServices(), store.Rights()
	var doc map[string]any
	if err := yaml.Unmarshal(fileSchemaYAML, &doc); err != nil {
		return nil, err
	}
	var names, abouts []string
	for _, s := range services {
		names, abouts, rights = append(names, s.Name), append(abouts, s.Description), append(rights, s.Rights...)
	}
	definitions, _ := doc["definitions"].(map[string]any)
	definitions["serviceName"] = map[string]any{"type": "string", "enum": names, "enumDescriptions": abouts}
	definitions["measure"], definitions["class"] = map[string]any{"enum": measure.Names()}, map[string]any{"enum": mask.Classes}
	// Modules add rights, so the list only suggests.
	definitions["right"] = map[string]any{"anyOf": []any{map[string]any{"enum": sortedSet(rights)}, definitions["right"]}}
	text, err := json.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), err
}
