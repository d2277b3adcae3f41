package dispatcher

import (
	"context"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// maxShownLookups bounds the records kept with an approval.
const maxShownLookups = 256 << 10

func (c *call) lookUp(ctx context.Context) *ending {
	c.subject = ""
	for _, l := range c.tool.Lookups {
		input, err := l.Request.Build(c.scope, c.sent)
		if err != nil {
			return refuse(reasonLookup, "the lookup of %s failed: %v", l.Name, err)
		}
		// Writes that look up the same record take turns, or each would be
		// judged on, and built from, a record that the others are changing.
		if c.tool.Mutating && c.subject == "" && l.Request.UsesArguments() {
			c.subject = hash(l.Request.Service.Name, input)
			if c.claim.Version, err = c.d.cfg.Trail.Version(ctx, c.subject); err != nil {
				return c.noTrail(err)
			}
		}
		reply, err := c.invoke(ctx, l.Request.Service, input)
		if err == nil {
			c.scope[l.Name], err = jsonvalue.Decode(reply.Data)
		}
		if err != nil {
			return refuse(reasonLookup, "%v (while looking up %s; nothing was changed)", err, l.Name)
		}
	}
	return nil
}

func (c *call) checkGuards(context.Context) *ending {
	for i, g := range c.tool.Guards {
		holds, err := g.Require.Test(c.scope)
		if err != nil {
			return c.stop(reasonPolicy, fmt.Sprintf("guard %d of this tool could not be checked, so the call is refused: %v", i+1, err))
		}
		if !holds {
			return c.stop(reasonGuard, g.Message)
		}
	}
	return nil
}

// stop is a refusal by policy, which a dry run reports instead.
func (c *call) stop(reason, message string) *ending {
	if c.dryRun {
		return c.preview("refuse", []string{message}, nil)
	}
	return refuse(reason, "%s", message)
}

// weighPolicy works out what the write asks of budgets and of a person.
func (c *call) weighPolicy(context.Context) *ending {
	c.claim.Spends, c.claim.Approval = nil, nil
	approvable := c.tool.Approval != nil
	for _, b := range c.tool.Budgets {
		spend, err := c.spend(b)
		if err != nil {
			return c.stop(reasonPolicy, fmt.Sprintf("the budget %s could not be checked, so the call is refused: %v", b.Name, err))
		}
		c.claim.Spends, approvable = append(c.claim.Spends, spend), approvable || b.Approvable
	}
	if !approvable {
		return nil
	}
	c.claim.Approval = c.describeForApproval()
	if rule := c.tool.Approval; rule != nil {
		needed, err := rule.When.Test(c.scope)
		if err != nil {
			return c.stop(reasonPolicy, fmt.Sprintf("the approval rule could not be checked, so the call is refused: %v", err))
		}
		if needed {
			c.claim.Approval.Reasons = []string{rule.Message}
		}
	}
	return nil
}

func (c *call) spend(b registry.Budget) (audit.Spend, error) {
	spend := audit.Spend{Budget: b.Name, Max: b.Max, Per: b.Per, Approvable: b.Approvable}
	value, _, err := b.Amount.Run(c.scope)
	if err != nil {
		return spend, err
	}
	amount, whole := value.(int)
	if spend.Amount = int64(amount); !whole || amount < 0 || amount > registry.MaxAmount {
		return spend, fmt.Errorf("its amount is %s, not a whole number from 0 to 10^15", jsonvalue.Show(value))
	}
	if b.By == nil {
		return spend, nil
	}
	if value, _, err = b.By.Run(c.scope); err != nil {
		return spend, err
	}
	switch value.(type) {
	case int, string:
		spend.Bucket = fmt.Sprint(value)
		return spend, nil
	}
	return spend, fmt.Errorf("its by is %s, not an integer or text", jsonvalue.Show(value))
}

func (c *call) describeForApproval() *audit.Approval {
	a := &audit.Approval{
		Binding:   hash(c.peer.Caller.ID, c.tool.Source, c.scope["args"], c.input),
		ExpiresAt: time.Now().Add(c.tool.ApprovalLasts).UTC(), Private: c.hasSensitive(),
		Details: audit.Details{Rights: c.tool.Rights},
	}
	if request, err := c.tool.Request.Describe(c.input); err == nil && !a.Private {
		a.Request = c.cleanJSON(request)
	}
	records := map[string]any{}
	for _, l := range c.tool.Lookups {
		records[l.Name] = c.scope[l.Name]
	}
	if shown := c.cleanJSON(records); len(records) > 0 && len(shown) <= maxShownLookups {
		a.Lookups = shown
	}
	return a
}
