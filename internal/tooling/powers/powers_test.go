package powers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func powersOf(t *testing.T, fields string) powers.Powers {
	t.Helper()
	return powers.Of(profileWith(t, moneyTools, fields))
}

const moneyTools = "refund_order, set_variant_price"

func explain(t *testing.T, tools, fields string) powers.Explanation {
	t.Helper()
	set, p := profileWith(t, tools, fields)
	return powers.Explain(set, p, "USD")
}

func profileWith(t *testing.T, tools, fields string, ownTools ...string) (*registry.Set, *registry.Profile) {
	t.Helper()
	files := fstest.MapFS{
		"include.yaml": {Data: []byte("{kind: include, from: builtin}")},
		"p.yaml":       {Data: []byte("{kind: profile, name: p, tools: [" + tools + "], " + fields + "}")},
	}
	for i, text := range ownTools {
		files[fmt.Sprintf("own%d.yaml", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	set, findings := registry.Options{Files: files}.Load(nil)
	testkit.Check(t, findings.Err())
	p, err := set.Profile("p")
	testkit.Check(t, err)
	return set, p
}

func TestTheWordsOfADiff(t *testing.T) {
	const day = "limits: [{measure: refunded, max: 500.00 USD, per: 24h}]"
	for _, c := range [][3]string{
		{day, strings.Replace(day, "500", "5000", 1), "+refunds a day 500.00 → 5,000.00 USD"},
		{day, strings.Replace(day, "500", "50", 1), "-refunds a day 500.00 → 50.00 USD"},
		{day, strings.Replace(day, "24h", "1d", 1), ""},
		{day, strings.Replace(day, "24h", "24h, over: approve", 1), "+refunds a day still 500.00 USD; past that, refused → held for approval"},
		{"limits: [{measure: changes, max: 20, per: 1h}]", "limits: [{measure: changes, max: 20, per: 1h, over: approve}]", "+changes an hour still 20; past that, refused → held for approval"},
		{day, strings.Replace(day, "24h", "7d", 1), "-refunds a day 500.00 USD → refunds a week 500.00 USD"},
		{day, strings.Replace(day, "24h", "12h", 1), "+refunds a day 500.00 USD → refunds in 12 hours 500.00 USD"},
		{day, strings.Replace(day, "24h", "24h, by: caller", 1), "+refunds a day 500.00 USD → refunds a day for each agent 500.00 USD"},
		{day, strings.Replace(day, "}]", "}, {measure: refunded, max: 5 USD, by: record}]", 1), "-refunds for each order no limit → 5.00 USD"},
		{day, "limits: []", "+refunds a day 500.00 USD → no limit"},
		{"hide: [email], mask: [phone]", "mask: [email], hide: [phone]", "+email hidden → masked|-phone masked → hidden"},
		{"rules: [{measure: refunded, then: refuse}]", "rules: [{measure: refunded, then: approve}]", "+no longer refuses refunds"},
	} {
		var lines []string
		for _, change := range powers.Diff(powersOf(t, c[0]), powersOf(t, c[1])) {
			lines = append(lines, map[bool]string{true: "+", false: "-"}[change.Wider]+change.Message)
		}
		testkit.Equal(t, c[1], strings.Join(lines, "|"), c[2])
	}
}

func TestBatchAddsNoPower(t *testing.T) {
	const limits = "limits: [{measure: refunded, max: 10 USD, by: record}, {measure: changes, max: 3}]"
	without, with := powersOf(t, limits), powers.Of(profileWith(t, moneyTools+", batch", limits))
	changes := slices.Concat(powers.Diff(without, with), powers.Diff(with, without))
	testkit.Equal(t, "changes", len(changes), 2)
	testkit.Contains(t, changes[0].Message, "gains batch, which adds no power")
	for _, change := range changes {
		testkit.Equal(t, change.Message+" is neutral", change.Neutral && !change.Wider, true)
	}

	before, after := explain(t, moneyTools, limits), explain(t, moneyTools+", batch", limits)
	at := slices.IndexFunc(after.Writes, func(w powers.Writer) bool { return w.Tool == "batch" })
	testkit.Contains(t, after.Writes[at].Does, "adds no power")
	after.Writes = slices.Delete(after.Writes, at, at+1)
	testkit.Equal(t, "the rest of the explanation", testkit.Encode(t, after), testkit.Encode(t, before))
}

func TestTheWorstDay(t *testing.T) {
	for limits, want := range map[string]string{
		"{measure: refunded, max: 10 USD, per: 5h}":                                   "refunds: $50.00",
		"{measure: refunded, max: 10 USD, per: 7d}, {measure: refunded, max: 20 USD}": "refunds: $10.00",
		"{measure: refunded, max: 10 USD, per: 24h, by: caller}":                      "refunds: $10.00 for each agent",
		"{measure: refunded, max: 10 USD, by: record}":                                "",
		"{measure: refunded, max: 10 USD, by: record}, {measure: changes, max: 3}":    "refunds: $30.00, since only the number of changes bounds how many records",
		"{measure: refunded, max: 10 EUR, per: 24h}":                                  "refunds: $0.00",
		"{measure: price_change, max: 10, per: 12h}":                                  "price moves: 21 % for each variant, since the limit renews within a day",
	} {
		e, got := explain(t, moneyTools, "limits: ["+limits+"]"), ""
		if len(e.WorstDay) > 0 {
			got = e.WorstDay[0].Text
		}
		testkit.Equal(t, limits, got, want)
		unbounded := slices.ContainsFunc(e.Unbounded, func(g powers.Gap) bool { return g.Measure == "refunded" })
		testkit.Equal(t, limits+" leaves refunds unbounded", unbounded, !strings.HasPrefix(want, "refunds"))
	}
}

func TestACodeStacksOnACutOrASale(t *testing.T) {
	const (
		discount = "{measure: discount, max: 30}"
		weekly   = discount + ", {measure: price_change, max: 5, per: 7d}"
		renewing = discount + ", {measure: price_change, max: 10, per: 12h}"
	)
	for _, c := range []struct {
		tools, limits string
		want          int64
	}{
		{"create_discount, curate_collection", discount, 0},
		{"schedule_sale", discount, 0},
		{"schedule_sale, create_discount", discount, 5100},
		// A limit that remembers prices measures a code together with the cut under it.
		{"reprice, create_discount", weekly, 0},
		{"reprice, schedule_sale", weekly, 0},
		{"reprice, schedule_sale, create_discount", weekly, 0},
		{"reprice, create_discount", renewing, 4470},
		{"reprice, schedule_sale", renewing, 4470},
		// The price itself has no bound.
		{"reprice, schedule_sale, create_discount", discount, 0},
	} {
		testkit.Equal(t, c.tools+" with "+c.limits, explain(t, c.tools, "limits: ["+c.limits+"]").DeepestCut, c.want)
	}
}

func TestGoodsThatCanLeaveUnpaid(t *testing.T) {
	const (
		both    = "mark_order_paid, create_fulfillment"
		marked  = "{measure: marked_paid, max: 50 USD, per: 24h}"
		shipped = "{measure: shipped_unpaid, max: 20 USD, per: 24h}"
		ordered = ", {measure: ordered, max: 10 USD, per: 24h}"
		limits  = marked + ", " + shipped
	)
	for _, c := range []struct {
		tools, limits string
		want          int64
		forEachCaller bool
	}{
		{both, limits, 7000, false},
		{both, strings.Replace(limits, "24h", "12h, by: caller", 1), 12000, true},
		{both, strings.Replace(limits, "20 USD", "0 USD", 1), 5000, false},
		{both, strings.Replace(limits, "50 USD", "0 USD", 1), 0, false},
		{both + ", edit_order_lines", limits + ordered, 8000, false},
		{"create_fulfillment, edit_order_lines", shipped + ordered, 3000, false},
		{both + ", edit_order_lines", limits, 0, false},
		{both + ", edit_order_lines", shipped + ordered, 0, false},
		{both, marked, 0, false},
		{both, shipped, 0, false},
		{"mark_order_paid", limits, 0, false},
		{"create_fulfillment", limits, 0, false},
	} {
		e := explain(t, c.tools, "limits: ["+c.limits+"]")
		testkit.Equal(t, c.tools+" under "+c.limits, e.LeavesUnpaid, c.want)
		testkit.Equal(t, c.limits+" is for each agent", e.LeavesUnpaidForEachCaller, c.forEachCaller)
	}
}

func TestGoodsAddedToARedirectedOrderGoElsewhereToo(t *testing.T) {
	const limits = "limits: [{measure: redirected, max: 10 USD, per: 24h}, {measure: ordered, max: 20 USD, per: 24h}]"
	for tools, want := range map[string]int64{"update_order, edit_order_lines": 3000, "update_order": 0, "edit_order_lines": 0} {
		testkit.Equal(t, tools, explain(t, tools, limits).SentElsewhere, want)
	}
}

const ownTool = `{name: own, description: d, service: orders.update, rights: [orders.read, orders.write], mutating: true, result: data.id,
  arguments: {type: object, required: [name], properties: {name: {type: string}}}, input: {id: 3, name: args.name},
  lookups: {order: {service: orders.get, input: {id: 3}}}, `

func withOwnTool(t *testing.T, toolFields, profileFields string) (*registry.Set, *registry.Profile) {
	t.Helper()
	return profileWith(t, "own, find_order", profileFields, ownTool+toolFields+"}")
}

func TestExplainNamesOwnToolsThatSeePastAMask(t *testing.T) {
	set, p := withOwnTool(t, "", "mask: [email]")
	gaps := strings.Join(powers.Explain(set, p, "USD").NotMasked, "\n")
	testkit.Contains(t, gaps, "the conditions and input of own give away")
	testkit.Equal(t, "a built-in tool is named", strings.Contains(gaps, "find_order"), false)
}

func TestADiffSeesWhatAToolMayNowDisclose(t *testing.T) {
	const guard = `guards: [{require: 'hasPrefix(order.email, args.name)', message: Refused.}]`
	for _, c := range []struct {
		before, after, profile string
		wider                  bool
	}{
		{"", guard, "mask: [email]", true},
		{"", guard, "", false},
		{"", guard, "hide: [Discount.code]", false},
		{guard, guard, "mask: [email]", false},
		{"sensitive: [name]", "", "", true},
		{"", "sensitive: [name]", "", false},
	} {
		changes := powers.Diff(powers.Of(withOwnTool(t, c.before, c.profile)), powers.Of(withOwnTool(t, c.after, c.profile)))
		wider := slices.ContainsFunc(changes, func(change powers.Change) bool { return change.Wider })
		testkit.Equal(t, c.before+" → "+c.after+" under "+c.profile, wider, c.wider)
	}
}

func TestEveryMeasureOfABuiltInProfileHasALimit(t *testing.T) {
	set, findings := registry.Options{}.Load(nil)
	testkit.Check(t, findings.Err())
	testkit.Equal(t, "profiles", len(set.Profiles()), 6)
	for _, p := range set.Profiles() {
		testkit.Equal(t, p.Name, powers.Warning(p) != "", p.Name == registry.Unrestricted)
	}
}
