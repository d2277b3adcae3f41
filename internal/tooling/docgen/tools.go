// Package docgen writes the pages of docs/ that are made from the program itself.
package docgen

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// updateCommand rewrites the generated pages.
const updateCommand = "go test ./internal/tooling/docgen -update"

const introduction = "# Built-in tools\n\n" +
	"<!-- Generated from tools.d by: " + updateCommand + " -->\n\n" +
	"Each name links to its file. A toolset is served only when `--toolsets` names it, " +
	"or to the holders of a [profile](#profiles). " +
	"`mcpctl list --tools builtin --toolsets all --json` gives the descriptions and schemas that agents see.\n\n" +
	"An argument in **bold** is required. A `limit` is at most 200, and 0 means the default. " +
	"A result with more rows has `next_offset`, to pass as `offset`. " +
	"A tool that [writes](writes.md) also takes `dry_run` and `idempotency_key`.\n"

// Tools returns docs/tools.md.
func Tools() (string, error) {
	set, findings := registry.Options{}.Load(nil)
	if set == nil {
		return "", fmt.Errorf("the built-in tools do not load:\n%s", findings)
	}
	toolsets := map[string][]*registry.Tool{}
	for _, tool := range set.All() {
		toolsets[tool.Toolset] = append(toolsets[tool.Toolset], tool)
	}
	text := introduction
	for _, toolset := range slices.Sorted(maps.Keys(toolsets)) {
		title := "Always served"
		if toolset != "" {
			title = "Toolset `" + toolset + "`"
		}
		text += "\n## " + title + "\n\n| Tool | Does | Arguments | Rights |\n|---|---|---|---|\n"
		for _, tool := range toolsets[toolset] {
			line, err := describe(tool)
			if err != nil {
				return "", fmt.Errorf("%s: %w", tool.Name, err)
			}
			text += line
		}
	}
	return text + describeProfiles(set) + describeOfferings(set.Everything()), nil
}

func linkTo(file string) string {
	return "../tools.d/" + strings.TrimPrefix(filepath.ToSlash(file), registry.Builtin+"/")
}

func describe(tool *registry.Tool) (string, error) {
	var schema struct {
		Required   []string
		Properties map[string]json.RawMessage
	}
	if err := json.Unmarshal(tool.Listing(new(registry.Profile), "USD").InputSchema, &schema); err != nil {
		return "", err
	}
	// The page's introduction has these two.
	delete(schema.Properties, registry.ArgKey)
	delete(schema.Properties, registry.ArgDryRun)
	var arguments []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		arguments = append(arguments, argument(name, slices.Contains(schema.Required, name)))
	}
	does := oneLine(tool.Title)
	if tool.Mutating {
		does += " (writes)"
	}
	if modules := tool.Modules(); len(modules) > 0 {
		does += "; needs the module " + codes(modules)
	}
	link := fmt.Sprintf("[%s](%s)", tool.Name, linkTo(tool.File))
	return row(link, does, strings.Join(arguments, ", "), codes(tool.Rights)), nil
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func argument(name string, required bool) string {
	if required {
		return "**`" + name + "`**"
	}
	return "`" + name + "`"
}

// codes lists each name once.
func codes(names []string) string {
	var distinct []string
	for _, name := range names {
		if code := "`" + name + "`"; !slices.Contains(distinct, code) {
			distinct = append(distinct, code)
		}
	}
	return strings.Join(distinct, ", ")
}

var markup = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)

func oneLine(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
