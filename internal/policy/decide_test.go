package policy

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

var (
	order       = Records{Before: map[string]any{"price": 40, "stock": 3}, Volatile: []string{"stock"}}
	large       = []Hold{{Kind: ByRule, Text: "large"}}
	hardLimit   = []Charge{{Measure: "refunded", Amount: 80, Max: 100}}
	hardBudget  = []Charge{{Measure: measure.OfBudget("b"), Amount: 80, Max: 100}}
	softLimit   = []Charge{{Measure: "refunded", Amount: 80, Max: 100, Limit: measure.Limit{Approvable: true}}}
	largeRefund = Claim{Holds: large, Charges: softLimit, Records: order}
)

func used(amount int64) []Tally { return []Tally{{Used: amount}} }

func approved(used int64, records Records) *Approval {
	a := NewApproval(Grounds{Holds: large, Charges: []Charge{softLimit[0].with(Tally{Used: used})}})
	a.Approved, a.RecordsHash = true, records.Hash()
	return a
}

// firstForm approvals have the lookups in place of a hash.
func firstForm(lookups string) Facts {
	a := NewApproval(Grounds{Holds: large})
	a.Approved, a.Lookups = true, []byte(lookups)
	return Facts{Approval: a}
}

func TestDecide(t *testing.T) {
	guarded := Claim{Refusal: Refusef(Guard, "no")}
	other := func(state WriteState) Facts { return Facts{Others: []Write{{State: state}}} }
	lookedUp := Claim{Holds: large, Records: Records{Lookups: map[string]any{"order": 1}}}
	sold := Records{Before: map[string]any{"price": 40, "stock": 9}, Volatile: order.Volatile}
	repriced := Records{Before: map[string]any{"price": 4, "stock": 3}, Volatile: order.Volatile}
	for name, c := range map[string]struct {
		claim Claim
		facts Facts
		want  string
	}{
		"nothing in the way":           {Claim{}, Facts{}, "run"},
		"a guard":                      {guarded, Facts{}, "refuse guard"},
		"an answer beats a guard":      {guarded, Facts{Answered: true}, "replay"},
		"a revocation beats an answer": {Claim{}, Facts{Answered: true, CallerEnded: "revoked"}, "refuse unverified_caller"},
		"a duplicate":                  {Claim{}, Facts{Duplicate: &Write{State: InDoubt}}, "refuse repeat_in_doubt"},
		"a denial":                     {Claim{}, Facts{Denial: &Denial{}}, "refuse approval_denied"},
		"a pause":                      {Claim{}, Facts{Paused: true}, "refuse paused"},

		"behind a running write": {Claim{}, other(Running), "wait"},
		"on a stale record":      {Claim{}, other(Ended), "wait"},
		"after one in doubt":     {Claim{}, other(InDoubt), "refuse busy"},

		"a limit filled exactly":      {Claim{Charges: hardLimit}, Facts{Tallies: used(20)}, "run"},
		"a limit passed by one":       {Claim{Charges: hardLimit}, Facts{Tallies: used(21)}, "refuse limit"},
		"a budget passed by one":      {Claim{Charges: hardBudget}, Facts{Tallies: used(21)}, "refuse budget"},
		"nothing from a passed limit": {Claim{Charges: []Charge{{Max: 1}}}, Facts{Tallies: used(5)}, "run"},
		"an approvable limit":         {Claim{Charges: softLimit}, Facts{Tallies: used(21)}, "hold"},
		"too many wait already":       {Claim{Holds: large}, Facts{Waiting: maxWaiting}, "refuse too_many_waiting"},

		"approved":                      {largeRefund, Facts{Tallies: used(0), Approval: approved(0, order)}, "run"},
		"still waiting":                 {Claim{Holds: large}, Facts{Approval: NewApproval(Grounds{Holds: large})}, "hold"},
		"an excess that nobody saw":     {largeRefund, Facts{Tallies: used(70), Approval: approved(0, order)}, "hold outdated"},
		"a larger excess":               {largeRefund, Facts{Tallies: used(71), Approval: approved(70, order)}, "hold outdated"},
		"a smaller excess":              {largeRefund, Facts{Tallies: used(69), Approval: approved(70, order)}, "run"},
		"another reason":                {Claim{Holds: []Hold{{Kind: ByRule, Text: "odd"}}, Records: order}, Facts{Approval: approved(0, order)}, "hold outdated"},
		"another record":                {largeRefund, Facts{Tallies: used(0), Approval: approved(0, repriced)}, "hold outdated"},
		"only a volatile field moved":   {largeRefund, Facts{Tallies: used(0), Approval: approved(0, sold)}, "run"},
		"the first form, same lookups":  {lookedUp, firstForm(`{"order":1}`), "run"},
		"the first form, other lookups": {lookedUp, firstForm(`{"order":2}`), "hold outdated"},
	} {
		d := Decide(c.claim, c.facts)
		got := string(d.Verdict)
		if d.Refusal != nil {
			got += " " + string(d.Refusal.Reason)
		}
		if d.Outdated {
			got += " outdated"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// randomCase also returns what the approval showed.
func randomCase(r *rand.Rand) (claim Claim, facts Facts, shown Grounds) {
	sometimes := func() bool { return r.IntN(8) == 0 }
	claim.Records = order
	for i := range r.IntN(3) {
		charge := Charge{Measure: measure.OfBudget(fmt.Sprint(i)), Amount: r.Int64N(6), Max: r.Int64N(12)}
		charge.Limit.Approvable = r.IntN(2) == 0
		claim.Charges = append(claim.Charges, charge)
		facts.Tallies = append(facts.Tallies, Tally{Used: r.Int64N(8)})
		charge.Used = r.Int64N(8)
		shown.Charges = append(shown.Charges, charge)
	}
	if r.IntN(2) == 0 {
		claim.Holds = large
	}
	if !sometimes() {
		shown.Holds = claim.Holds
	}
	if !sometimes() {
		facts.Approval = NewApproval(shown)
		facts.Approval.Approved, facts.Approval.RecordsHash = !sometimes(), order.Hash()
	}
	if sometimes() {
		claim.Refusal = Refusef(Guard, "no")
	}
	if sometimes() {
		facts.Denial = &Denial{}
	}
	if sometimes() {
		facts.CallerEnded = "revoked"
	}
	facts.Answered = sometimes()
	return claim, facts, shown
}

// whyNot says, without the code under test, why a claim must not run.
func whyNot(claim Claim, facts Facts, shown Grounds) string {
	if claim.Refusal != nil || facts.Denial != nil || facts.CallerEnded != "" || facts.Answered {
		return "it is barred"
	}
	if facts.Approval == nil || !facts.Approval.Approved {
		shown = Grounds{Charges: make([]Charge, len(claim.Charges))}
	}
	if len(claim.Holds) > len(shown.Holds) {
		return "nobody approved its reason"
	}
	for i, charge := range claim.Charges {
		total, seen := facts.Tallies[i].Used+charge.Amount, shown.Charges[i].Used+shown.Charges[i].Amount
		if charge.Amount > 0 && total > charge.Max && (!charge.Limit.Approvable || total > seen) {
			return "it passes a limit by more than anybody saw"
		}
	}
	return ""
}

func TestAClaimRunsExactlyWhenNothingForbidsIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	verdicts := map[Verdict]int{}
	for range 20_000 {
		claim, facts, shown := randomCase(r)
		before := fmt.Sprint(claim.Charges, claim.Holds, facts.Tallies)
		d := Decide(claim, facts)
		verdicts[d.Verdict]++
		if reason := whyNot(claim, facts, shown); (d.Verdict == Run) != (reason == "") {
			t.Fatalf("%s, although %q: %+v, %+v, %+v", d.Verdict, reason, claim, facts, facts.Approval)
		}
		if before != fmt.Sprint(claim.Charges, claim.Holds, facts.Tallies) || !reflect.DeepEqual(d, Decide(claim, facts)) {
			t.Fatalf("the decision is not pure: %+v, %+v", claim, facts)
		}
	}
	for _, verdict := range []Verdict{Run, Held, Refuse, Replay} {
		if verdicts[verdict] < 500 {
			t.Errorf("only %d cases end in %s", verdicts[verdict], verdict)
		}
	}
}
