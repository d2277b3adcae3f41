package console

import (
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// bucketsShown bounds the parts listed of a budget that is split with by.
const bucketsShown = 10

type shownTool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Service     string   `json:"service"`
	Rights      []string `json:"rights"`
	Mutating    bool     `json:"mutating"`
	Guarded     bool     `json:"guarded"`
	File        string   `json:"file,omitempty"`
	Source      string   `json:"source,omitempty"`
}

func (c *Console) listTools(w http.ResponseWriter, _ *http.Request, _ service.Caller) error {
	shown := []shownTool{}
	for _, t := range c.Tools().Served() {
		shown = append(shown, shownTool{t.Name, t.Description, t.Request.Service.Name, append([]string{}, t.Rights...), t.Mutating, t.Guarded(), t.File, t.Source})
	}
	return httpjson.Data(w, shown)
}

type shownBudget struct {
	Name string `json:"name"`
	Max  int64  `json:"max"`
	// PerSeconds is 0 for a budget that never renews.
	PerSeconds int64        `json:"per_seconds"`
	By         string       `json:"by,omitempty"`
	Tools      []string     `json:"tools"`
	Buckets    []ledger.Use `json:"buckets"`
}

func (c *Console) listBudgets(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	shown := []shownBudget{}
	for _, t := range c.Tools().Served() {
		for _, b := range t.Budgets {
			if i := slices.IndexFunc(shown, func(s shownBudget) bool { return s.Name == b.Name }); i >= 0 {
				shown[i].Tools = append(shown[i].Tools, t.Name)
				continue
			}
			buckets, err := c.Ledger.BudgetUse(r.Context(), b.Name, b.Per, bucketsShown)
			if err != nil {
				return c.TrailDown(err)
			}
			budget := shownBudget{Name: b.Name, Max: b.Max, PerSeconds: int64(b.Per.Seconds()), Tools: []string{t.Name}, Buckets: buckets}
			if b.By != nil {
				budget.By = b.By.Source
			}
			shown = append(shown, budget)
		}
	}
	return httpjson.Data(w, shown)
}
