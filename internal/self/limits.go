package self

import (
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/measure"
)

// Limits is the reply of self.limits.
type Limits struct {
	Caller  string      `json:"caller"`
	Profile string      `json:"profile,omitempty"`
	Paused  bool        `json:"paused"`
	Masked  []string    `json:"masked,omitempty"`
	Hidden  []string    `json:"hidden,omitempty"`
	Limits  []Allowance `json:"limits"`
	Rules   []string    `json:"rules,omitempty"`
}

// An Allowance is one limit. One that is judged for each record has no Left.
type Allowance struct {
	Measure string `json:"measure"`
	Limit   string `json:"limit"`
	Left    string `json:"left,omitempty"`
	// RenewsFrom is when the oldest use stops counting.
	RenewsFrom string `json:"renews_from,omitempty"`
}

func limits(ctx context.Context, s Source, _ struct{}) (Limits, error) {
	paused, err := s.Ledger.Pauses(ctx)
	out := Limits{Caller: s.Caller, Paused: slices.Contains(paused, s.Caller) || slices.Contains(paused, ledger.Everyone), Limits: []Allowance{}}
	if err != nil || s.Profile == nil {
		return out, err
	}
	out.Profile = s.Profile.Name
	if m := s.Profile.Mask; m != nil {
		out.Masked, out.Hidden = m.Masked, m.Hidden
	}
	for _, rule := range s.Profile.Rules {
		out.Rules = append(out.Rules, rule.Subject()+": "+rule.Describe())
	}
	for _, limit := range s.Profile.Limits {
		a, err := allowance(ctx, s, limit)
		if err != nil {
			return out, err
		}
		out.Limits = append(out.Limits, a)
	}
	return out, nil
}

func allowance(ctx context.Context, s Source, limit measure.Limit) (Allowance, error) {
	currency := s.Currency()
	a := Allowance{Measure: string(limit.Measure), Limit: limit.Describe(currency)}
	if limit.By == measure.ByRecord || limit.Measure.Unit() == measure.Percent {
		return a, nil
	}
	tally, err := s.Ledger.Tally(ctx, s.Profile.Name, limit, s.Caller)
	a.Left = limit.Measure.Show(max(0, limit.In(currency).Max-tally.Used), currency)
	if tally.Used > 0 && limit.Per > 0 {
		a.RenewsFrom = tally.Oldest.Add(limit.Per).Format(time.RFC3339)
	}
	return a, err
}
