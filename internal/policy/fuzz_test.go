package policy

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A footprint that can be read can be judged. Its claim charges what it sums, and storing it again changes nothing.
func FuzzFootprint(f *testing.F) {
	f.Add(`{"verdict":"run","currency":"USD","sums":[{"measure":"changes","record":"order:6","amount":1},{"measure":"changes","amount":2}]}`)
	f.Add(`{"verdict":"hold","besides":"refuse","levels":[{"measure":"price_change","judged":true,"per":3600000000000,"amount":500}]}`)
	f.Add(`{"target":"reprice","sums":[{"measure":"refunded","amount":-1}],"stood":[{"measure":"changes","per":3600000000000,"used":7}]}`)
	limits := []measure.Limit{
		{Measure: measure.Changes, Max: 10, Per: time.Hour},
		{Measure: measure.Changes, Max: 1, By: measure.ByRecord},
		{Measure: "refunded", Max: 100, By: measure.ByCaller},
		{Measure: "price_change", Max: 2000, Per: time.Hour},
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again Footprint
		if json.Unmarshal([]byte(text), &read) != nil {
			return
		}
		claim, _ := read.Claim("clerk", limits)
		var summed, charged int64
		for _, sum := range read.Sums {
			if sum.Measure == measure.Changes {
				summed += sum.Amount
			}
		}
		for _, c := range claim.Charges {
			if c.Measure == measure.Changes && c.Limit.By == measure.Shared {
				charged += c.Amount
			}
		}
		if charged != summed {
			t.Errorf("%d changes are charged as %d", summed, charged)
		}
		if (read.Besides == Refuse) != (claim.Refusal != nil) {
			t.Errorf("with %q besides, the refusal is %v", read.Besides, claim.Refusal)
		}
		stored := jsonvalue.MustEncode(read)
		if err := json.Unmarshal(stored, &again); err != nil || string(jsonvalue.MustEncode(again)) != string(stored) {
			t.Errorf("%s is read as %+v: %v", stored, again, err)
		}
	})
}
