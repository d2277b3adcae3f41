package powers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// An Explanation is a profile in words and figures.
type Explanation struct {
	Profile     string         `json:"profile"`
	Description string         `json:"description,omitempty"`
	Currency    money.Currency `json:"currency,omitempty"`
	Rights      []string       `json:"rights"`
	Reads       []string       `json:"reads"`
	Writes      []Writer       `json:"writes"`
	// Tables are those that its own SQL can read.
	Tables []string `json:"tables"`
	// Services are the operator's own that the tools reach.
	Services  []OwnService `json:"services,omitempty"`
	Prompts   []string     `json:"prompts"`
	Resources []string     `json:"resources"`
	Masked    []string     `json:"masked"`
	Hidden    []string     `json:"hidden"`
	// NotMasked says where concealed data can still get through.
	NotMasked []string `json:"not_masked"`
	Limits    []string `json:"limits"`
	Rules     []string `json:"rules"`
	WorstDay  []Bound  `json:"worst_day"`
	// DeepestCut is what price cuts, sales and codes take off together, in hundredths of a percent.
	DeepestCut int64 `json:"deepest_cut,omitempty"`
	// SentElsewhere is the orders redirected, and the goods added to them afterwards, in minor units.
	SentElsewhere int64 `json:"sent_elsewhere,omitempty"`
	// LeavesUnpaid is the goods shipped unpaid, and those marked paid or added to a paid order, in minor units.
	LeavesUnpaid int64 `json:"leaves_unpaid,omitempty"`
	// LeavesUnpaidForEachCaller says that every further key adds to it.
	LeavesUnpaidForEachCaller bool  `json:"leaves_unpaid_for_each_caller,omitempty"`
	Unbounded                 []Gap `json:"unbounded"`

	// title says what a tool is called. forMerchant leaves out services and conditions.
	title       func(tool string) string
	forMerchant bool
}

// A Writer is a tool that changes something, and the service that it does so through.
type Writer struct {
	Tool    string `json:"tool"`
	Service string `json:"service"`
	Does    string `json:"does"`
}

// An OwnService is one that the operator's files declare or change.
type OwnService struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Text string `json:"text"`
}

// A Gap is harm that no limit bounds. Measure is empty where no measure sees it.
type Gap struct {
	Measure measure.Name `json:"measure,omitempty"`
	Tools   []string     `json:"tools"`
	Text    string       `json:"text"`
}

// Explain takes the profile's first currency if none is given.
func Explain(set *registry.Set, p *registry.Profile, currency money.Currency) Explanation {
	return explain(set, p, currency, func(tool string) string { return tool })
}

// ExplainByTitles is Explain for a merchant, who knows tools by their titles.
func ExplainByTitles(set *registry.Set, p *registry.Profile, currency money.Currency, title func(tool string) string) Explanation {
	e := explain(set, p, currency, title)
	e.forMerchant, e.Tables, e.Prompts, e.Resources, e.Rules, e.Services = true, nil, nil, nil, nil, nil
	for i, limit := range p.Limits {
		if e.Limits[i] = limit.Describe(e.Currency); limit.Overlay != nil {
			e.Limits[i] += " (normally " + limit.Show(limit.Overlay.InFile, e.Currency) + ")"
		}
	}
	for _, rule := range p.Rules {
		e.Rules = append(e.Rules, rule.Describe())
	}
	if holds := p.Holds(); holds != nil {
		e.Rules = append(e.Rules, "Needs approval in these cases: "+strings.ReplaceAll(sentence.List(holds), "_", " ")+".")
	}
	return e
}

func (e *Explanation) titles(tools []string) (titles []string) {
	for _, tool := range tools {
		titles = append(titles, e.title(tool))
	}
	return titles
}

func explain(set *registry.Set, p *registry.Profile, currency money.Currency, title func(string) string) Explanation {
	e := Explanation{
		title:   title,
		Profile: p.Name, Description: p.Description, Currency: cmp.Or(currency, p.FirstCurrency()), Rights: p.Rights,
		Reads: []string{}, Writes: []Writer{}, Masked: []string{}, Hidden: []string{}, NotMasked: []string{},
		Limits: []string{}, Rules: []string{}, WorstDay: []Bound{}, Unbounded: []Gap{},
	}
	for _, t := range p.Tools {
		if t.Mutating {
			e.Writes = append(e.Writes, writerOf(p, t))
		} else {
			e.Reads = append(e.Reads, t.Name)
		}
	}
	for _, c := range reachedBy(p.Tools) {
		if c.Changed != "" {
			e.Services = append(e.Services, OwnService{c.Name, c.File, serviceOf(p, c).String()})
		}
	}
	e.Tables, e.Prompts, e.Resources = []string{}, []string{}, []string{}
	if slices.ContainsFunc(p.Tools, (*registry.Tool).Queries) {
		e.Tables = append(e.Tables, set.TablesOf(p).Names()...)
	}
	for _, prompt := range set.For(p).Prompts() {
		e.Prompts = append(e.Prompts, prompt.Name)
	}
	for _, resource := range set.For(p).Resources() {
		e.Resources = append(e.Resources, resource.URI)
	}
	if p.Mask != nil {
		e.Masked, e.Hidden, e.NotMasked = append(e.Masked, p.Mask.Masked...), append(e.Hidden, p.Mask.Hidden...), e.notMasked(p)
	}
	for _, limit := range p.Limits {
		e.Limits = append(e.Limits, limit.DescribeBoth(e.Currency))
	}
	for _, budget := range registry.Budgets(p.Tools) {
		e.Limits = append(e.Limits, budget.Describe(e.Currency))
	}
	for _, rule := range p.Rules {
		e.Rules = append(e.Rules, ruleOf(rule.Subject(), rule).String())
	}
	for _, t := range p.Tools {
		for _, rule := range t.Rules {
			e.Rules = append(e.Rules, ruleOf(t.Name, rule).String())
		}
	}
	for _, name := range p.Holds() {
		e.Rules = append(e.Rules, "holds "+name+", as its service asks")
	}
	e.addWorstDay(p)
	return e
}

