package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// outcome is the plan's result if every change has been made. Otherwise it says
// what was done, what failed and what is left.
func (j *job) outcome(ctx context.Context, planID int64) outcome {
	if j.undo != nil {
		return j.undoOutcome(ctx)
	}
	byState := map[state][]string{}
	var settling *policy.Write
	for _, seq := range slices.Sorted(maps.Keys(j.results)) {
		r := j.results[seq]
		if r.settles != nil && (settling == nil || r.settles.Deadline.After(settling.Deadline)) {
			settling = r.settles
		}
		byState[r.state] = append(byState[r.state], r.describe())
	}
	total := j.plan.Size() - len(byState[needless])
	if len(j.made) == total {
		end := j.result(planID)
		end.addNotices(j.plan.Tool, append(leftOutNotice(j.plan), j.notices.List()...))
		return end
	}
	if j.stored == nil && len(j.made)+len(byState[inDoubt]) == 0 {
		return j.nothingMade(byState)
	}
	key := cmp.Or(j.c.key, ledger.PlanKey(planID))
	if j.stored != nil {
		key = j.stored.Key
	}
	lines := []string{fmt.Sprintf("%d of %d changes were made (row %d of the trail).", len(j.made), total, planID)}
	list := func(s state, title string) {
		if len(byState[s]) > 0 {
			lines = append(lines, title+": "+sentence.Briefly(byState[s], mostListed)+".")
		}
	}
	list(failed, "Failed")
	list(inDoubt, "May or may not have been made, and will not be sent again before its row is settled")
	if settling != nil {
		lines = append(lines, "This server settles what the store proves, some at once and the rest "+settling.When()+".")
	}
	list(leftAlone, "Left alone")
	reason := string(policy.ChangedSince)
	if len(byState[failed]) > 0 {
		reason = string(policy.Busy)
	}
	if j.rejection != nil {
		reason = j.rejection.Code
	}
	if j.stop != nil || len(byState[inDoubt]) > 0 {
		reason = j.stopReason()
	}
	if _, ours := errors.AsType[*policy.Refusal](j.stop); ours {
		lines = append(lines, "Stopped: "+strings.TrimSuffix(j.stopCause(), ".")+".")
	}
	left := total - len(j.made) - len(byState[failed]) - len(byState[inDoubt]) - len(byState[leftAlone])
	if left > 0 {
		lines = append(lines, fmt.Sprintf("%d are left.", left))
	}
	if j.rejection != nil && j.stop == nil {
		lines = append(lines, "Mend what the store has refused, and send only those rows.")
	}
	if (left+len(byState[failed])-j.rejected > 0 || settling != nil) && reason != string(policy.UnverifiedCaller) {
		lines = append(lines, fmt.Sprintf("To carry on, repeat this call with the %s %q within 24 hours.", registry.ArgKey, key))
	}
	lines = slices.Concat(lines, leftOutNotice(j.plan), j.notices.List())
	partial := &PartialError{Row: planID, IdempotencyKey: key, Made: len(j.made), Total: total, Message: strings.Join(lines, " ")}
	return outcome{err: partial, state: audit.Partial, reason: reason}
}

func (j *job) result(planID int64) outcome {
	if j.plan.Batch != nil {
		return j.batchResult(planID)
	}
	return j.c.planResult(j.plan, planID, j.made)
}

// refusalOfRest keeps the agent from thinking that none of a stored plan has run.
func (j *job) refusalOfRest(refusal *policy.Refusal) *policy.Refusal {
	message := fmt.Sprintf("%d of %d changes were made earlier (row %d of the trail), and only the %s %q carries on without making them again. "+
		"The rest is refused: %s", len(j.made), j.plan.Size(), j.stored.ID, registry.ArgKey, j.stored.Key, j.c.causeForAgent(refusal))
	return &policy.Refusal{Reason: refusal.Reason, Message: message, InPlan: true}
}

// stopReason is the trail's code for what stopped the plan.
func (j *job) stopReason() string { return cmp.Or(failure(j.stop).reason, noAnswer) }

// stopCause says what stopped the plan, and not that nothing was changed.
func (j *job) stopCause() string {
	if refusal, ours := errors.AsType[*policy.Refusal](j.stop); ours {
		return j.c.causeForAgent(refusal)
	}
	return j.c.forAgent(j.stop.Error())
}

func (j *job) nothingMade(byState map[state][]string) outcome {
	cause := j.stop
	if cause == nil && j.rejection != nil {
		cause = newServiceError(j.rejection)
	}
	if refusal, ours := errors.AsType[*serviceError](cause); ours && len(byState[failed]) > 0 {
		return failure(&serviceError{code: refusal.code, refusal: refusal.refusal, text: "nothing was changed. Failed: " + sentence.Briefly(byState[failed], mostListed)})
	}
	if j.stop != nil {
		return failure(j.stop)
	}
	if len(byState[failed]) > 0 {
		return failure(&policy.Refusal{Reason: policy.Busy, Message: sentence.Briefly(byState[failed], mostListed)})
	}
	return failure(policy.Refusef(policy.ChangedSince, "Left alone: %s", sentence.Briefly(byState[leftAlone], mostListed)))
}

func (r result) describe() string {
	if r.number != 0 {
		r.summary = fmt.Sprintf("batch row %d, %s", r.number, r.summary)
	}
	switch {
	case r.state == inDoubt:
		return fmt.Sprintf("%s (row %d)", r.summary, r.row)
	case r.why != nil:
		return fmt.Sprintf("%s (%s)", r.summary, r.why)
	}
	return r.summary
}
