package docgen

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const profilesIntroduction = "\n## Profiles\n\n" +
	"An agent key with a [profile](profiles.md) gets these tools, from any toolset. " +
	"`default` and `unrestricted` also get the toolsets that the server serves. " +
	"`mcpctl explain NAME` gives a profile's limits, rules, masks and tables.\n\n" +
	"| Profile | Reads | Writes |\n|---|---|---|\n"

func describeProfiles(set *registry.Set) string {
	text := profilesIntroduction
	for _, p := range set.Profiles() {
		var reads, writes []string
		for _, tool := range p.Tools {
			if tool.Mutating {
				writes = append(writes, tool.Name)
			} else {
				reads = append(reads, tool.Name)
			}
		}
		text += row(fmt.Sprintf("[%s](%s)", p.Name, linkTo(p.File)), codes(reads), codes(writes))
	}
	return text
}
