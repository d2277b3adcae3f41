package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type shownMonth struct {
	// Series has the changes first, and then each kind of money that was moved.
	Series []series     `json:"series"`
	Holds  []limitHolds `json:"holds"`
	UpTo   int64        `json:"up_to"`
}

// A series is one measure by day and by agent. Its agents are in order of size.
type series struct {
	ID     string      `json:"id"`
	Label  string      `json:"label"`
	Total  quantity    `json:"total"`
	Agents []agentsSum `json:"agents"`
	Days   []daysSum   `json:"days"`
}

type quantity struct {
	Amount int64  `json:"amount"`
	Text   string `json:"text"`
}

type agentsSum struct {
	Who actor `json:"who"`
	quantity
}

type daysSum struct {
	From time.Time `json:"from"`
	quantity
	Parts []daysPart `json:"parts"`
}

// A daysPart names its agent by the place in the series' list.
type daysPart struct {
	Agent int `json:"agent"`
	quantity
}

// limitHolds count the calls that one limit held, by what became of them.
type limitHolds struct {
	Profile string                `json:"profile,omitempty"`
	Limit   string                `json:"limit"`
	Held    int                   `json:"held"`
	Answers map[admin.Verdict]int `json:"answers"`
}

func (c *Console) month(w http.ResponseWriter, r *http.Request, _ auth.Caller, words wording) error {
	days, measures := spans("30d", time.Now().In(words.zone())), words.tools.Measures()
	var ofMoney []string
	for _, name := range measures.All() {
		if measures.Of(name).Unit == measure.Money {
			ofMoney = append(ofMoney, string(name))
		}
	}
	month, err := c.Admin.Month(r.Context(), days, ofMoney)
	if err != nil {
		return err
	}
	sums := map[measure.Name][]admin.DaySum{}
	for _, sum := range month.Sums {
		sums[sum.Measure] = append(sums[sum.Measure], sum)
	}
	shown := shownMonth{Holds: holdsByLimit(month.Holds), UpTo: month.UpTo}
	shown.Series = []series{words.series("made", measure.Meaning{Noun: "changes", Unit: measure.Count}, days, sums[""])}
	for _, name := range measures.All() {
		if sums[name] != nil {
			shown.Series = append(shown.Series, words.series(string(name), measures.Of(name), days, sums[name]))
		}
	}
	return httpjson.Data(w, shown)
}

func (w wording) series(id string, means measure.Meaning, days []time.Time, sums []admin.DaySum) series {
	show := func(amount int64) quantity { return quantity{amount, means.Unit.Show(amount, w.currency)} }
	byCaller, total := map[string]int64{}, int64(0)
	for _, sum := range sums {
		byCaller[sum.Caller] += sum.Amount
		total += sum.Amount
	}
	callers := slices.SortedFunc(maps.Keys(byCaller), func(a, b string) int { return cmp.Or(cmp.Compare(byCaller[b], byCaller[a]), cmp.Compare(a, b)) })
	s := series{ID: id, Label: capital(means.Noun), Total: show(total), Agents: []agentsSum{}}
	for _, from := range days {
		s.Days = append(s.Days, daysSum{from, show(0), []daysPart{}})
	}
	for place, caller := range callers {
		s.Agents = append(s.Agents, agentsSum{w.actor(caller), show(byCaller[caller])})
		for _, sum := range sums {
			if day := &s.Days[sum.Day]; sum.Caller == caller {
				day.quantity, day.Parts = show(day.Amount+sum.Amount), append(day.Parts, daysPart{place, show(sum.Amount)})
			}
		}
	}
	return s
}

// holdsByLimit puts first the limits that held the most.
func holdsByLimit(counts []admin.HoldCount) []limitHolds {
	holds := []limitHolds{}
	for _, count := range counts {
		profile, limit := count.Profile, cmp.Or(capital(count.Limit), "A rule, and not a limit")
		if budget := count.Measure.Budget(); budget != "" {
			profile, limit = "", label(budget)
		}
		at := slices.IndexFunc(holds, func(h limitHolds) bool { return h.Profile == profile && h.Limit == limit })
		if at < 0 {
			at, holds = len(holds), append(holds, limitHolds{Profile: profile, Limit: limit, Answers: map[admin.Verdict]int{}})
		}
		holds[at].Held += count.Calls
		holds[at].Answers[count.Verdict] += count.Calls
	}
	slices.SortStableFunc(holds, func(a, b limitHolds) int { return b.Held - a.Held })
	return holds
}
