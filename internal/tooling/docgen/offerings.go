package docgen

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const (
	promptsIntroduction = "\n## Prompts\n\nA [prompt](tool-files.md#prompts-and-resources) is listed to a caller who has all of its tools.\n\n" +
		"| Prompt | Job | Arguments | Tools |\n|---|---|---|---|\n"
	resourcesIntroduction = "\n## Resources\n\nA resource is read by the first of its tools that the caller has.\n\n" +
		"| URI | Holds | Tools |\n|---|---|---|\n"
)

func describeOfferings(set *registry.Set) string {
	text := promptsIntroduction
	for _, p := range set.Prompts() {
		var arguments []string
		for _, a := range p.Arguments {
			arguments = append(arguments, argument(a.Name, a.Required))
		}
		text += fmt.Sprintf("| [%s](%s) | %s | %s | %s |\n", p.Name, linkTo(p.File), oneLine(p.Description), strings.Join(arguments, ", "), codes(p.Tools))
	}
	text += resourcesIntroduction
	for _, r := range set.Resources() {
		text += fmt.Sprintf("| [`%s`](%s) | %s | %s |\n", r.URI, linkTo(r.File), oneLine(r.Description), codes(r.Tools))
	}
	return text
}
