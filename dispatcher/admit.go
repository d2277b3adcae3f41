package dispatcher

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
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
		if c.mask != nil && mask.Holds(c.args) {
			return failure(policy.Refusef(policy.Masked, "an argument holds a masked value (%s), which would overwrite the real one; leave it out to keep what is there", mask.Dots)), true
		}
		if err := d.adopt(ctx, c.served); err != nil {
			return failure(d.trailDown(c, err)), true
		}
	}
	return outcome{}, false
}
