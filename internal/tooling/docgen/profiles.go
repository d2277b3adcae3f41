package docgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const profilesIntroduction = "\n## Profiles\n\n" +
	"An agent key made with `--profile NAME` gets these tools and no others, from any toolset. " +
	"Amounts are those of a shop in USD; each file has them for other currencies, and `mcpctl explain NAME` tells the rest.\n"

func describeProfiles(set *registry.Set) string {
	text := profilesIntroduction
	for _, p := range set.Profiles() {
		text += fmt.Sprintf("\n### %s\n\n%s [File](%s).\n\n", p.Name, oneLine(p.Description), linkTo(p.File))
		var reads, writes []string
		for _, tool := range p.Tools {
			if tool.Mutating {
				writes = append(writes, anchor(tool.Name))
			} else {
				reads = append(reads, anchor(tool.Name))
			}
		}
		text += item("Reads", reads) + item("Writes", writes)
		if slices.ContainsFunc(p.Tools, (*registry.Tool).Queries) {
			text += item("[Tables](query.md#the-tables)", set.TablesOf(p).Names())
		}
		for _, limit := range p.Limits {
			text += "- Limit: " + oneLine(limit.Describe("USD")) + "\n"
		}
		for _, rule := range p.Rules {
			text += fmt.Sprintf("- Rule on `%s`. %s\n", rule.Subject(), oneLine(rule.Describe()))
		}
	}
	return text
}

func item(label string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "- " + label + ": " + strings.Join(values, ", ") + "\n"
}
