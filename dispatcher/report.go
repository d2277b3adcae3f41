package dispatcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// outcome is the plan's result if every change has been made. Otherwise it says
// what was done, what failed and what is left.
func (j *job) outcome() outcome {
	byState := map[state][]string{}
	for _, seq := range slices.Sorted(maps.Keys(j.results)) {
		r := j.results[seq]
		byState[r.state] = append(byState[r.state], r.describe())
	}
	total := j.plan.Size() - len(byState[needless])
	if len(j.made) == total {
		end := j.c.planResult(j.plan, j.planID, j.made)
		end.addNotices(j.plan.Tool, j.notices)
		return end
	}
	if j.stored == nil && len(j.made)+len(byState[inDoubt]) == 0 {
		return j.nothingMade(byState)
	}
	key := cmp.Or(j.c.key, ledger.PlanKey(j.planID))
	if j.stored != nil {
		key = j.stored.Key
	}
	lines := []string{fmt.Sprintf("%d of %d changes were made (row %d of the trail).", len(j.made), total, j.planID)}
	list := func(s state, title string) {
		if len(byState[s]) > 0 {
			lines = append(lines, title+": "+policy.Briefly(byState[s], mostListed)+".")
		}
	}
	list(failed, "Failed")
	list(inDoubt, "May or may not have been made, and will not be sent again unless a person settles its row")
	list(leftAlone, "Left alone")
	reason := string(policy.ChangedSince)
	if j.stop != nil {
		reason = cmp.Or(failure(j.stop).reason, "no_answer")
	} else if len(byState[inDoubt]) > 0 {
		reason = "no_answer"
	}
	if refusal, ours := errors.AsType[*policy.Refusal](j.stop); ours {
		lines = append(lines, "Stopped: "+withoutNothingChanged(j.c.refusalForAgent(refusal))+".")
	}
	left := total - len(j.made) - len(byState[failed]) - len(byState[inDoubt]) - len(byState[leftAlone])
	if left > 0 {
		lines = append(lines, fmt.Sprintf("%d are left.", left))
	}
	if left+len(byState[failed]) > 0 {
		lines = append(lines, fmt.Sprintf("To carry on, repeat this call with the %s %q within 24 hours.", registry.ArgKey, key))
	}
	lines = append(lines, "Another idempotency key would start afresh, and make the finished changes a second time.")
	partial := &PartialError{Row: j.planID, IdempotencyKey: key, Made: len(j.made), Total: total, Message: strings.Join(lines, " ")}
	return outcome{err: partial, state: audit.Partial, reason: reason}
}

// refusalOfRest keeps the agent from thinking that none of a stored plan has run.
func (j *job) refusalOfRest(refusal *policy.Refusal) *policy.Refusal {
	rest := *refusal
	rest.Message = fmt.Sprintf("%d of %d changes were made earlier (row %d of the trail), and only the %s %q carries on without making them again. The rest is refused: %s",
		len(j.made), j.plan.Size(), j.stored.ID, registry.ArgKey, j.stored.Key, withoutNothingChanged(refusal.Message))
	return &rest
}

func (j *job) nothingMade(byState map[state][]string) outcome {
	if refusal, ours := errors.AsType[*serviceError](j.stop); ours && len(byState[failed]) > 0 {
		return failure(&serviceError{code: refusal.code, refusal: refusal.refusal, text: "nothing was changed. Failed: " + policy.Briefly(byState[failed], mostListed)})
	}
	if j.stop != nil {
		return failure(j.stop)
	}
	return failure(policy.Refusef(policy.ChangedSince, "nothing was changed. Left alone: %s. Repeat the call if the change is still wanted", policy.Briefly(byState[leftAlone], mostListed)))
}

func (r result) describe() string {
	switch {
	case r.state == inDoubt:
		return fmt.Sprintf("%s (row %d)", r.summary, r.row)
	case r.why != "":
		return fmt.Sprintf("%s (%s)", r.summary, r.why)
	}
	return r.summary
}

// A refusal is worded for a call of one change, of which this would be true.
var nothingChanged = regexp.MustCompile(`(?i)[;,.]? (so )?((the call did not run and )?nothing was changed|this call did not run|before it was sent)`)

func withoutNothingChanged(message string) string {
	return strings.TrimSuffix(nothingChanged.ReplaceAllString(message, ""), ".")
}
