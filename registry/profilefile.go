package registry

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// loadProfile reads what needs no other file. resolveProfiles does the rest.
func (l *loader) loadProfile() {
	var needed []string
	if l.root.Get("extends") == nil {
		needed = []string{"tools"}
	}
	profileForm.Check(l.root, "a profile", needed...)
	l.profile = &Profile{Name: l.name(), Description: l.root.Get("description").Text("description"), File: l.file.Name, Builtin: l.from.builtin}
	l.profile.Measures = l.cat.measures
	if m := (mask.Mask{Masked: l.concealed("mask"), Hidden: l.concealed("hide")}); len(m.Masked)+len(m.Hidden) > 0 {
		l.profile.Mask = &m
	}
	for _, node := range l.root.Get("limits").Items("limits") {
		l.limit(node)
	}
	for _, node := range l.root.Get("rules").Items("rules") {
		l.rule(node)
	}
}

func (l *loader) concealed(key string) (names []string) {
	for _, item := range l.root.Get(key).Items(key) {
		name := item.Text("a class of data")
		record, field, isField := strings.Cut(name, ".")
		switch {
		case name == "":
		case isField:
			l.checkRecordField(item, record, field)
		case !slices.Contains(mask.Classes, name):
			item.Errorf("%q is not a class of data%s; one field is written as Order.email", name, suggest.Hint(name, mask.Classes))
		}
		names = append(names, name)
	}
	return sortedSet(names)
}

func (l *loader) checkRecordField(item *toolfile.Node, record, field string) {
	records := map[string]*schema.Type{}
	for _, c := range l.cat.all() {
		collectRecords(c.DataType, records)
	}
	switch known := records[record]; {
	case known == nil:
		item.Errorf("there is no record %q%s", record, suggest.HintKey(record, records))
	case known.Fields[field] == nil:
		item.Errorf("%s has no field %q%s", record, field, suggest.HintKey(field, known.Fields))
	}
}

func collectRecords(t *schema.Type, records map[string]*schema.Type) {
	if t == nil {
		return
	}
	if t.Name != "" && t.Kinds&schema.Object != 0 {
		records[t.Name] = t
	}
	collectRecords(t.Elem, records)
	for _, field := range t.Fields {
		collectRecords(field, records)
	}
}

func (l *loader) measure(node *toolfile.Node) measure.Name {
	return measure.Name(choice(node, "measure", l.cat.measures.Names()...))
}

func (l *loader) limit(node *toolfile.Node) {
	if key := splitNumber(node); key != nil {
		key.Errorf("YAML splits an amount at its comma inside { } or [ ]; quote it, or leave the comma out")
		return
	}
	if !limitForm.Check(node, "a limit") {
		return
	}
	limit := measure.Limit{
		Measure:    l.measure(node.Get("measure")),
		Per:        duration(node.Get("per"), "per"),
		By:         measure.Split(choice(node.Get("by"), "by", string(measure.ByCaller), string(measure.ByRecord))),
		Approvable: approves(node, "over"),
	}
	limit.Locked, _ = node.Get("locked").Bool("locked")
	most := node.Get("max")
	if limit.Measure == "" || most == nil {
		return
	}
	limit.Meaning = l.cat.measures[limit.Measure]
	switch limit.Means().Unit {
	case measure.Money:
		limit.Amounts = readAmounts(most)
	case measure.Percent:
		limit.Max = readPercent(most)
		checkLevel(limit, node)
		limit.By = measure.Shared
	default:
		n, whole := most.Value().(int)
		if !whole || n < 0 || n > MaxAmount {
			most.Errorf("max must be a whole number of %s, from 0 to 10^15", limit.Means().Noun)
		}
		limit.Max = int64(n)
	}
	l.profile.Limits = append(l.profile.Limits, limit)
	l.marks[fmt.Sprint("limit ", len(l.profile.Limits)-1)] = node.Get("measure").Span()
}

// splitNumber returns the second half of a number such as 1,000.00, which became a key.
func splitNumber(limit *toolfile.Node) *toolfile.Node {
	if limit.IsMapping() {
		for _, e := range limit.Entries("a limit") {
			if strings.IndexAny(e.Name, "0123456789") == 0 {
				return e.Key
			}
		}
	}
	return nil
}

