// Package docgen writes the pages of docs/ that are made from the program itself.
package docgen

import (
	"cmp"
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
	"Each tool is one file in [`tools.d`](../tools.d). A toolset is served only when `--toolsets` names it, or to the holders of a [profile](#profiles). " +
	"An argument in **bold** is required; `mcpctl list --tools builtin --toolsets all --json` gives the schemas in full. " +
	"Amounts are shown for a shop in USD; an agent sees them in its own shop's currency.\n\n" +
	"A `limit` is at most 200, and 0 means the default. A result with more rows has `next_offset`, to pass as `offset`. A tool that writes also takes `dry_run` and `idempotency_key`.\n\n"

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
	index, sections := "| Toolset | Tools |\n|---|---|\n", ""
	for _, toolset := range slices.Sorted(maps.Keys(toolsets)) {
		title := "Always served"
		if toolset != "" {
			title = "`--toolsets " + toolset + "`"
		}
		sections += "\n## " + title + "\n"
		var links []string
		for _, tool := range toolsets[toolset] {
			section, err := describe(tool)
			if err != nil {
				return "", fmt.Errorf("%s: %w", tool.Name, err)
			}
			sections += section
			links = append(links, anchor(tool.Name))
		}
		index += "| " + title + " | " + strings.Join(links, ", ") + " |\n"
	}
	return introduction + index + sections + describeProfiles(set) + describeOfferings(set.Everything()), nil
}

func anchor(name string) string { return fmt.Sprintf("[%s](#%[1]s)", name) }

func linkTo(file string) string {
	return "../tools.d/" + strings.TrimPrefix(filepath.ToSlash(file), registry.Builtin+"/")
}

func describe(tool *registry.Tool) (string, error) {
	var arguments argument
	listing := tool.Listing(new(registry.Profile), "USD")
	if err := json.Unmarshal(listing.InputSchema, &arguments); err != nil {
		return "", err
	}
	// The page's introduction has these two.
	delete(arguments.Properties, registry.ArgKey)
	delete(arguments.Properties, registry.ArgDryRun)
	kind, rights := "Reads", "no right"
	if tool.Mutating {
		kind = "Writes"
	}
	if len(tool.Rights) > 0 {
		rights = codes(tool.Rights)
	}
	listed := ""
	if modules := tool.Modules(); len(modules) > 0 {
		listed = " Listed only if the store has the module " + codes(modules) + "."
	}
	text := fmt.Sprintf("\n### %s\n\n**%s.** %s\n\n%s through %s; needs %s.%s [File](%s).\n",
		tool.Name, oneLine(tool.Title), oneLine(listing.Text), kind, codes(services(tool)), rights, listed, linkTo(tool.File))
	if rows := arguments.rows(""); rows != "" {
		text += "\n| Argument | Type | Meaning |\n|---|---|---|\n" + rows
	}
	return text, nil
}

// services names those that do the tool's work: its own, its steps', or else its lookups'.
func services(tool *registry.Tool) (names []string) {
	if !tool.Composite {
		return []string{tool.Request.Service.Name}
	}
	for _, step := range tool.Steps {
		names = append(names, step.Request.Service.Name)
	}
	if names != nil {
		return names
	}
	for _, lookup := range tool.Lookups {
		if lookup.Request.Service.SQL != "" {
			names = append(names, "SQL")
		} else {
			names = append(names, lookup.Request.Service.Name)
		}
	}
	return names
}

// codes lists each name once.
func codes(names []string) string {
	var distinct []string
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return "`" + strings.Join(distinct, "`, `") + "`"
}

// An argument is as much of a JSON Schema as the page shows.
type argument struct {
	Type, Description string
	Enum              []json.RawMessage
	Default           json.RawMessage
	Items             *argument
	Required          []string
	Properties        map[string]argument
}

func (a argument) rows(prefix string) (rows string) {
	if a.Items != nil {
		return a.Items.rows(strings.TrimSuffix(prefix, ".") + "[].")
	}
	for _, name := range slices.Sorted(maps.Keys(a.Properties)) {
		field, label := a.Properties[name], "`"+prefix+name+"`"
		if slices.Contains(a.Required, name) {
			label = "**" + label + "**"
		}
		meaning := field.Description
		if field.Default != nil {
			meaning += " Default `" + string(field.Default) + "`."
		}
		rows += "| " + label + " | " + field.kind() + " | " + oneLine(meaning) + " |\n" + field.rows(prefix+name+".")
	}
	return rows
}

func (a argument) kind() string {
	if a.Items != nil {
		return "list of " + a.Items.kind()
	}
	var values []string
	for _, value := range a.Enum {
		values = append(values, "`"+strings.Trim(string(value), `"`)+"`")
	}
	return cmp.Or(strings.Join(values, ", "), a.Type, "any")
}

var markup = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)

func oneLine(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
