package console

import (
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

type shownTool struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Service     string   `json:"service"`
	Rights      []string `json:"rights"`
	Mutating    bool     `json:"mutating"`
	Guarded     bool     `json:"guarded"`
	File        string   `json:"file,omitempty"`
	Source      string   `json:"source,omitempty"`
	// Limits bind every caller of the tool, and Profiles says what binds the holders of each.
	Limits   []string        `json:"limits"`
	Profiles []profileLimits `json:"profiles"`
}

type profileLimits struct {
	Name   string   `json:"name"`
	Limits []string `json:"limits"`
}

func (c *Console) listTools(w http.ResponseWriter, r *http.Request, _ auth.Caller, words wording) error {
	q := queryOf(r)
	all := q.flag("all")
	if q.err != nil {
		return q.err
	}
	tools := words.tools.Served()
	if all {
		tools = c.everyTool(r.Context())
	}
	shown := []shownTool{}
	for _, t := range tools {
		tool := shownTool{
			Name: t.Name, Title: words.toolTitle(t.Name), Service: t.Request.Service.Name, Rights: append([]string{}, t.Rights...),
			Mutating: t.Mutating, Guarded: t.Guarded(), File: t.File, Limits: words.ownLimits(t), Profiles: []profileLimits{},
		}
		if !all {
			tool.Description, tool.Source = t.Description, t.Source
		}
		for _, p := range words.tools.Profiles() {
			if p.Has(t.Name) && p.Name != registry.Unrestricted {
				tool.Profiles = append(tool.Profiles, profileLimits{p.Name, words.limitsOn(p, t)})
			}
		}
		shown = append(shown, tool)
	}
	return httpjson.Data(w, shown)
}

// ownLimits is made from the policy that is enforced, whatever the description claims.
func (w wording) ownLimits(t *registry.Tool) []string {
	limits := []string{}
	for _, b := range t.Budgets {
		limits = append(limits, asSentence(w.limitText(b.Limit)))
	}
	for _, rule := range t.Rules {
		limits = append(limits, "Needs approval in some cases: "+asSentence(rule.Message))
	}
	if t.Builtin {
		// Its guards tell an agent of mistakes, and limit nothing.
		return limits
	}
	for _, guard := range t.Guards {
		limits = append(limits, "Refused in some cases: "+asSentence(w.currency.Fill(guard.Message)))
	}
	return limits
}

func (w wording) limitsOn(p *registry.Profile, t *registry.Tool) []string {
	limits := []string{}
	if p.HoldsUnknown(t) {
		limits = append(limits, "Always needs approval.")
	}
	for _, limit := range w.adjusted(p).Limits {
		if t.Mutating && p.Moves(t, limit.Measure) {
			limits = append(limits, asSentence(w.limitText(limit)))
		}
	}
	for _, rule := range p.Rules {
		if slices.ContainsFunc(p.Writes(t), rule.Binds) {
			limits = append(limits, rule.Describe())
		}
	}
	return limits
}
