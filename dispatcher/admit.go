package dispatcher

import (
	"cmp"
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// admit makes the checks that need no plan. It ends the call if one fails, or
// if the call's idempotency key has an answer already.
func (d *Dispatcher) admit(ctx context.Context, c call) (end outcome, ended bool) {
	if c.byPerson {
		return outcome{}, false
	}
	// An error here fails the call at the trail, with a better message.
	store, _ := d.trail.DB().StoreOf(ctx)
	if !c.reviewed {
		if wait := d.rates.take(store, c.caller.ID); wait > 0 {
			return failure(policy.Refusef(policy.RateLimited,
				"rate_limited: %s may make %d calls a minute; nothing was changed, retry after %s", c.caller.ID, d.cfg.Rate, wait)), true
		}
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
	if refusal := cmp.Or(d.checkArguments(ctx, c), d.checkModules(ctx, c.tool, c.served)); refusal != nil {
		return failure(refusal), true
	}
	if c.tool.Batches() {
		if refusal := d.admitBatch(ctx, c); refusal != nil {
			refusal.OfBatch = true
			return failure(refusal), true
		}
	}
	if c.tool.Mutating {
		if err := d.adopt(ctx, c.served); err != nil {
			return failure(d.trailDown(c, err)), true
		}
	}
	return outcome{}, false
}

// checkArguments is the same for a call and for a row of a batch.
func (d *Dispatcher) checkArguments(ctx context.Context, c call) *policy.Refusal {
	if refusal := checkBlanks(c); refusal != nil {
		return refusal
	}
	if c.invalid != nil {
		return d.invalidArguments(ctx, c)
	}
	if refusal := checkFinds(c); refusal != nil {
		return refusal
	}
	// A batch names the rows that hold one.
	if c.tool.Mutating && !c.tool.Batches() && c.mask != nil && mask.Holds(c.args) {
		return policy.Refusef(policy.Masked, "an argument holds a masked value (%s), which would overwrite the real one; leave it out to keep what is there", mask.Dots)
	}
	return nil
}

// invalidArguments speaks of amounts in the shop's own currency.
func (d *Dispatcher) invalidArguments(ctx context.Context, c call) *policy.Refusal {
	text := c.invalid.Error()
	if errors.Is(c.invalid, schema.ErrMinorUnits) {
		text += d.currency(ctx, c.served.tools).Fill(", so {money 1999} is written 1999")
	}
	if c.hasBlank() {
		text += ". " + sendNull
	}
	return policy.Refusef(policy.InvalidArguments, "invalid arguments: %s", text)
}

// checkFinds asks for a finder's rights only of a call that uses it.
func checkFinds(c call) *policy.Refusal {
	for _, f := range c.tool.Finds {
		for _, right := range f.Service.Rights {
			if c.args[f.By] != nil && !c.caller.Has(right) {
				return policy.Refusef(policy.InvalidArguments, "%s lacks the right %s, which %s needs; give %s instead", c.caller.ID, right, f.By, f.ID)
			}
		}
	}
	return nil
}

func (d *Dispatcher) checkModules(ctx context.Context, tool *registry.Tool, served *served) *policy.Refusal {
	if tool.Modules() == nil {
		return nil
	}
	if module := d.shop(ctx, served.tools).Lacks(tool); module != "" {
		return policy.Refusef(policy.NoModule, "the tool %s is not available: the store does not have the module %s", tool.Name, module)
	}
	return nil
}
