package policy

import (
	"encoding/json"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// An Approval is what a person was shown, and whether they said yes.
type Approval struct {
	ID       int64
	Approved bool
	Reasons  []string
	Spends   []Spend
	Charges  []Charge
	// RecordsHash stands for the records. An approval of the first form has none,
	// but may have the Lookups themselves.
	RecordsHash string
	Lookups     json.RawMessage
}

// A Denial is a person's no to an effect.
type Denial struct {
	ID       int64
	By, Note string
}

// Records are those that an approval is about.
type Records struct {
	Lookups map[string]any
	Before  any
	// Volatile names the fields that change by themselves, and that policy does not read.
	Volatile []string
}

func recordsOf(p *plan.Plan) Records {
	var records Records
	var effects []any
	for _, e := range p.Effects {
		effects = append(effects, []any{e.Hash(), e.Before})
		records.Volatile = append(records.Volatile, volatile(p, e, records.Volatile)...)
	}
	if p.Effect != nil {
		records.Lookups, records.Before = p.Lookups(), p.Effect.Before
	} else {
		// A lookup may hold the whole catalogue, of which the person sees only what changes.
		records.Before = effects
	}
	return records
}

// volatile returns the effect's volatile fields that no policy reads, but for those known already.
func volatile(p *plan.Plan, e *plan.Effect, known []string) []string {
	if e.Declared == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Declared.Volatile), func(field string) bool {
		return slices.Contains(known, field) || p.Tool.Mentions(field) || p.Profile.Mentions(field)
	})
}

// Hash changes whenever the records do, but for their volatile fields.
func (r Records) Hash() string { return jsonvalue.Hash(r.steady(r.Lookups), r.steady(r.Before)) }

func (r Records) steady(value any) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = r.steady(item)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for name, field := range value {
			if !slices.Contains(r.Volatile, name) {
				object[name] = r.steady(field)
			}
		}
		return object
	}
	return value
}

// covers reports whether the person saw all that the plan now needs them for.
func (a *Approval) covers(claim Claim, d Decision) bool {
	for _, reason := range claim.Reasons {
		if !slices.Contains(a.Reasons, reason) {
			return false
		}
	}
	for _, spend := range d.Spends {
		if spend.excess() > a.excessShown(spend.Budget) {
			return false
		}
	}
	shown := map[[2]string]int64{}
	for _, charge := range a.Charges {
		if charge.Over() {
			shown[charge.key()] = max(shown[charge.key()], charge.Used+charge.Amount)
		}
	}
	for _, charge := range d.Charges {
		if charge.Over() && charge.Used+charge.Amount > shown[charge.key()] {
			return false
		}
	}
	return claim.CarriesOn || a.showed(claim.Records)
}

func (a *Approval) excessShown(budget string) int64 {
	for _, shown := range a.Spends {
		if shown.Budget == budget {
			return shown.excess()
		}
	}
	return 0
}

func (a *Approval) showed(now Records) bool {
	if a.RecordsHash != "" {
		return a.RecordsHash == now.Hash()
	}
	if a.Lookups == nil {
		return true
	}
	shown, err := jsonvalue.Decode(a.Lookups)
	return err == nil && jsonvalue.Hash(now.steady(shown)) == jsonvalue.Hash(now.steady(now.Lookups))
}
