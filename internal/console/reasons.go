package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// whyHeld puts an approval's grounds into a merchant's words.
func (w wording) whyHeld(grounds policy.Grounds) []string {
	why := []string{}
	if r := grounds.Repeats; r != nil {
		why = append(why, "The same change was made on "+r.At.In(w.zone()).Format("2 Jan at 15:04")+". Approving this makes it a second time.")
	}
	return slices.Concat(why, grounds.HoldTexts(whyHold), w.excesses(grounds.Charges))
}

func whyHold(hold policy.Hold) string {
	switch hold.Kind {
	case policy.UnknownEffect:
		return "What it changes is not known, so no limit can judge it."
	case policy.Unreadable:
		return "The agent may not read the " + hold.Text + ", so no limit can judge this change."
	case policy.NearLeftOut:
		return "A change like this one was left out of an earlier request."
	case policy.UndoesApproved:
		return "A person approved the change that this takes back."
	default:
		return asSentence(hold.Text)
	}
}

// excesses says each limit that is passed, once.
func (w wording) excesses(charges []policy.Charge) (texts []string) {
	for _, excess := range policy.Excesses(charges) {
		c := excess[0]
		subject := c.Subject
		if name := c.Measure.Budget(); name != "" {
			subject = strings.ToLower(label(name))
		}
		text := fmt.Sprintf("%s would pass the limit of %s on %s", w.amount(c), c.Unit.Show(c.Max, w.currency), subject)
		if c.Label != "" {
			text += " (" + c.Label + ")"
		}
		if c.With > 0 {
			text += ", together with " + c.Stack.Describe(c.Unit.Show(c.With, w.currency))
		}
		if c.Used > 0 {
			text += ", with " + c.Unit.Show(c.Used, w.currency) + " used already"
		}
		if text += "."; len(excess) > 1 {
			text += fmt.Sprintf(" That is the largest of %d changes that pass it.", len(excess))
		}
		texts = append(texts, text)
	}
	return texts
}

// amount gives a price's move its direction, and the price that it is measured from.
func (w wording) amount(c policy.Charge) string {
	m, figure := c.Move, c.Unit.Show(c.Amount, w.currency)
	if m == nil || c.With > 0 {
		return figure
	}
	direction := "rise"
	if m.To < m.From {
		direction = "cut"
	}
	if m.Present != nil {
		return fmt.Sprintf("Going from %s to %s, which is a %s of %s since the earlier price of %s,",
			w.currency.Format(*m.Present), w.currency.Format(m.To), direction, figure, w.currency.Format(m.From))
	}
	return fmt.Sprintf("A %s of %s, from %s to %s,", direction, figure, w.currency.Format(m.From), w.currency.Format(m.To))
}

var endCauses = map[auth.EndCause]string{
	auth.TokenReplayed: "A code that the app may use only once was used again, so somebody may have a copy of it. " +
		"Connect the app again if you still want it.",
	auth.SignInEnded: "The person who connected it is no longer signed in to the store, or has lost the right to connect apps.",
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
	policy.UnfinishedPlan:   "It would repeat a part of an earlier job that is not finished.",
	policy.OutOfTime:        "It ran out of time. The agent can carry it on.",
	policy.NotUndoable:      "That change cannot be undone.",
	policy.NoModule:         "The store does not have that feature.",
	policy.PolicyFailed:     "One of the shop's rules could not be checked.",
	policy.ApprovalDenied:   "A person has denied this change.",
	policy.TooManyWaiting:   "Too many of this agent's requests are waiting for an answer.",
	policy.TakenOver:        "It stopped, and a later request carried it on.",
	policy.Busy:             "Another change to the same record has not finished.",
	policy.Overloaded:       "The server was busy with other large changes. That passes, so look again in a minute.",
	policy.Cancelled:        "The agent called it off.",
	policy.TrailUnavailable: "The record of activity could not be reached.",
}

// whyRefused explains a reason of the trail. theirs is a message that may quote anybody.
func whyRefused(reason, message string) (why, theirs string) {
	switch code := policy.Reason(reason); {
	case refusals[code] != "":
		return refusals[code], ""
	case code == policy.Guard, code == policy.ProfileRule, code == policy.Unsafe, code == policy.NotConfirmed:
		return "One of the shop's rules stops it.", message
	case reason == "no_answer":
		return "The store did not answer.", ""
	}
	return "The store did not accept it.", message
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
