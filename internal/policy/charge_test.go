package policy

import (
	"slices"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

func TestAPriceIsMeasuredFromWhereItStarted(t *testing.T) {
	move := func(variant string, from, to int64) Use {
		return Use{Record: variant, Size: plan.Size{Price: &plan.PriceMove{From: from, To: to, New: variant == "new"}}}
	}
	for name, c := range map[string]struct {
		// The last move is the one that is judged.
		moves []Use
		want  int64
	}{
		"a first move":                    {[]Use{move("a", 100, 81)}, 1900},
		"small steps":                     {[]Use{move("a", 100, 90), move("a", 90, 80), move("a", 80, 70)}, 3000},
		"back to the start":               {[]Use{move("a", 100, 80), move("a", 80, 100)}, 0},
		"another variant":                 {[]Use{move("b", 100, 80), move("a", 80, 72)}, 1000},
		"a person raised it meanwhile":    {[]Use{move("a", 40, 41), move("a", 400, 40)}, 9000},
		"and a small step followed":       {[]Use{move("a", 40, 41), move("a", 50, 49), move("a", 49, 35)}, 3000},
		"new, under a variant it has cut": {[]Use{move("a", 100, 80), move("new", 80, 64)}, 3600},
		"new, under one it has added":     {[]Use{move("new", 100, 80), move("new", 80, 64)}, 3600},
		"a cut of one it has added":       {[]Use{move("new", 100, 80), move("c", 80, 64)}, 3600},
		"new, beside a dearer one's cut":  {[]Use{move("b", 100, 99), move("new", 50, 50)}, 0},
		"old, at the price of a new one":  {[]Use{move("new", 80, 95), move("b", 95, 76)}, 2000},
		"from nothing":                    {[]Use{move("a", 0, 1)}, 10000},
		"a fraction rounds up":            {[]Use{move("a", 100_000, 79_999)}, 2001},
	} {
		slices.Reverse(c.moves)
		charge := Charge{Measure: measure.PriceChange, recordKey: c.moves[0].Record, Price: c.moves[0].Price}
		if got := charge.with(Tally{Moves: c.moves[1:]}).Amount; got != c.want {
			t.Errorf("%s: %d hundredths of a percent, want %d", name, got, c.want)
		}
	}
}

func TestAnApprovalCoversOnlyTheExcessOverALimitThatItShowed(t *testing.T) {
	charge := Charge{Subject: "refunds a day", Measure: "refunded", Amount: 80, Max: 100, Limit: measure.Limit{Approvable: true}}
	for _, c := range []struct {
		shownUsed, used int64
		want            Verdict
	}{{0, 20, Run}, {0, 21, Held}, {70, 70, Run}, {70, 69, Run}, {70, 71, Held}} {
		approval := NewApproval(Grounds{Charges: []Charge{charge.with(Tally{Used: c.shownUsed})}})
		approval.Approved = true
		if got := Decide(Claim{Charges: []Charge{charge}}, Facts{Tallies: []Tally{{Used: c.used}}, Approval: approval}).Verdict; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
