package console

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type shownOverview struct {
	// Money has each measure of money that agents have moved today.
	Money []field `json:"money"`
	// Limits are those on money that are in use.
	Limits []limitGroup `json:"limits"`
}

func (c *Console) overview(w http.ResponseWriter, r *http.Request, _ auth.Caller, words wording) error {
	ctx := r.Context()
	moved, err := c.movedToday(ctx, words)
	if err != nil {
		return err
	}
	groups, err := c.limitGroups(ctx, words)
	if err != nil {
		return err
	}
	shown := shownOverview{Money: moved, Limits: []limitGroup{}}
	for _, group := range groups {
		group.Meters = slices.DeleteFunc(group.Meters, func(m meter) bool { return !m.Money || m.use == nil || m.Share == 0 })
		if len(group.Meters) > 0 {
			shown.Limits = append(shown.Limits, group)
		}
	}
	return httpjson.Data(w, shown)
}

func (c *Console) movedToday(ctx context.Context, words wording) ([]field, error) {
	moved, start := []field{}, midnight(time.Now().In(c.zone(ctx)), 0)
	measures := words.tools.Measures()
	names := slices.DeleteFunc(measures.All(), func(name measure.Name) bool { return measures.Of(name).Unit != measure.Money })
	var counters []policy.Counter
	today := max(1, time.Since(start))
	for _, name := range names {
		for _, p := range words.tools.Profiles() {
			counters = append(counters, policy.Counter{Scope: p.Name, Measure: name, Per: today})
		}
	}
	tallies, err := c.Admin.Ledger.Usage(ctx, "", counters...)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		var sum int64
		for i, counter := range counters {
			if counter.Measure == name {
				sum += tallies[i].Used
			}
		}
		if sum > 0 {
			moved = append(moved, field{Label: capital(measures.Of(name).Noun), Value: value{Text: words.currency.Format(sum)}})
		}
	}
	return moved, nil
}
