package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// This file words refusals and holds for an agent. The console has a merchant's words.

// Cause says why the call is refused, and nothing of what follows from that.
func (r *Refusal) Cause() string {
	switch {
	case r.Reason == Paused && r.Message == "":
		return "a person has paused your writes"
	case r.Rows != nil:
		return r.DescribeRows((*Refusal).Cause)
	case r.Excess != nil && r.Reason == OverLimit:
		return "over the limit: " + strings.Join(describeExcesses(r.Excess), "; ")
	case r.Excess != nil:
		return "over budget: " + strings.Join(describeExcesses(r.Excess), "; ")
	case r.Denial != nil && r.Denial.Note != "":
		return fmt.Sprintf("a person denied this call (approval %d, by %s): %s", r.Denial.ID, r.Denial.By, r.Denial.Note)
	case r.Denial != nil:
		return fmt.Sprintf("a person denied this call (approval %d, by %s)", r.Denial.ID, r.Denial.By)
	case r.Write != nil && r.Reason == Busy:
		return fmt.Sprintf("an earlier write to the same record (row %d of the trail) has no known outcome and may still land", r.Write.Row)
	case r.Write != nil:
		return describeDuplicate(r.Write)
	case r.Quoting != nil:
		return r.Message + ": " + r.Quoting.Error()
	}
	return r.Message
}

func describeDuplicate(w *Write) string {
	switch w.State {
	case Made:
		return fmt.Sprintf("the same request was made a moment ago (row %d of the trail), while this one was on its way", w.Row)
	case InBatch:
		return fmt.Sprintf("one of these changes was made by row %d of the trail; leave it out", w.Row)
	case Undelivered:
		return fmt.Sprintf("the same change was made by row %d of the trail, whose answer was lost", w.Row)
	default:
		return fmt.Sprintf("the same request is on the trail as row %d with the outcome %s, so it may already have taken effect", w.Row, w.State)
	}
}

// endings follow the cause when the whole call is refused. A cause without one speaks for itself.
var endings = map[Reason]string{
	TrailUnavailable: ", so the call did not run and nothing was changed; try again later",
	ShuttingDown:     "; nothing was changed",
	LookupFailed:     "; nothing was changed",
	Cancelled:        " before it was sent; nothing was changed",
	ChangedSince:     ". Nothing was changed; repeat the call if the change is still wanted",
	Busy:             "; nothing was changed, so try again in a minute",
	Overloaded:       "; nothing was changed, so try again in a minute",
	TooLarge:         ", so nothing was changed; narrow the filter or shorten the list, and do the rest in further calls",
	BadRows:          ". No row was changed; mend those or leave them out, and send the batch again",
	Paused:           ", so nothing was changed; you can still read. Tell them what you wanted to do",
	OverLimit:        ". Nothing was changed; tell a person rather than splitting the call",
	OverBudget:       ". Nothing was changed; tell a person rather than splitting the call",
	ApprovalDenied:   ". Nothing was changed; do not try it again",
	TooManyWaiting:   ". Nothing was changed; ask a person to answer those first",
}

// Ending says that nothing was changed, and what the agent can do. It may be "".
func (r *Refusal) Ending() string {
	switch {
	case r.InPlan:
		return ""
	case r.Advice != "":
		return ", so this call did not run. " + r.Advice
	case r.Write != nil && r.Reason == Busy:
		return "; nothing was changed, so try again " + r.Write.When()
	case r.Write != nil:
		return ". This call changed nothing" + adviceOnDuplicate(r.Write)
	}
	return endings[r.Reason]
}

// When says from when a write in doubt should be out of the way.
func (w *Write) When() string {
	if w.Deadline.Before(time.Now()) {
		return "in a minute"
	}
	return "after " + w.Deadline.UTC().Format(time.RFC3339)
}

