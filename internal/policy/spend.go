package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Spend is what one call takes from one budget.
type Spend struct {
	Budget string `json:"name"`
	// By is the bucket as it is shown, or "".
	By     string `json:"by,omitempty"`
	Amount int64  `json:"amount"`
	// Used is what was spent before. Decide fills it in.
	Used int64 `json:"used"`
	Max  int64 `json:"max"`

	// Bucket is the value that splits the budget. If Sensitive, it is never stored.
	Bucket    string `json:"-"`
	Sensitive bool   `json:"-"`
	// Per is the rolling period; 0 is for ever.
	Per time.Duration `json:"-"`
	// Approvable lets a person approve going over.
	Approvable bool `json:"-"`
}

// excess is how far the spend passes the budget.
func (s Spend) excess() int64 {
	if s.Amount == 0 {
		return 0
	}
	return max(0, s.Used+s.Amount-s.Max)
}

func (s Spend) describeExcess() string {
	name := s.Budget
	if s.By != "" {
		name += " for " + s.By
	}
	return fmt.Sprintf("%d would pass the budget %s, which has %d of %d left", s.Amount, name, max(0, s.Max-s.Used), s.Max)
}

func spendOn(b registry.Budget, p *plan.Plan) (Spend, error) {
	spend := Spend{Budget: b.Name, Max: b.Max, Per: b.Per, Approvable: b.Approvable}
	value, _, err := b.Amount.Run(p.Scope)
	if err != nil {
		return spend, err
	}
	amount, whole := value.(int)
	if !whole || amount < 0 || amount > registry.MaxAmount {
		return spend, fmt.Errorf("its amount is %s, not a whole number from 0 to 10^15", jsonvalue.Show(value))
	}
	spend.Amount = int64(amount)
	if b.By == nil {
		return spend, nil
	}
	if value, _, err = b.By.Run(p.Scope); err != nil {
		return spend, err
	}
	switch value.(type) {
	case int, string:
	default:
		return spend, fmt.Errorf("its by is %s, not an integer or text", jsonvalue.Show(value))
	}
	spend.Bucket = Bucket(fmt.Sprint(value))
	fromRecord := slices.ContainsFunc(p.Tool.Lookups, func(l registry.Lookup) bool { return b.By.Uses(l.Name) })
	spend.Sensitive = p.Tool.Reveals(b.By) || (fromRecord && p.Profile.Masks() != nil)
	spend.By = jsonvalue.Clip(spend.Bucket, 200)
	if spend.Sensitive {
		spend.By = sentence.Hidden
	}
	return spend, nil
}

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
	return norm.NFKC.String(cases.Fold().String(visible))
}