func writerOf(p *registry.Profile, t *registry.Tool) Writer {
	first, _, _ := strings.Cut(oneLine(t.Description), ". ")
	w := Writer{Tool: t.Name, Service: t.Request.Service.Name, Does: strings.TrimSuffix(first, ".") + "."}
	switch {
	case onlyBatches(t):
		w.Does = "It " + addsNoPower + "."
	case p.HoldsUnknown(t):
		w.Does = "Its effect is not known, so every call needs approval."
	case t.Guarded():
		w.Does += " Its own rules may stop some calls."
	}
	return w
}

func (e *Explanation) notMasked(p *registry.Profile) []string {
	gaps := []string{"what somebody has typed into free text, such as a note or a refund's reason"}
	var seeing []string
	for _, t := range p.Tools {
		if slices.ContainsFunc(t.Requests(), func(r *registry.Request) bool { return r.Service.Embedded }) {
			gaps = append(gaps, fmt.Sprintf("what %s finds by searching, or returns in fields that are neither tagged nor named for a class: its service is written in Go", e.title(t.Name)))
		}
		if !t.Builtin && looksUpConcealed(p, t) {
			seeing = append(seeing, t.Name)
		}
	}
	if seeing != nil {
		gaps = append(gaps, "what the conditions and input of "+sentence.List(e.titles(seeing))+" give away, since they see the true values of lookups")
	}
	return gaps
}

func (e *Explanation) addWorstDay(p *registry.Profile) {
	for _, name := range p.Measures.All() {
		tools, bound := movers(p, name), worstDay(p, name, e.Currency)
		switch {
		case tools == nil:
		case bound == nil:
			e.Unbounded = append(e.Unbounded, Gap{name, tools, p.Measures.Of(name).Noun + ", through " + sentence.List(e.titles(tools))})
		default:
			e.WorstDay = append(e.WorstDay, *bound)
		}
	}
	e.DeepestCut = deepestCut(p, e.Currency)
	e.addSentElsewhere()
	e.addLeavesUnpaid()
	position := func(b Bound) int {
		return slices.IndexFunc(p.Limits, func(l measure.Limit) bool { return l.Measure == b.Measure })
	}
	slices.SortFunc(e.WorstDay, func(a, b Bound) int { return position(a) - position(b) })
	for _, t := range p.Tools {
		if slices.Contains(p.Unmeasured, t.Name) {
			e.Unbounded = append(e.Unbounded, Gap{Tools: []string{t.Name}, Text: "what " + e.title(t.Name) + " does, which no measure sees"})
		}
		for _, w := range t.Writes() {
			if effect := w.Service.Effect; effect != nil && effect.Unmeasured != "" {
				e.Unbounded = append(e.Unbounded, Gap{Tools: []string{t.Name}, Text: effect.Unmeasured + ", through " + e.title(t.Name)})
			}
		}
	}
	// A tool may have several steps on one service.
	e.Unbounded = slices.CompactFunc(e.Unbounded, func(a, b Gap) bool { return a.Text == b.Text })
}

func (e *Explanation) boundsByMeasure() map[measure.Name]Bound {
	bounds := map[measure.Name]Bound{}
	for _, b := range e.WorstDay {
		bounds[b.Measure] = b
	}
	return bounds
}

// An order can be made small, given another address, and made large again.
func (e *Explanation) addSentElsewhere() {
	bounds := e.boundsByMeasure()
	if redirected, ordered := bounds["redirected"].Max, bounds["ordered"].Max; redirected > 0 && ordered > 0 {
		e.SentElsewhere = plus(redirected, ordered)
	}
}

// An order that the agent has marked paid ships outside the limit on unpaid goods.
// So do goods that it adds to a paid order, or takes back to ship again.
func (e *Explanation) addLeavesUnpaid() {
	bounds := e.boundsByMeasure()
	marked, ordered := bounds["marked_paid"], bounds["ordered"]
	shipped, ships := bounds["shipped_unpaid"]
	open := slices.ContainsFunc(e.Unbounded, func(g Gap) bool { return g.Measure == "marked_paid" || g.Measure == "ordered" })
	if !ships || open || (marked.Max == 0 && ordered.Max == 0) {
		return
	}
	for _, b := range []Bound{shipped, marked, ordered} {
		e.LeavesUnpaid = plus(e.LeavesUnpaid, b.Max)
		e.LeavesUnpaidForEachCaller = e.LeavesUnpaidForEachCaller || b.ForEachCaller
	}
}