func adviceOnDuplicate(w *Write) string {
	switch w.State {
	case Made, InBatch:
		return ""
	case Running:
		return ". Wait for that one's answer; until then, the record may not show it"
	case Undelivered:
		return "; to get that answer, repeat it without an " + registry.ArgKey
	default:
	}
	if w.Settles {
		return ". This server is asking the store what became of it, so repeat this call " + w.When()
	}
	advice := ". Read the record to check"
	if !w.Deadline.IsZero() {
		advice += ", but not before " + w.Deadline.UTC().Format(time.RFC3339) + ", until when it may still land"
	}
	return advice + fmt.Sprintf(". To do it again on purpose, repeat the call with a new %s, "+
		"or have a person settle the row with \"mcpctl audit resolve %d ok|error\"", registry.ArgKey, w.Row)
}

func (r *Refusal) Error() string { return r.Cause() + r.Ending() }

// Reasons says why a person is needed.
func (g Grounds) Reasons() (reasons []string) {
	reasons = append(g.HoldTexts(Hold.String), describeExcesses(g.Charges)...)
	if r := g.Repeats; r != nil {
		reasons = append(reasons, fmt.Sprintf("the same change was made at %s (row %d of the trail), and this would make it again", r.At.UTC().Format(time.RFC3339), r.Row))
	}
	return reasons
}

func (h Hold) String() string {
	switch h.Kind {
	case UnknownEffect:
		return "the effect of " + h.Text + " is not known, so no limit can judge it"
	case Unreadable:
		return "you may not read the " + h.Text + ", so no limit can judge this change"
	case NearLeftOut:
		return "a person left a change like this one out of approval " + h.Text
	case UndoesApproved:
		return "a person approved the change that this takes back"
	default:
		return h.Text
	}
}

func describeExcesses(charges []Charge) (texts []string) {
	for _, e := range Excesses(charges) {
		texts = append(texts, e[0].describe()+e.describeRest())
	}
	return texts
}

// describe says which limit, how much is left, and when it renews.
func (c Charge) describe() string {
	show := func(figure int64) string { return c.Unit.Show(figure, c.currency) }
	if !c.Limit.Covers(c.currency) {
		return fmt.Sprintf("the limit on %s has no amount in %s, so %s needs a person", c.Subject, c.currency, show(c.Amount))
	}
	text := fmt.Sprintf("%s would pass the limit of %s on %s", show(c.Amount), show(c.Max), c.Subject)
	switch {
	case c.Record != "" && c.Measure.Budget() != "":
		text += " for " + c.Record
	case c.Name() != "":
		text += " (" + c.Name() + ")"
	}
	if c.With > 0 {
		text += ", together with " + c.Stack.Describe(show(c.With))
	}
	if c.Price != nil && !c.oldest.IsZero() {
		text += ", measured from where the price stood before agents' earlier changes"
		if c.Limit.Per > 0 {
			text += "; those stop counting from " + c.renewal()
		}
	}
	if c.IsLevel() {
		return text
	}
	text += ", of which " + show(max(0, c.Max-c.Used)) + " is left"
	switch {
	case c.Limit.Per == 0:
		return text + " (it does not renew)"
	case c.Amount > c.Max:
		return text + " (waiting will not help)"
	}
	return text + " (it renews from " + c.renewal() + ")"
}

// Name is what people call the charge's record, or "".
func (c Charge) Name() string { return cmp.Or(c.Label, c.Record) }

// Describe words the other reduction, which has this depth.
func (s Stack) Describe(depth string) string {
	if s == OnCodes {
		return "a code for " + depth + " off that an agent has made"
	}
	return "a cut or a sale of " + depth + " that an agent has made"
}

func (c Charge) renewal() string { return c.oldest.Add(c.Limit.Per).UTC().Format(time.RFC3339) }

// describeRest counts the charges, and names a few of the records after the first.
func (e Excess) describeRest() string {
	const mostNamed = 3
	if len(e) == 1 {
		return ""
	}
	text := fmt.Sprintf("; that is the largest of %d changes that pass this limit", len(e))
	var records []string
	for _, c := range e[1:] {
		if c.Record != "" && c.Record != e[0].Record && len(records) < mostNamed && !slices.Contains(records, c.Name()) {
			records = append(records, c.Name())
		}
	}
	if records == nil {
		return text
	}
	return text + ", which include " + sentence.List(records)
}
