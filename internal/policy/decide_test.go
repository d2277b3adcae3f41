package policy

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

var (
	order       = Records{Before: map[string]any{"price": 40, "stock": 3}, Volatile: []string{"stock"}}
	exclusive   = plan.Locks{Keys: []string{"order"}, Exclusive: true}
	shared      = plan.Locks{Keys: []string{"order"}}
	hardBudget  = []Spend{{Budget: "b", Amount: 80, Max: 100}}
	softBudget  = []Spend{{Budget: "b", Amount: 80, Max: 100, Approvable: true}}
	largeRefund = Claim{Reasons: []string{"large"}, Spends: softBudget, Records: order}
)

func approved(used int64, records Records) *Approval {
	return &Approval{Approved: true, Reasons: []string{"large"}, Spends: []Spend{{Budget: "b", Amount: 80, Max: 100, Used: used}}, RecordsHash: records.Hash()}
}

func TestDecide(t *testing.T) {
	guarded := Claim{Refusal: Refusef(Guard, "no")}
	other := func(state WriteState, locks plan.Locks) Facts {
		return Facts{Others: []Write{{State: state, Locks: locks}}}
	}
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
		"a twin":                       {Claim{}, Facts{Twin: &Write{State: InDoubt}}, "refuse repeat_in_doubt"},
		"a denial":                     {Claim{}, Facts{Denial: &Denial{}}, "refuse approval_denied"},

		"blind writes share":           {Claim{Locks: shared}, other(Running, shared), "run"},
		"blind behind judged":          {Claim{Locks: shared}, other(Running, exclusive), "wait"},
		"blind after one in doubt":     {Claim{Locks: shared}, other(InDoubt, exclusive), "run"},
		"judged behind blind":          {Claim{Locks: exclusive}, other(Running, shared), "wait"},
		"judged on a stale record":     {Claim{Locks: exclusive}, other(Ended, shared), "wait"},
		"judged after one in doubt":    {Claim{Locks: exclusive}, other(InDoubt, shared), "refuse busy"},
		"judged beside another record": {Claim{Locks: exclusive}, other(Running, plan.Locks{Keys: []string{"other"}, Exclusive: true}), "run"},

		"a budget filled exactly":      {Claim{Spends: hardBudget}, Facts{Used: []int64{20}}, "run"},
		"a budget passed by one":       {Claim{Spends: hardBudget}, Facts{Used: []int64{21}}, "refuse budget"},
		"nothing from a passed budget": {Claim{Spends: []Spend{{Max: 1}}}, Facts{Used: []int64{5}}, "run"},
		"an approvable budget":         {Claim{Spends: softBudget}, Facts{Used: []int64{21}}, "hold"},
		"a person needs the record":    {Claim{Reasons: []string{"large"}, RecordUnread: true}, Facts{}, "read_record"},

		"approved":                    {largeRefund, Facts{Used: []int64{0}, Approval: approved(0, order)}, "run"},
		"still waiting":               {Claim{Reasons: []string{"large"}}, Facts{Approval: &Approval{Reasons: []string{"large"}}}, "hold"},
		"an excess that nobody saw":   {largeRefund, Facts{Used: []int64{70}, Approval: approved(0, order)}, "hold outdated"},
		"a larger excess":             {largeRefund, Facts{Used: []int64{71}, Approval: approved(70, order)}, "hold outdated"},
		"a smaller excess":            {largeRefund, Facts{Used: []int64{69}, Approval: approved(70, order)}, "run"},
		"another reason":              {Claim{Reasons: []string{"odd"}, Records: order}, Facts{Approval: approved(0, order)}, "hold outdated"},
		"another record":              {largeRefund, Facts{Used: []int64{0}, Approval: approved(0, repriced)}, "hold outdated"},
		"only a volatile field moved": {largeRefund, Facts{Used: []int64{0}, Approval: approved(0, sold)}, "run"},
		"the first form, same lookups": {Claim{Reasons: []string{"large"}, Records: Records{Lookups: map[string]any{"order": 1}}},
			Facts{Approval: &Approval{Approved: true, Reasons: []string{"large"}, Lookups: []byte(`{"order":1}`)}}, "run"},
		"the first form, other lookups": {Claim{Reasons: []string{"large"}, Records: Records{Lookups: map[string]any{"order": 2}}},
			Facts{Approval: &Approval{Approved: true, Reasons: []string{"large"}, Lookups: []byte(`{"order":1}`)}}, "hold outdated"},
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

func randomCase(r *rand.Rand) (claim Claim, facts Facts) {
	sometimes := func() bool { return r.IntN(8) == 0 }
	claim.Records = order
	approval := &Approval{Approved: !sometimes(), RecordsHash: order.Hash()}
	for i := range r.IntN(3) {
		spend := Spend{Budget: fmt.Sprint(i), Amount: r.Int64N(6), Max: r.Int64N(12), Approvable: r.IntN(2) == 0}
		claim.Spends = append(claim.Spends, spend)
		facts.Used = append(facts.Used, r.Int64N(8))
		spend.Used = r.Int64N(8)
		approval.Spends = append(approval.Spends, spend)
	}
	if r.IntN(2) == 0 {
		claim.Reasons = []string{"large"}
	}
	if !sometimes() {
		approval.Reasons = claim.Reasons
	}
	if !sometimes() {
		facts.Approval = approval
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
	return claim, facts
}

// whyNot says, without the code under test, why a claim must not run.
func whyNot(claim Claim, facts Facts) string {
	if claim.Refusal != nil || facts.Denial != nil || facts.CallerEnded != "" || facts.Answered {
		return "it is barred"
	}
	person := facts.Approval
	if person == nil || !person.Approved {
		person = &Approval{Spends: make([]Spend, len(claim.Spends))}
	}
	if len(claim.Reasons) > len(person.Reasons) {
		return "nobody approved its reason"
	}
	for i, spend := range claim.Spends {
		total, shown := facts.Used[i]+spend.Amount, person.Spends[i].Used+person.Spends[i].Amount
		if spend.Amount > 0 && total > spend.Max && (!spend.Approvable || total > shown) {
			return "it passes a budget by more than anybody saw"
		}
	}
	return ""
}

func TestAClaimRunsExactlyWhenNothingForbidsIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	verdicts := map[Verdict]int{}
	for range 20_000 {
		claim, facts := randomCase(r)
		before := fmt.Sprint(claim.Spends, claim.Reasons, facts.Used)
		d := Decide(claim, facts)
		verdicts[d.Verdict]++
		if reason := whyNot(claim, facts); (d.Verdict == Run) != (reason == "") {
			t.Fatalf("%s, although %q: %+v, %+v, %+v", d.Verdict, reason, claim, facts, facts.Approval)
		}
		if before != fmt.Sprint(claim.Spends, claim.Reasons, facts.Used) || !reflect.DeepEqual(d, Decide(claim, facts)) {
			t.Fatalf("the decision is not pure: %+v, %+v", claim, facts)
		}
	}
	for _, verdict := range []Verdict{Run, Hold, Refuse, Replay} {
		if verdicts[verdict] < 500 {
			t.Errorf("only %d cases end in %s", verdicts[verdict], verdict)
		}
	}
}