func readAmounts(node *toolfile.Node) (amounts []money.Amount) {
	items := []*toolfile.Node{node}
	if node.IsList() {
		items = node.Items("max")
	}
	if len(items) == 0 {
		node.Errorf("max needs at least one amount, as in [100.00 USD]")
	}
	for _, item := range items {
		text, about := strings.CutPrefix(item.Text("an amount"), "about ")
		switch amount, err := money.Parse(text); {
		case text == "":
		case err != nil && node.IsList() && strings.Trim(text, "0123456789") == "":
			item.Errorf("%v; if YAML has split an amount at its comma, quote it", err)
		case err != nil:
			item.Errorf("%v", err)
		case slices.ContainsFunc(amounts, func(a money.Amount) bool { return a.Currency == amount.Currency }):
			item.Errorf("%s is given twice; remove one", amount.Currency)
		default:
			amount.About = about
			amounts = append(amounts, amount)
		}
	}
	return amounts
}

var percentage = regexp.MustCompile(`^(\d{1,6}(?:\.\d{1,2})?)\pZ*(%?)$`)

// readPercent returns hundredths.
func readPercent(node *toolfile.Node) int64 {
	text := node.Text("max")
	parts := percentage.FindStringSubmatch(text)
	if parts == nil {
		if text != "" {
			node.Errorf("max must be a percentage with at most two decimals, such as 20 or 12.5")
		}
		return 0
	}
	percent, _ := strconv.ParseFloat(parts[1], 64)
	if percent > 0 && percent < 1 && parts[2] == "" {
		node.Warnf("this is %s %%, not %.0f %%; add a %% sign if you mean that", parts[1], percent*100)
	}
	return int64(math.Round(percent * 100))
}

func checkLevel(limit measure.Limit, node *toolfile.Node) {
	if limit.By == measure.ByCaller {
		node.Get("by").Errorf("%s is judged for each record, whoever changed it; remove by", limit.Measure)
	}
	if limit.Per != 0 && limit.Measure != measure.PriceChange {
		node.Get("per").Errorf("%s is judged for each offer alone; remove per, and limit the measure offers to cap how many", limit.Measure)
	}
}

func (l *loader) rule(node *toolfile.Node) {
	if !ruleForm.Check(node, "a rule") {
		return
	}
	rule := Rule{Measure: l.measure(node.Get("measure")), Approvable: approves(node, "then")}
	rule.noun = l.cat.measures.Of(rule.Measure).Noun
	types := expression.Types{"request": schema.Unknown(), "before": schema.Unknown(), "caller": callerType}
	switch name := node.Get("service"); {
	case (name == nil) == (node.Get("measure") == nil):
		node.Errorf("a rule names either a service or a measure")
	case name.IsMapping():
		name.Errorf("a rule names a service; a route outside the catalogue is held unless unmeasured lists its tool")
	case name != nil:
		rule.Service = l.ruleService(name, types)
	}
	when := node.Get("when")
	if l.from.builtin && types["before"] == nil {
		// A program's own services have left no record to test, so the rule always applies.
		when = nil
	}
	if rule.When = l.compile(when, "when", types, nil); rule.When != nil {
		isCondition(when, "when", rule.When)
	}
	rule.Message = cmp.Or(node.Get("message").Text("message"), fmt.Sprintf("the profile %s has a rule on %s", l.profile.Name, rule.Subject()))
	l.profile.Rules = append(l.profile.Rules, rule)
	l.marks[fmt.Sprint("rule ", len(l.profile.Rules)-1)] = cmp.Or(node.Get("service"), node.Get("measure"), node).Span()
}

// ruleService returns the service's name, and narrows types to its request and record.
func (l *loader) ruleService(node *toolfile.Node, types expression.Types) string {
	// A tool written in Go is a service of its own.
	for _, tool := range l.opts.GoTools {
		if tool.Mutating && tool.Name == node.Text("service") {
			delete(types, "before")
			return tool.Name
		}
	}
	contract := l.contract(node, true)
	if contract == nil {
		return ""
	}
	if !contract.Mutating {
		node.Errorf("%s changes nothing, and rules are about changes; leave its tools out, or hide fields", contract.Name)
		return ""
	}
	types["request"] = contract.InputType
	delete(types, "before")
	// A broken effect is reported for its service.
	if effect, _ := contract.CompiledEffect(); effect != nil && effect.Before != nil {
		types["before"] = effect.BeforeType
	}
	return contract.Name
}
