package policy

import (
	"encoding/json"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// An Approval is what a person was shown, and whether they said yes.
type Approval struct {
	ID       int64
	Approved bool
	// RecordsHash stands for the records. An approval of the first form has none,
	// but may have the Lookups themselves.
	RecordsHash string
	// EachHash stands in for it if the person left parts out.
	EachHash string
	Lookups  json.RawMessage

	holds map[string]bool
	// totals has, for each limit that was passed, what it would have come to.
	totals map[excessKey]int64
}

type excessKey struct {
	measure measure.Name
	record  string
	subject string
}

// excessKey leaves the limit's figure out, so that adjusting it does not end a yes to the same total.
func (c Charge) excessKey() excessKey { return excessKey{c.Measure, c.Record, c.Subject} }

// NewApproval returns one that showed these grounds.
func NewApproval(shown Grounds) *Approval {
	a := &Approval{holds: map[string]bool{}, totals: map[excessKey]int64{}}
	for _, h := range shown.Holds {
		a.holds[h.String()] = true
	}
	for _, c := range shown.Charges {
		if c.Over() {
			a.totals[c.excessKey()] = max(a.totals[c.excessKey()], c.Used+c.Amount)
		}
	}
	return a
}

// covers reports whether the person saw all that the plan now needs them for.
func (a *Approval) covers(claim Claim, d Decision) bool {
	for _, h := range d.Holds {
		if !a.holds[h.String()] {
			return false
		}
	}
	for _, c := range d.Charges {
		if c.Over() && c.Used+c.Amount > a.totals[c.excessKey()] {
			return false
		}
	}
	return claim.CarriesOn || a.showed(claim.Records)
}

// A Denial is a person's no to an effect.
type Denial struct {
	ID       int64
	By, Note string
}

// Records are those that an approval is about.
type Records struct {
	Lookups map[string]any
	// Before is that of a tool that writes once.
	Before any
	// Volatile names the fields that change by themselves, and that policy does not read.
	Volatile []string

	plan *plan.Plan
}

func recordsOf(p *plan.Plan) Records {
	records := Records{plan: p}
	for _, e := range p.Effects {
		records.Volatile = append(records.Volatile, volatile(p, e, records.Volatile)...)
	}
	// A plan's lookup may hold the whole catalogue, of which the person sees only what changes.
	if only := p.Only(); only != nil {
		records.Lookups, records.Before = p.Lookups(), only.Before()
	}
	return records
}

// volatile returns the effect's volatile fields that no policy reads, but for those known already.
func volatile(p *plan.Plan, e *plan.Effect, known []string) []string {
	if e.Declared == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Declared.Volatile), func(field string) bool {
		return slices.Contains(known, field) || p.Target().Mentions(field) || p.Profile.Mentions(field)
	})
}

// Hash changes whenever the records do, but for their volatile fields.
func (r Records) Hash() string {
	lookups := plan.Steady(r.Lookups, r.Volatile)
	if r.plan == nil || r.plan.Only() != nil {
		return jsonvalue.Hash(lookups, plan.Steady(r.Before, r.Volatile))
	}
	return jsonvalue.HashWithList(lookups, len(r.plan.Effects), func(i int) any {
		e := r.plan.Effects[i]
		return []any{e.Hash(), plan.Steady(e.Before(), r.Volatile)}
	})
}

// RecordHash stands for one effect and its record, but for the fields that change by themselves.
func RecordHash(p *plan.Plan, e *plan.Effect) string {
	return jsonvalue.Hash(e.Hash(), plan.Steady(e.Before(), volatile(p, e, nil)))
}

// HashOfEach stands for the effects with these RecordHashes, in any order.
func HashOfEach(hashes []string) string { return jsonvalue.Hash(slices.Sorted(slices.Values(hashes))) }

func (a *Approval) showed(now Records) bool {
	if a.EachHash != "" {
		var hashes []string
		for _, e := range now.plan.Effects {
			hashes = append(hashes, RecordHash(now.plan, e))
		}
		return a.EachHash == HashOfEach(hashes)
	}
	if a.RecordsHash != "" {
		return a.RecordsHash == now.Hash()
	}
	if a.Lookups == nil {
		return true
	}
	shown, err := jsonvalue.Decode(a.Lookups)
	return err == nil && jsonvalue.Hash(plan.Steady(shown, now.Volatile)) == jsonvalue.Hash(plan.Steady(now.Lookups, now.Volatile))
}
