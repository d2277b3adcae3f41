package console

import (
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// bucketsShown bounds the parts listed of a budget that is split with by. The counters route has them all.
const bucketsShown = 10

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
	for _, t := range c.tools(r.Context()).Served() {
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
