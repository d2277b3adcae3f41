package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func checkGuards(p *plan.Plan) *Refusal {
	for i, guard := range p.Tool.Guards {
		holds, err := guard.Require.Test(p.Scope)
		if err != nil {
			return unchecked(fmt.Sprintf("guard %d of this tool", i+1), err)
		}
		if !holds {
			return &Refusal{Reason: Guard, Message: guardMessage(guard, p)}
		}
	}
	return nil
}

// maxNaming leaves room for a thousand SKUs.
const maxNaming = 32 << 10

func guardMessage(guard registry.Guard, p *plan.Plan) string {
	if guard.Naming == nil {
		return guard.Message
	}
	// The message stands by itself if this fails.
	named, present, _ := guard.Naming.Run(p.ShownScope())
	if !present {
		return guard.Message
	}
	return strings.TrimRight(guard.Message, ".:") + ": " + jsonvalue.Clip(string(jsonvalue.MustEncode(named)), maxNaming)
}

// addTool adds the limits and rules of the tool's own file, which are about the whole call.
func (claim *Claim) addTool(p *plan.Plan) *Refusal {
	for _, budget := range p.Tool.Budgets {
		if err := claim.addBudget(budget, p); err != nil {
			return unchecked(budget.Subject(), err)
		}
	}
	for _, rule := range p.Tool.Rules {
		applies, err := rule.When.Test(p.Scope)
		if err != nil {
			return unchecked("the approval rule", err)
		}
		if !applies {
			continue
		}
		if refusal := claim.applyRule(rule); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (claim *Claim) addBudget(b registry.Budget, p *plan.Plan) error {
	value, _, err := b.Amount.Run(p.Scope)
	if err != nil {
		return err
	}
	amount, whole := value.(int)
	if !whole || amount < 0 || amount > registry.MaxAmount {
		return fmt.Errorf("its amount is %s, not a whole number from 0 to 10^15", jsonvalue.Show(value))
	}
	bucket, shown, err := bucketOf(b, p)
	if err != nil {
		return err
	}
	charge := newCharge(&b.Limit, p.Currency)
	charge.Amount, charge.Record, charge.Counter = int64(amount), shown, BudgetCounter(b.Limit, bucket)
	claim.addToBudget(charge)
	return nil
}

// A bucketPlace is where a bucket's charge and its use are in a claim.
type bucketPlace struct{ charge, use int }

// addToBudget sums what the rows of a batch take from one bucket.
func (claim *Claim) addToBudget(charge Charge) {
	at, found := claim.budgeted[charge.Counter]
	if !found {
		if claim.budgeted == nil {
			claim.budgeted = map[Counter]bucketPlace{}
		}
		at = bucketPlace{len(claim.Charges), len(claim.Uses)}
		claim.budgeted[charge.Counter] = at
		claim.Charges = append(claim.Charges, charge)
		claim.Uses = append(claim.Uses, Use{Scope: charge.Counter.Scope, Measure: charge.Counter.Measure, Record: charge.Record})
	}
	// So many amounts could overflow, and any sum past the largest budget is as good as another.
	sum := min(claim.Uses[at.use].Amount+charge.Amount, 2*registry.MaxAmount)
	claim.Charges[at.charge].Amount, claim.Uses[at.use].Amount = sum, sum
}

// bucketOf returns the value that splits a budget, and how it may be shown and stored.
func bucketOf(b registry.Budget, p *plan.Plan) (bucket, shown string, err error) {
	if b.Split == nil {
		return "", "", nil
	}
	value, _, err := b.Split.Run(p.Scope)
	if err != nil {
		return "", "", err
	}
	switch value.(type) {
	case int, string:
	default:
		return "", "", fmt.Errorf("its by is %s, not an integer or text", jsonvalue.Show(value))
	}
	bucket = Bucket(fmt.Sprint(value))
	fromRecord := slices.ContainsFunc(p.Tool.Lookups, func(l registry.Lookup) bool { return b.Split.Uses(l.Name) })
	if p.Tool.Reveals(b.Split) || (fromRecord && p.Profile.Mask != nil) {
		return bucket, sentence.Hidden, nil
	}
	return bucket, bucket, nil
}

// BudgetCounter returns that of one bucket. It goes by a hash, so that marking
// an argument sensitive resets nothing.
func BudgetCounter(budget measure.Limit, bucket string) Counter {
	return Counter{Scope: string(budget.Measure), Measure: measure.Name(jsonvalue.Hash(budget.Measure.Budget(), bucket)), Per: budget.Per}
}

const maxBucket = 200

// Bucket returns the one spelling of a budget's by. Letter case, width, spaces,
// invisible characters and leading zeros do not start a new counter.
func Bucket(by string) string {
	visible := strings.Map(func(r rune) rune {
		if sentence.IsBlank(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(by))
	if n, err := strconv.Atoi(visible); err == nil {
		return strconv.Itoa(n)
	}
	bucket := norm.NFKC.String(cases.Fold().String(visible))
	if len(bucket) > maxBucket {
		return jsonvalue.Clip(bucket, maxBucket-len("…"))
	}
	return bucket
}
