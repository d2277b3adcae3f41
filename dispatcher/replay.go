package dispatcher

import (
	"context"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// replayIfAnswered gives the answer of an earlier call, if there is one for c.
func (d *Dispatcher) replayIfAnswered(ctx context.Context, c call) (end outcome, answered bool) {
	earlier, err := d.findEarlier(ctx, c)
	if err != nil {
		return failure(err), true
	}
	return d.replay(ctx, c, earlier)
}

func (d *Dispatcher) findEarlier(ctx context.Context, c call) (*ledger.Earlier, error) {
	earlier, err := d.ledger.Earlier(context.WithoutCancel(ctx), audit.Row{Caller: c.caller.ID, IdempotencyKey: c.key, CallHash: c.hash})
	if err != nil {
		return nil, d.trailDown(c, err)
	}
	return earlier, nil
}

// replay waits for the earlier call's answer. There is none if that call turns
// out to have changed nothing.
func (d *Dispatcher) replay(ctx context.Context, c call, earlier *ledger.Earlier) (end outcome, answered bool) {
	asked := false
	for pause := 2 * time.Millisecond; earlier != nil; pause = longer(pause) {
		switch {
		case !earlier.Undelivered && !ledger.SameCall(earlier.Row, c.hash):
			return failure(keyConflict(earlier)), true
		case !asked && earlier.Clues != "" && (earlier.Outcome == audit.Unknown || time.Now().After(earlier.Deadline)):
			asked = true
			d.settleRows(ctx, !c.dryRun, earlier.ID)
		case c.dryRun:
			return previewReplay(earlier), true
		case earlier.Outcome != audit.Pending || time.Now().After(earlier.Deadline) || sleep(ctx, c.started, pause) != nil:
			return answerOf(c, earlier), true
		}
		var err error
		if earlier, err = d.findEarlier(ctx, c); err != nil {
			return failure(err), true
		}
	}
	return outcome{}, false
}

// keyConflict does not advise a new key: the agent may be repeating a change
// that was made, with a slip in its arguments.
func keyConflict(first *ledger.Earlier) *policy.Refusal {
	fate := "may have been made"
	if first.Outcome == audit.OK {
		fate = "was made"
	}
	return policy.Refusef(policy.KeyConflict, "this %s was used for %s with other arguments (row %d of the trail), and that change %s. "+
		"This call changed nothing; read the record before you ask for any further change", registry.ArgKey, first.Tool, first.ID, fate)
}

func previewReplay(first *ledger.Earlier) outcome {
	reason := fmt.Sprintf("row %d has this %s", first.ID, registry.ArgKey)
	if first.Undelivered {
		reason = fmt.Sprintf("row %d made this change, and its answer was never delivered", first.ID)
	}
	return dryRun{Would: policy.Replay, Reasons: []string{reason}}.outcome(maxResult)
}

const lostResult = "its result was lost, so read the record for the details"

func answerOf(c call, first *ledger.Earlier) outcome {
	end := outcome{state: audit.Replayed, reason: fmt.Sprintf("row_%d", first.ID), result: []byte(first.Answer)}
	if first.Outcome == audit.OK {
		end.delivers = first.ID
	}
	switch {
	case first.Outcome != audit.OK:
		end.result = nil
		next := "Read the record to check"
		if first.Clues != "" {
			next = "This server is asking the store what became of it, so repeat this call " + (&policy.Write{Deadline: first.Deadline}).When()
		}
		end.err = &UnknownOutcomeError{Row: first.ID, Message: fmt.Sprintf(
			"outcome unknown: the first call with this %s (row %d of the trail) is %s, and was not run again. %s",
			registry.ArgKey, first.ID, first.Outcome, next)}
	case first.Answer == "":
		end.result = changeNotice(lostResult)
	case first.AnswerIsPruned():
		end.result = changeNotice("that was more than 30 days ago, and its result is no longer kept")
	case c.mask != nil && first.Mask != c.mask.Hash():
		end.result = changeNotice("its result was made before your profile masked what it does now")
	case first.Tool != c.tool.Name:
		end.result = changeNotice(fmt.Sprintf("it was made by an earlier call of %s, whose answer was lost", first.Tool))
	}
	return end
}
