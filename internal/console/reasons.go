package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// whyHeld puts an approval's reasons into a merchant's words. Those that it has
// are for the agent: they count in minor units, and name times in UTC.
func (w wording) whyHeld(a ledger.Approval) []string {
	charges := slices.Clone(a.Charges)
	for i := range charges {
		charges[i].Move = a.Moves[i]
	}
	excesses := w.excesses(a.Spends, charges)
	why := []string{}
	// The rules' own messages come first, and then one for each excess.
	for _, message := range a.Reasons[:max(0, len(a.Reasons)-len(excesses))] {
		why = append(why, asSentence(strings.Replace(message, "the effect of "+a.Tool, "what it changes", 1)))
	}
	return append(why, excesses...)
}

// excesses says each budget and limit that is passed, once.
func (w wording) excesses(spends []policy.Spend, charges []policy.Charge) (texts []string) {
	for _, s := range spends {
		if s.Amount > 0 && s.Used+s.Amount > s.Max {
			name, show := strings.ToLower(label(s.Budget)), w.budgetFigure(s.Budget)
			texts = append(texts, excess(show, name, show(s.Amount), s.Used, s.Max))
		}
	}
	over := slices.DeleteFunc(slices.Clone(charges), func(c policy.Charge) bool { return !c.Over() })
	slices.SortStableFunc(over, func(a, b policy.Charge) int { return cmp.Compare(b.Used+b.Amount, a.Used+a.Amount) })
	for len(over) > 0 {
		c, all := over[0], len(over)
		over = slices.DeleteFunc(over, func(other policy.Charge) bool { return other.Subject == c.Subject && other.Max == c.Max })
		text := excess(w.figure(c.Measure), subject(c.Subject), w.amount(c), c.Used, c.Max)
		if n := all - len(over); n > 1 {
			text += fmt.Sprintf(" That is the largest of %d changes that pass it.", n)
		}
		texts = append(texts, text)
	}
	return texts
}

// amount gives a price's move its direction, and the price that it is measured from.
func (w wording) amount(c policy.Charge) string {
	m, figure := c.Move, c.Measure.Show(c.Amount, w.currency)
	if m == nil {
		return figure
	}
	direction := "rise"
	if m.To < m.From {
		direction = "cut"
	}
	return fmt.Sprintf("A %s of %s, from %s to %s,", direction, figure, w.currency.Format(m.From), w.currency.Format(m.To))
}

func excess(show func(int64) string, subject, amount string, used, most int64) string {
	text := fmt.Sprintf("%s would pass the limit of %s on %s", amount, show(most), subject)
	if used > 0 {
		text += ", with " + show(used) + " used already"
	}
	return text + "."
}

// isMoney goes by the budget's amount, since a budget declares no unit.
func isMoney(b registry.Budget) bool { return strings.Contains(b.Amount.Source, "_minor") }

func (w wording) budgetFigure(name string) func(int64) string {
	for _, tool := range w.tools.All() {
		for _, b := range tool.Budgets {
			if b.Name == name && isMoney(b) {
				return w.currency.Format
			}
		}
	}
	return func(n int64) string { return strconv.FormatInt(n, 10) }
}

var refusals = map[policy.Reason]string{
	policy.UnknownTool:      "This server no longer has that tool.",
	policy.ShuttingDown:     "The server was shutting down.",
	policy.ReadOnly:         "The agent may only read.",
	policy.MissingRight:     "The agent is not allowed to do this.",
	policy.NotInProfile:     "The agent is not allowed to do this.",
	policy.NoProfile:        "This server does not have the agent's profile.",
	policy.UnverifiedCaller: "The agent's access has ended.",
	policy.RateLimited:      "The agent made too many requests in a minute.",
	policy.InvalidArguments: "The agent's request is not filled in properly.",
	policy.InvalidRequest:   "The agent's request is not filled in properly.",
	policy.Masked:           "The request would overwrite details that the agent cannot see.",
	policy.KeyConflict:      "It could be a repeat of an earlier change.",
	policy.RepeatInDoubt:    "It could be a repeat of an earlier change.",
	policy.LookupFailed:     "A record that it needs could not be read from the store.",
	policy.Paused:           "Changes are paused.",
	policy.OverLimit:        "It is over a limit that no approval can lift.",
	policy.OverBudget:       "It is over a limit that no approval can lift.",
	policy.TooLarge:         "It is too many changes at once.",
	policy.ChangedSince:     "Somebody else changed the record in the meantime.",
	policy.StalePlan:        "It was begun too long ago to be carried on.",
	policy.OutOfTime:        "It ran out of time. The agent can carry it on.",
	policy.NotUndoable:      "That change cannot be undone.",
	policy.NoModule:         "The store does not have that feature.",
	policy.PolicyFailed:     "One of the shop's rules could not be checked.",
	policy.ApprovalDenied:   "A person has denied this change.",
	policy.TooManyWaiting:   "Too many of this agent's requests are waiting for an answer.",
	policy.Busy:             "Another change to the same record has not finished.",
	policy.Cancelled:        "The agent called it off.",
	policy.TrailUnavailable: "The record of activity could not be reached.",
}

// whyRefused explains a reason of the trail. theirs is a message that may quote anybody.
func whyRefused(reason, message string) (why, theirs string) {
	switch code := policy.Reason(reason); {
	case refusals[code] != "":
		return refusals[code], ""
	case code == policy.Guard, code == policy.ProfileRule, code == policy.Unsafe:
		return "One of the shop's rules stops it.", message
	case reason == "no_answer":
		return "The store did not answer.", ""
	case reason == "taken_over":
		return "It stopped, and a later request carried it on.", ""
	}
	return "The store did not accept it.", strings.TrimPrefix(message, reason+": ")
}

// whyFailed explains an error of the dispatcher.
func whyFailed(err error) (why, theirs string) {
	if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok {
		return whyRefused(refusal.Reason, refusal.Message)
	}
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		return whyRefused("", refusal.Message)
	}
	return whyRefused("", err.Error())
}

// whyNoLonger explains the refusal of a held call. It passed its tool's checks then, so no rule is the cause.
func whyNoLonger(err error) (why, theirs string) {
	if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok && slices.Contains([]policy.Reason{policy.Guard, policy.Unsafe}, policy.Reason(refusal.Reason)) {
		return "Something has changed since the agent asked, and the request no longer fits the shop:", refusal.Message
	}
	return whyFailed(err)
}

// whyEnded explains what the trail says of a grant that no person ended.
func whyEnded(why string) string {
	switch {
	case strings.HasPrefix(why, "a used "):
		return "A code that the app may use only once was used again, so somebody may have a copy of it. Connect the app again if you still want it."
	case strings.HasPrefix(why, "the store no longer lets "):
		return "The person who connected it is no longer signed in to the store, or has lost the right to connect apps."
	}
	return asSentence(why)
}
