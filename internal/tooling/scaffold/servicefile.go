package scaffold

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

type serviceFile struct {
	Kind        string   `yaml:"kind"`
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Route       string   `yaml:"route"`
	Rights      []string `yaml:"rights,flow"`
	Query       []string `yaml:"query,omitempty,flow"`
	Input       *shape   `yaml:"input"`
	Output      *shape   `yaml:"output,omitempty"`
}

// effectOutline takes the lines that name the record's id and read the record.
const effectOutline = `
# Without an effect, this write has no measure and no undo, and a profile holds it for a person.
# Uncomment the lines that you need, and fill in the capitals. Only record and summary are required.
# effect:
#   record: KIND_OF_RECORD
%s#   summary: ["WHAT IT DOES to {record}"]
#   measures: {MEASURE: request.FIELD}
#   landed: after.FIELD == request.FIELD
#   inverse: {service: SERVICE_THAT_TAKES_IT_BACK, input: {FIELD: before.FIELD}}
`

const recordOutline = `#   id: request.%[1]s
#   reads:
#     - {name: current, service: SERVICE_THAT_READS_IT, input: {%[1]s: request.%[1]s}}
`

func (d *Draft) renderService() ([]byte, error) {
	file := serviceFile{
		Kind: "service", Name: d.service, Description: d.description, Route: d.route.Method + " " + d.route.Path,
		Rights: d.rights, Query: d.query, Input: d.request, Output: d.output,
	}
	text, err := encode(file, "../"+registry.SchemaFile, d.notes, "input", "output")
	if err != nil || !d.mutating {
		return text, err
	}
	// A route without a placeholder creates its record.
	record := ""
	if id := strings.Trim(anyPlaceholder.FindString(d.route.Path), "{}"); id != "" {
		record = fmt.Sprintf(recordOutline, id)
	}
	return fmt.Appendf(text, effectOutline, record), nil
}
