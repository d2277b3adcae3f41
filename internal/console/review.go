package console

import (
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A verdict says what a yes would do now.
type verdict string

const (
	wouldRun    verdict = "run"
	wouldRefuse verdict = "refuse"
	// replaced says that the agent has asked again, under another approval.
	replaced verdict = "replaced"
	// An unchecked call was not judged again: it is closed, its arguments were not kept, or the viewer may not see it.
	unchecked verdict = "unchecked"
)

// A shownReview is all that a person needs in order to decide.
type shownReview struct {
	Approval shownApproval `json:"approval"`
	Would    verdict       `json:"would"`
	// Obstacles say why it would be refused, and Theirs is what the store or a rule said.
	Obstacles []string `json:"obstacles,omitempty"`
	Theirs    string   `json:"theirs,omitempty"`
	Successor int64    `json:"successor,omitempty"`
	// Seen goes back with a yes. It is empty if a yes would be of no use.
	Seen string `json:"seen,omitempty"`
	// Earlier is the headline that was first held, if that differs.
	Earlier string `json:"earlier,omitempty"`
	// EarlierWhy is why it was first held, if that differs.
	EarlierWhy []string `json:"earlier_why,omitempty"`
	// Record is as it is now if Fresh, and else as it was when the call was held. Since says how it has changed.
	Fresh  bool    `json:"fresh"`
	Record []field `json:"record"`
	Since  []field `json:"since"`
	Panel  string  `json:"panel,omitempty"`
	impact
	// Asked has the arguments of a plan of several.
	Asked []field `json:"asked,omitempty"`
	// Effects is a page of the Listed ones. Changed counts those that differ from what was first held.
	Effects []shownEffect `json:"effects"`
	Listed  int           `json:"listed"`
	Changed int           `json:"changed"`
	// Choice is set if a yes can leave rows out.
	Choice *choice `json:"choice,omitempty"`
	// Next is another approval that waits.
	Next int64 `json:"next,omitempty"`
	// Row is that of the latest call which tried to use the approval.
	Row     int64         `json:"row,omitempty"`
	Outcome audit.Outcome `json:"outcome,omitempty"`
}

func (c *Console) showReview(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	page := q.window(25)
	if q.err != nil {
		return q.err
	}
	held, err := c.approvalOf(r)
	if err != nil {
		return err
	}
	review, err := c.Admin.Review(r.Context(), viewer, held)
	if err != nil {
		return err
	}
	shown := c.describe(words, held, review, viewer.Caller, page)
	shown.addVerdict(words, held, review)
	runs, err := c.Admin.RunsOf(r.Context(), *held)
	if err != nil {
		return err
	}
	run := runs[held.ID]
	shown.Row, shown.Outcome, shown.Approval.Failure = run.ID, run.Outcome, failureOf(run)
	if shown.Next, err = c.Admin.NextWaiting(r.Context(), held.ID); err != nil {
		return err
	}
	return httpjson.Data(w, shown)
}

// describe goes by the fresh plan if that changes anything, and else by what was held.
func (c *Console) describe(words wording, held *ledger.Approval, review *ledger.Review, viewer service.Caller, page window) shownReview {
	then := words.approval(*held, viewer)
	now, shown := then, shownReview{impact: unknownImpact, Since: []field{}}
	var name string
	var product, order map[string]any
	if review != nil && review.HasEffects() {
		p := review.Attempt.Plan
		now, shown.impact = words.approval(review.Now(held), viewer), words.impactOf(p)
		shown.Fresh, shown.Since = true, words.differences(objectOf(then.Before), objectOf(now.Before), review.Attempt.Claim.Records.Volatile)
		if e := p.Main(); e != nil && now.Before != nil {
			name, product, order = e.Record, e.Related("product"), e.Related("order")
		}
		if e := p.Only(); e != nil && now.Before != nil {
			now.Effects = []ledger.ShownEffect{{Summary: now.Headline, Record: e.Record, Input: ledger.Encoded(inputOf(now.Request)), Before: ledger.Encoded(e.Values())}}
		}
	}
	// A plan without some of its rows reads differently, though nothing has changed.
	isWhole := held.LeftOut == nil
	if isWhole && now.Headline != then.Headline {
		shown.Earlier = then.Headline
	}
	if isWhole && !slices.Equal(now.Why, then.Why) {
		shown.EarlierWhy = then.Why
	}
	record := objectOf(now.Before)
	shown.Approval, shown.Record, shown.Panel = now.brief(), words.facts(record, product), c.panelLinkOf(name, record, order)
	shown.addEffects(words, then, now, page)
	if held.Status == ledger.Waiting {
		shown.Choice = choiceOf(now.Effects)
	}
	return shown
}

func (shown *shownReview) addVerdict(words wording, held *ledger.Approval, review *ledger.Review) {
	shown.Seen = admin.Fingerprint(held, review)
	switch {
	case review == nil:
		shown.Would = unchecked
	case review.Refusal != nil:
		why, theirs := whyNoLonger(review.Refusal)
		shown.Would, shown.Obstacles, shown.Theirs = wouldRefuse, []string{why}, theirs
		if refusal := review.Judged.Refusal; refusal != nil {
			shown.Obstacles = append(shown.Obstacles, words.excesses(refusal.Excess)...)
		}
	case !review.Runs():
		shown.Would, shown.Obstacles = wouldRefuse, []string{"The agent has made this change already."}
	case !review.HasEffects():
		shown.Would, shown.Obstacles = wouldRefuse, []string{"Nothing is left for it to change."}
	case review.Successor(held) != 0:
		shown.Would, shown.Successor = replaced, review.Successor(held)
	default:
		shown.Would = wouldRun
	}
}
