package console

import (
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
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

// explain is "mcpctl explain", with titles in place of the names of tools and services.
func (w wording) explain(p *registry.Profile) []powers.Section {
	sections := powers.ExplainByTitles(w.tools, w.adjusted(p), w.currency, w.toolTitle).Sections()
	for _, section := range sections {
		for i, line := range section.Lines {
			section.Lines[i] = capital(line)
		}
	}
	return sections
}

// Explain gives the consent page the console's words for a profile, and the titles of the tools that are withheld.
func Explain(tools *registry.Set, p *registry.Profile, currency money.Currency, withheld []string) (sections []powers.Section, titles []string) {
	words := wording{tools: tools, currency: currency}
	titles = []string{}
	for _, name := range withheld {
		titles = append(titles, words.toolTitle(name))
	}
	return words.explain(p), titles
}

func (c *Console) listProfiles(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	shown := []shownProfile{}
	for _, p := range words.tools.Profiles() {
		if p.AllTools && p.Builtin {
			// These are for callers that nobody has chosen a profile for.
			continue
		}
		usable := c.usable(r.Context(), viewer.Caller, p.Name)
		profile := shownProfile{
			Name: p.Name, Description: p.Description, Sections: words.explain(p),
			Usable: admin.MayGive(viewer.Caller, p) == nil, Writes: writes(usable), Withheld: []string{},
		}
		for _, tool := range c.usable(r.Context(), anyone, p.Name) {
			if !slices.Contains(usable, tool) {
				profile.Withheld = append(profile.Withheld, words.toolTitle(tool.Name))
			}
		}
		shown = append(shown, profile)
	}
	return httpjson.Data(w, shown)
}
