package console

import (
	"math"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// An impact is what a plan comes to.
type impact struct {
	Totals []field `json:"totals"`
	// Money says that it moves money or prices, or that this cannot be ruled out.
	Money bool `json:"money"`
	// Messages counts those that customers get. It is null if that is not known.
	Messages *int64 `json:"messages"`
	// SendsText says that the agent's own words are sent or published.
	SendsText bool `json:"sends_text"`
}

var unknownImpact = impact{Totals: []field{}, Money: true}

const (
	messages     measure.Name = "messages"
	outboundText measure.Name = "outbound_text"
)

// A total is a plan's size in one measure.
type total struct {
	sum, from, to int64
	// deepest is a level's, in percent.
	deepest float64
	known   bool
}

func totalOf(p *plan.Plan, name measure.Name) total {
	t := total{known: true}
	for _, e := range p.Effects {
		size, err := e.Size(name)
		t.known = t.known && err == nil && e.Declared != nil
		t.sum, t.deepest = t.sum+size.Amount, max(t.deepest, size.Percent)
		if size.Price != nil {
			t.from, t.to = t.from+size.Price.From, t.to+size.Price.To
		}
	}
	return t
}

func (w wording) impactOf(p *plan.Plan) impact {
	result := impact{Totals: []field{}}
	for _, name := range w.tools.Measures().All() {
		means := w.tools.Measures().Of(name)
		t, noun, unit := totalOf(p, name), capital(means.Noun), means.Unit
		if unit == measure.Money || unit == measure.Percent {
			result.Money = result.Money || t != total{known: true}
		}
		switch {
		case name == messages && t.known:
			result.Messages = &t.sum
		case name == outboundText:
			result.SendsText = t.sum > 0
		case unit == measure.Count && p.Only() != nil:
			// A single change's summary says as much.
		case t.sum > 0:
			result.Totals = append(result.Totals, field{Label: noun, Value: value{Text: unit.Show(t.sum, w.currency)}})
		case t.from+t.to > 0:
			prices := "All these prices together"
			if len(p.Effects) == 1 {
				prices = "Price"
			}
			result.Totals = append(result.Totals, field{Label: prices, Before: &value{Text: w.currency.Format(t.from)}, Value: value{Text: w.currency.Format(t.to)}})
		case t.deepest > 0:
			result.Totals = append(result.Totals, field{Label: noun, Value: value{Text: "Up to " + unit.Show(int64(math.Round(t.deepest*100)), w.currency)}})
		}
	}
	return result
}
