package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A meter is one limit or budget.
type meter struct {
	Text  string `json:"text"`
	Money bool   `json:"money"`
	// Shared says that the counter is that of all the profile's holders.
	Shared bool `json:"shared,omitempty"`
	// use is missing if there is no one counter.
	*use
	// Counters names it on the counters route, if it has one for each record.
	Counters string `json:"counters,omitempty"`
}

// A use is how much of one counter is gone.
type use struct {
	Used string `json:"used"`
	Max  string `json:"max"`
	Left string `json:"left"`
	// Share is from 0 to 1.
	Share float64 `json:"share"`
}

func useOf(used, most int64, show func(int64) string) *use {
	return &use{show(used), show(most), show(max(0, most-used)), min(1, float64(used)/float64(max(1, most)))}
}

func (w wording) figure(name measure.Name) func(int64) string {
	return func(n int64) string { return name.Show(n, w.currency) }
}

// meters returns a profile's limits as they bind one caller. With no caller, those for each have no use.
func (c *Console) meters(ctx context.Context, words wording, p *registry.Profile, caller string) ([]meter, error) {
	meters := []meter{}
	for i, limit := range p.Limits {
		m := meter{Text: capital(subject(limit.Describe(words.currency))), Money: limit.Measure.Unit() == measure.Money}
		switch most := limit.In(words.currency).Max; {
		case limit.Measure.Unit() == measure.Percent, most == 0, limit.By == measure.ByCaller && caller == "":
		case limit.By == measure.ByRecord:
			m.Counters = limitName(p, i)
		default:
			tally, err := c.Ledger.Tally(ctx, p.Name, limit, caller)
			if err != nil {
				return nil, c.TrailDown(err)
			}
			m.use, m.Shared = useOf(tally.Used, most, words.figure(limit.Measure)), limit.By != measure.ByCaller
		}
		meters = append(meters, m)
	}
	return meters, nil
}

func limitName(p *registry.Profile, index int) string {
	return fmt.Sprintf("profile:%s:%d", p.Name, index)
}

func budgetName(b registry.Budget) string { return "budget:" + b.Name }

func (w wording) budgetText(b registry.Budget) string {
	text := label(b.Name) + ": up to " + w.budgetFigure(b.Name)(b.Max)
	if b.By != nil {
		text += " each"
	}
	if b.Per > 0 {
		text += " " + measure.Period(b.Per)
	}
	if b.Approvable {
		text += ", more with approval"
	}
	return text
}

// budgets returns each once, however many tools share it.
func (c *Console) budgets(ctx context.Context) (budgets []registry.Budget) {
	for _, tool := range c.everyTool(ctx) {
		for _, b := range tool.Budgets {
			if !slices.ContainsFunc(budgets, func(other registry.Budget) bool { return other.Name == b.Name }) {
				budgets = append(budgets, b)
			}
		}
	}
	return budgets
}

// A limitGroup has the limits of one profile, or with none the tools' budgets.
type limitGroup struct {
	Profile string `json:"profile,omitempty"`
	// Agents counts the active keys and grants that have the profile.
	Agents int     `json:"agents"`
	Meters []meter `json:"meters"`
}

func (c *Console) limitGroups(ctx context.Context, words wording) ([]limitGroup, error) {
	groups := []limitGroup{{}}
	for _, b := range c.budgets(ctx) {
		m := meter{Text: words.budgetText(b), Money: isMoney(b)}
		if b.By != nil {
			m.Counters = budgetName(b)
		} else {
			uses, err := c.Ledger.BudgetUse(ctx, b.Name, b.Per, 1)
			if err != nil {
				return nil, c.TrailDown(err)
			}
			m.use = useOf(append(uses, ledger.Use{})[0].Used, b.Max, words.budgetFigure(b.Name))
		}
		groups[0].Meters = append(groups[0].Meters, m)
	}
	for _, p := range words.tools.Profiles() {
		meters, err := c.meters(ctx, words, p, "")
		if err != nil {
			return nil, err
		}
		group := limitGroup{Profile: p.Name, Meters: meters}
		for _, key := range words.keys {
			if key.Profile == p.Name && key.Status() == "active" {
				group.Agents++
			}
		}
		groups = append(groups, group)
	}
	return slices.DeleteFunc(groups, func(g limitGroup) bool { return len(g.Meters) == 0 }), nil
}

func (c *Console) listLimits(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	groups, err := c.limitGroups(r.Context(), words)
	if err != nil {
		return err
	}
	return httpjson.Data(w, groups)
}
