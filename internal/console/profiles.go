package console

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type shownProfile struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Sections    []powers.Section `json:"sections"`
	// The rest is of a key that the viewer would make. Withheld has the titles of the tools that it would lack.
	Usable   bool     `json:"usable"`
	Writes   bool     `json:"writes"`
	Withheld []string `json:"withheld"`
}

func (c *Console) listProfiles(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	shown := []shownProfile{}
	for _, p := range words.tools.Profiles() {
		usable := c.usable(r.Context(), viewer, p.Name)
		profile := shownProfile{p.Name, p.Description, words.explain(p), len(rightsOf(usable)) > 0, writes(usable), []string{}}
		for _, tool := range c.usable(r.Context(), anyone, p.Name) {
			if !slices.Contains(usable, tool) {
				profile.Withheld = append(profile.Withheld, words.toolTitle(tool.Name))
			}
		}
		shown = append(shown, profile)
	}
	return httpjson.Data(w, shown)
}

// explain is "mcpctl explain", with titles in place of the names of tools and services.
func (w wording) explain(p *registry.Profile) []powers.Section {
	e := powers.Explain(w.tools, p, w.currency)
	e.Prompts, e.Resources, e.Rules = nil, nil, nil
	for _, rule := range p.Rules {
		e.Rules = append(e.Rules, rule.Describe())
	}
	titles := map[string]string{}
	for _, tool := range p.Tools {
		titles[tool.Name] = w.toolTitle(tool.Name)
	}
	sections := e.Sections()
	for i := range sections {
		s := &sections[i]
		for j, line := range s.Lines {
			if tool, _, isWriter := strings.Cut(line, " ("); isWriter && titles[tool] != "" {
				line, s.Names = tool, true
			}
			// Only a name with an underscore cannot be an ordinary word too.
			inWords := toolName.ReplaceAllStringFunc(line, func(name string) string { return cmp.Or(titles[name], name) })
			s.Lines[j] = capital(subject(cmp.Or(titles[line], inWords)))
		}
	}
	return sections
}

var toolName = regexp.MustCompile(`\w+_\w+`)
