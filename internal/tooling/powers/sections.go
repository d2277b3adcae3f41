package powers

import (
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A Section is one part of an explanation, in the words that explain, the consent page and the console share.
type Section struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	// Names says that the lines are single words, which can stand side by side.
	Names bool `json:"names,omitempty"`
}

// Sections leaves out those with nothing to say.
func (e Explanation) Sections() []Section {
	var writes, services, unbounded, noMask []string
	for _, w := range e.Writes {
		if e.forMerchant {
			writes = append(writes, e.title(w.Tool))
		} else {
			writes = append(writes, w.Tool+" ("+w.Service+"): "+w.Does)
		}
	}
	for _, s := range e.Services {
		services = append(services, s.Text)
	}
	for _, gap := range e.Unbounded {
		unbounded = append(unbounded, gap.Text)
	}
	if len(e.Masked)+len(e.Hidden) == 0 {
		noMask = []string{"none: it sees all that its tools return, customers' details and costs included"}
	}
	return slices.DeleteFunc([]Section{
		{"Reads", e.titles(e.Reads), true},
		{"Tables", e.Tables, true},
		{"Changes", orNothing(writes), e.forMerchant && writes != nil},
		{"Services of your own", services, false},
		{"Prompts", e.Prompts, true},
		{"Resources", e.Resources, true},
		{"Sees masked", oneList(e.Masked), false},
		{"Never sees", oneList(e.Hidden), false},
		{"No mask covers", e.NotMasked, false},
		{"Masks", noMask, false},
		{"Limits", e.Limits, false},
		{"Rules", e.Rules, false},
		{"Worst day, for all its agents together and without a person", e.WorstLines(), false},
		{"Unbounded", orNothing(unbounded), false},
	}, func(s Section) bool { return len(s.Lines) == 0 })
}

func orNothing(lines []string) []string {
	if lines == nil {
		return []string{"nothing"}
	}
	return lines
}

func oneList(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	return []string{strings.Join(words, ", ")}
}

const moreWithEachCaller = ", and more with each further agent"

// WorstLines says the most that the profile's agents can do in a day.
func (e Explanation) WorstLines() (lines []string) {
	for _, bound := range e.WorstDay {
		lines = append(lines, bound.Text)
	}
	if e.DeepestCut > 0 {
		lines = append(lines, "one discount on top of another, or of a price cut: "+measure.Percent.Show(e.DeepestCut, "")+" off")
	}
	if e.SentElsewhere > 0 {
		line := "goods that can go to another address, with those that it adds afterwards: " + measure.Money.Show(e.SentElsewhere, e.Currency)
		if bounds := e.boundsByMeasure(); bounds["redirected"].ForEachCaller || bounds["ordered"].ForEachCaller {
			line += moreWithEachCaller
		}
		lines = append(lines, line)
	}
	if e.LeavesUnpaid > 0 {
		line := "goods that can leave unpaid, with orders that it marks paid or adds to: " + measure.Money.Show(e.LeavesUnpaid, e.Currency)
		line += ", at the prices on those orders"
		if e.LeavesUnpaidForEachCaller {
			line += moreWithEachCaller
		}
		lines = append(lines, line)
	}
	return lines
}
