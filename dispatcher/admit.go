package dispatcher

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	loaded "github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// admit makes the checks that need no plan. It ends the call if one fails, or
// if the call's idempotency key has an answer already.
func (d *Dispatcher) admit(ctx context.Context, c call) (end outcome, ended bool) {
	// An error here fails the call at the trail, with a better message.
	store, _ := d.trail.DB().StoreOf(ctx)
	if wait := d.rates.take(store, c.caller.ID); wait > 0 {
		return failure(policy.Refusef(policy.RateLimited,
			"rate_limited: %s may make %d calls a minute; nothing was changed, retry after %s", c.caller.ID, d.cfg.Rate, wait)), true
	}
	if refusal := d.permit(c.tool, c.caller); refusal != nil {
		return failure(refusal), true
	}
	// This comes before the arguments' own faults, which a reload may have caused.
	if c.key != "" {
		if end, answered := d.replayIfAnswered(ctx, c); answered {
			return end, true
		}
	}
	if c.invalid != nil {
		return failure(policy.Refusef(policy.InvalidArguments, "invalid arguments: %v", c.invalid)), true
	}
	if c.tool.Mutating {
		if err := d.adopt(ctx, c.served); err != nil {
			return failure(d.trailDown(c, err)), true
		}
	}
	return outcome{}, false
}

// permit is the one place that decides whether a caller may see and call a tool.
func (d *Dispatcher) permit(tool *loaded.Tool, caller auth.Caller) *policy.Refusal {
	switch {
	case tool.Mutating && d.cfg.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "the tool %s is not available: it writes, and this server is read-only", tool.Name)
	case caller.Unverified != nil:
		return policy.Refusef(policy.UnverifiedCaller, "%v", caller.Unverified)
	case tool.Mutating && caller.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "the tool %s is not available: it writes, and %s is read-only", tool.Name, caller.ID)
	}
	for _, right := range tool.Rights {
		switch {
		case d.cfg.Rights != nil && !slices.Contains(d.cfg.Rights, right):
			return policy.Refusef(policy.MissingRight, "this server grants nobody the right %s, which the tool %s needs", right, tool.Name)
		case !caller.Has(right):
			return policy.Refusef(policy.MissingRight, "%s lacks the right %s, which the tool %s needs", caller.ID, right, tool.Name)
		}
	}
	// The store sees the bootstrap credential, so only the file vouches for such a route's rights.
	if caller.Key != nil && tool.Uncatalogued() && !slices.Contains(caller.Key.AllowTools, tool.Name) {
		return policy.Refusef(policy.MissingRight,
			"the tool %s calls a route outside the catalogue, so %s needs to be made with --allow-tool %[1]s", tool.Name, caller.ID)
	}
	return nil
}
