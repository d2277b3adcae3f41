package powers

import (
	"fmt"
	"math"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Bound is the most that a profile's holders can do in one measure, in any
// 24 hours and without a person.
type Bound struct {
	Measure measure.Name `json:"measure"`
	// Max is in minor units, or hundredths of a percent, or a count.
	Max int64 `json:"max"`
	// ForEachCaller says that every further key adds as much again.
	ForEachCaller bool   `json:"for_each_caller,omitempty"`
	Text          string `json:"text"`
}

// movers returns the tools that can move a measure without a person.
func movers(p *registry.Profile, name measure.Name) (tools []string) {
	for _, t := range p.Tools {
		if slices.ContainsFunc(p.Writes(t), func(w registry.Write) bool { return movesFreely(p, t, w, name) }) {
			tools = append(tools, t.Name)
		}
	}
	return tools
}

func movesFreely(p *registry.Profile, t *registry.Tool, w registry.Write, name measure.Name) bool {
	stopped := slices.ContainsFunc(p.Rules, func(r registry.Rule) bool {
		return r.When == nil && r.Binds(w) && (r.Service != "" || r.Measure == name || r.Measure == measure.Changes)
	})
	return slices.Contains(w.Measures(), name) && !stopped && !p.HoldsUnknown(t)
}

// worstDay returns the tightest bound that a limit sets on the measure, or nil.
func worstDay(p *registry.Profile, name measure.Name, currency money.Currency) (worst *Bound) {
	for _, limit := range p.Limits {
		if limit.Measure != name {
			continue
		}
		b := boundOf(p, limit.In(currency), currency)
		if b != nil && (worst == nil || (worst.ForEachCaller && !b.ForEachCaller) || (worst.ForEachCaller == b.ForEachCaller && b.Max < worst.Max)) {
			worst = b
		}
	}
	return worst
}

func boundOf(p *registry.Profile, limit measure.Limit, currency money.Currency) *Bound {
	periods := int64(1)
	if limit.Per > 0 {
		periods = int64((measure.Day + limit.Per - 1) / limit.Per)
	}
	b := &Bound{Measure: limit.Measure, Max: times(limit.Max, periods), ForEachCaller: limit.By == measure.ByCaller}
	note := ""
	switch {
	case limit.Max == 0:
		b.ForEachCaller = false
	case limit.Measure == measure.PriceChange && periods > 1:
		// Rises compound faster than cuts, so they set the bound.
		b.Max = int64(min(math.Round((math.Pow(1+float64(limit.Max)/1e4, float64(periods))-1)*1e4), registry.MaxAmount))
		note = " for each variant, since the limit renews within a day"
	case limit.Measure == measure.PriceChange:
		note = " for each variant, from where its price stood"
	case limit.By == measure.ByRecord:
		if limit.Measure == measure.Changes {
			return nil
		}
		changes := worstDay(p, measure.Changes, currency)
		if changes == nil {
			return nil
		}
		b.Max, b.ForEachCaller = times(limit.Max, changes.Max), changes.ForEachCaller
		note = ", since only the number of changes bounds how many records"
	}
	if b.ForEachCaller {
		note = " for each agent" + note
	}
	b.Text = limit.Means().Noun + ": " + limit.Show(b.Max, currency) + note
	return b
}

// plus stops at the largest figure, instead of overflowing. Neither may be negative.
func plus(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// times stops at the largest figure, instead of overflowing.
func times(a, b int64) int64 {
	if a != 0 && b > math.MaxInt64/a {
		return math.MaxInt64
	}
	return a * b
}

// Unbounded returns the measures that a profile's tools can move without any limit.
func Unbounded(p *registry.Profile) []measure.Name {
	currency := p.FirstCurrency()
	return slices.DeleteFunc(p.Measures.All(), func(name measure.Name) bool {
		return movers(p, name) == nil || worstDay(p, name, currency) != nil
	})
}

// Warning says plainly what can be written with no limit, or is "".
func Warning(p *registry.Profile) string {
	var nouns []string
	for _, name := range Unbounded(p) {
		nouns = append(nouns, p.Measures.Of(name).Noun)
	}
	for _, name := range p.Unmeasured {
		nouns = append(nouns, "what "+name+" does")
	}
	if nouns == nil {
		return ""
	}
	return fmt.Sprintf("the profile %s has no limit on %s", p.Name, sentence.List(nouns))
}
