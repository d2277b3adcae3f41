package dispatcher

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

func (c *call) callHash() string { return hash(c.tool.Name, c.scope["args"]) }

// replay comes before lookups and guards, which would judge the record as the
// first call left it.
func (c *call) replay(ctx context.Context) *ending {
	if c.key == "" {
		return nil
	}
	earlier, err := c.d.cfg.Trail.Keyed(ctx, c.peer.Caller.ID, c.key)
	switch {
	case err != nil:
		return c.keyUnchecked(err)
	case earlier == nil:
		return nil
	}
	end := c.answerAgain(ctx, earlier)
	if end.reason == reasonBusy {
		return nil
	}
	return end
}

// keyUnchecked must not say that nothing was changed: an earlier call may have run.
func (c *call) keyUnchecked(err error) *ending {
	end := c.noTrail(err)
	end.Message = fmt.Sprintf("the audit trail cannot be read, so this call did not run; try again later with the same %s", registry.ArgKey)
	return end
}

// unlessReplayed covers a first call with this key that finished while this
// one was looking up the record.
func (c *call) unlessReplayed(ctx context.Context, end *ending) *ending {
	switch end.reason {
	case reasonLookup, reasonRequest, reasonGuard, reasonPolicy:
		if c.row == nil {
			return cmp.Or(c.replay(ctx), end)
		}
	}
	return end
}

// answerAgain gives the answer of the call that used the key, once it has one.
func (c *call) answerAgain(ctx context.Context, first *audit.Row) *ending {
	for wait := 2 * time.Millisecond; ; wait = min(2*wait, 200*time.Millisecond) {
		switch {
		case first == nil:
			return refuse(reasonBusy, "the first call with this %s was refused and changed nothing; try again", registry.ArgKey)
		case first.CallHash != c.callHash():
			return refuse(reasonKeyReused, "this %s was used for %s with other arguments (row %d of the trail); use a new key for a new change",
				registry.ArgKey, first.Tool, first.ID)
		case c.dryRun:
			return c.preview("replay", []string{fmt.Sprintf("row %d has this %s", first.ID, registry.ArgKey)}, nil)
		case first.Outcome != audit.Pending || time.Since(c.started) > patience:
			return answerOf(first)
		}
		time.Sleep(wait)
		var err error
		if first, err = c.d.cfg.Trail.Keyed(ctx, c.peer.Caller.ID, c.key); err != nil {
			return c.keyUnchecked(err)
		}
	}
}

func answerOf(first *audit.Row) *ending {
	reason := fmt.Sprintf("row_%d", first.ID)
	switch {
	case first.Outcome != audit.OK:
		return refuse(reason, "outcome unknown: the first call with this %s (row %d of the trail) is %s, and was not run again. Read the record to check",
			registry.ArgKey, first.ID, first.Outcome).recordedAs(audit.Replayed)
	case first.Answer == "":
		return &ending{Answer{JSON: changeNotice("its result was lost, and a person confirmed it")}, audit.Replayed, reason}
	}
	return &ending{Answer{JSON: []byte(first.Answer)}, audit.Replayed, reason}
}
