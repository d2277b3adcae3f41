package dispatcher

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A selfSource answers the services about the caller.
type selfSource struct {
	d *Dispatcher
	c call
}

const (
	defaultRows = 20
	maxRows     = 200
)

func (s selfSource) Activity(ctx context.Context, in self.ActivityRequest) (out self.Activity, err error) {
	filter := audit.Filter{Caller: s.c.caller.ID, CallsOnly: true, Outcome: in.Outcome, Limit: cmp.Or(in.Limit, defaultRows), Offset: in.Offset}
	if filter.Limit < 1 || filter.Limit > maxRows || filter.Offset < 0 || filter.Offset > math.MaxInt32 || (in.Outcome != "" && !slices.Contains(audit.Outcomes, filter.Outcome)) {
		return out, &service.Error{Code: "invalid_request", Message: fmt.Sprintf("limit is 1 to %d, offset 0 or more, and outcome one of %v", maxRows, audit.Outcomes)}
	}
	page, err := s.d.trail.List(ctx, filter)
	if err != nil {
		return out, err
	}
	out = self.Activity{Total: page.Meta.Total, Writes: []self.OwnWrite{}, Approvals: []self.OwnApproval{}}
	if next := in.Offset + len(page.Rows); next < out.Total {
		out.NextOffset = next
	}
	mask := s.c.caller.profile.Mask.Hash()
	for _, row := range page.Rows {
		write := self.OwnWrite{Row: row.ID, At: row.CalledAt.Format(time.RFC3339), Tool: row.Tool, Outcome: row.Outcome, Reason: row.Reason, ApprovalID: row.ApprovalID}
		if mask == "" || row.Mask == mask {
			write.Summary = row.Summary
		}
		out.Writes = append(out.Writes, write)
	}
	approvals, err := s.d.ledger.ApprovalsOf(ctx, s.c.caller.ID, defaultRows)
	for _, a := range approvals {
		own := self.OwnApproval{ID: a.ID, Tool: a.Tool, Status: string(a.Status), ExpiresAt: a.ExpiresAt.Format(time.RFC3339)}
		if a.Status == ledger.Denied {
			own.Note = a.Note
		}
		own.RowsLeftOut = len(a.RowsLeftOut())
		out.Approvals = append(out.Approvals, own)
	}
	return out, err
}

func (s selfSource) Limits(ctx context.Context, _ struct{}) (self.Limits, error) {
	paused, err := s.d.keyring.Pauses(ctx)
	out := self.Limits{Caller: s.c.caller.ID, Paused: slices.Contains(paused, s.c.caller.ID) || slices.Contains(paused, auth.Everyone), Limits: []self.Allowance{}}
	if err != nil {
		return out, err
	}
	out.Profile = s.c.caller.profile.Name
	if m := s.c.caller.profile.Mask; m != nil {
		out.Masked, out.Hidden = m.Masked, m.Hidden
	}
	for _, rule := range s.c.caller.profile.Rules {
		out.Rules = append(out.Rules, rule.Subject()+": "+rule.Describe())
	}
	for _, hold := range s.c.caller.profile.Holds() {
		out.Rules = append(out.Rules, "Needs approval: "+strings.ReplaceAll(hold, "_", " ")+".")
	}
	adjustments, err := s.d.ledger.Adjustments(ctx)
	if err != nil {
		return out, err
	}
	limits := slices.Clone(s.c.caller.profile.Adjusted(adjustments[out.Profile], s.d.currency(ctx, s.c.served.tools)).Limits)
	for _, budget := range registry.Budgets(s.c.caller.profile.Tools) {
		limits = append(limits, budget.Limit)
	}
	for _, tool := range s.c.caller.profile.Tools {
		for _, rule := range tool.Rules {
			out.Rules = append(out.Rules, tool.Name+": "+rule.Describe())
		}
	}
	for _, limit := range limits {
		a, err := s.allowance(ctx, limit)
		if err != nil {
			return out, err
		}
		out.Limits = append(out.Limits, a)
	}
	return out, nil
}

func (s selfSource) allowance(ctx context.Context, limit measure.Limit) (self.Allowance, error) {
	currency := s.d.currency(ctx, s.c.served.tools)
	a := self.Allowance{Measure: string(limit.Measure), Limit: limit.DescribeBoth(currency)}
	if limit.By == measure.ByRecord || limit.Means().Unit == measure.Percent {
		return a, nil
	}
	tallies, err := s.d.ledger.Usage(ctx, s.c.caller.ID, policy.CounterOf(s.c.caller.profile.Name, limit))
	if err != nil {
		return a, err
	}
	tally := tallies[0]
	a.Left = limit.Show(max(0, limit.In(currency).Max-tally.Used), currency)
	if tally.Used > 0 && limit.Per > 0 {
		a.RenewsFrom = tally.Oldest.Add(limit.Per).Format(time.RFC3339)
	}
	return a, err
}
