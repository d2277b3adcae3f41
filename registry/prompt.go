package registry

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// A Prompt is a job that a person can pick in their client. It is listed to callers who have all its Tools.
type Prompt struct {
	Name, Title, Description, File string
	Arguments                      []PromptArgument
	Tools                          []string
	Text                           string
}

// A PromptArgument fills {name} in the text. Default stands in for one that is not required.
type PromptArgument struct {
	Name, Description, Default string
	Required                   bool
}

var (
	placeholder = regexp.MustCompile(`\{(\w+)\}`)
)

const maxPromptArgument = 2000

func (l *loader) loadPrompt() {
	promptForm.Check(l.root, "a prompt")
	text := l.root.Get("text")
	p := &Prompt{
		Name: l.name(), Title: l.root.Get("title").Text("title"), Description: l.root.Get("description").Text("description"),
		File: l.file.Name, Text: text.Text("text"),
	}
	l.prompt = p
	var declared []string
	for _, e := range l.root.Get("arguments").Entries("arguments") {
		declared = append(declared, e.Name)
		if promptArgumentForm.Check(e.Value, "an argument") {
			p.Arguments = append(p.Arguments, promptArgument(e, p.Text))
		}
	}
	for _, name := range placeholdersIn(p.Text) {
		if !slices.Contains(declared, name) {
			text.Errorf("the text has {%s}, which is not one of the arguments%s", name, suggest.Hint(name, declared))
		}
	}
}

func placeholdersIn(text string) (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func promptArgument(e toolfile.Entry, text string) PromptArgument {
	a := PromptArgument{Name: e.Name, Description: e.Value.Get("description").Text("description"), Default: e.Value.Get("default").Text("default")}
	a.Required, _ = e.Value.Get("required").Bool("required")
	switch {
	case !identifier.MatchString(a.Name):
		e.Key.Errorf("an argument's name is one word of letters, digits and _")
	case !slices.Contains(placeholdersIn(text), a.Name):
		e.Key.Warnf("the text never uses this argument; write {%s} where it belongs", a.Name)
	case a.Required && a.Default != "":
		e.Value.Key("default").Errorf("a required argument has no default; remove one of the two")
	}
	return a
}

// Fill returns the text. An argument's value is put in as it is, and is not searched for placeholders.
func (p *Prompt) Fill(arguments json.RawMessage) (string, error) {
	given, err := readPromptArguments(arguments)
	if err != nil {
		return "", err
	}
	values := map[string]string{}
	for _, a := range p.Arguments {
		switch value := strings.TrimSpace(given[a.Name]); {
		case value == "" && a.Required:
			return "", fmt.Errorf("the prompt %s needs the argument %s", p.Name, a.Name)
		case len(value) > maxPromptArgument:
			return "", fmt.Errorf("the argument %s is longer than the limit of %d bytes", a.Name, maxPromptArgument)
		case value == "":
			values[a.Name] = a.Default
		default:
			values[a.Name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, declared := values[name]; !declared {
			return "", fmt.Errorf("the prompt %s has no argument %s%s", p.Name, jsonvalue.Show(name), suggest.HintKey(name, values))
		}
	}
	return placeholder.ReplaceAllStringFunc(p.Text, func(match string) string { return values[strings.Trim(match, "{}")] }), nil
}

// readPromptArguments also takes a number or a boolean, which some clients send for a text.
func readPromptArguments(arguments json.RawMessage) (map[string]string, error) {
	sent, err := jsonvalue.ParseObject(arguments)
	if err != nil {
		return nil, fmt.Errorf("invalid arguments: %w", err)
	}
	given := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		switch value := sent[name].(type) {
		case nil:
		case string:
			given[name] = value
		case []any, map[string]any:
			return nil, fmt.Errorf("the argument %s must be a string", jsonvalue.Show(name))
		default:
			given[name] = string(jsonvalue.MustEncode(value))
		}
	}
	return given, nil
}
