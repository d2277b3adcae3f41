package console

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A shownApproval is the ledger's, and the same in a merchant's words.
type shownApproval struct {
	ledger.Approval
	// CannotDecide says why the viewer may not, if so.
	CannotDecide string   `json:"cannot_decide,omitempty"`
	Agent        actor    `json:"agent"`
	Decider      *actor   `json:"decider,omitempty"`
	Headline     string   `json:"headline"`
	Why          []string `json:"why"`
	// LeftOutSummary names the rows that a yes does not cover.
	LeftOutSummary string `json:"left_out_summary,omitempty"`
	// Failure is set if the latest try to run the call failed.
	Failure *failure `json:"failure,omitempty"`
	// Run is set if the call was run together with this answer.
	Run *runOutcome `json:"run,omitempty"`
}

// A failure has our words in Why, and in Theirs what the store or a rule said.
type failure struct {
	Why    string `json:"why"`
	Theirs string `json:"theirs,omitempty"`
	// IsPartial says that some of a plan's changes were made.
	IsPartial bool `json:"is_partial,omitempty"`
}

// failureOf is nil unless the row is of a call that failed.
func failureOf(run audit.Row) *failure {
	if run.Outcome != audit.Error && run.Outcome != audit.Partial {
		return nil
	}
	if run.ResolvedBy != "" && run.Outcome == audit.Error {
		return &failure{Why: "The store did not answer, and it was later found not to have happened."}
	}
	why, theirs := whyRefused(run.Reason, cmp.Or(run.Values.Said, run.Detail))
	return &failure{Why: why, Theirs: theirs, IsPartial: run.Outcome == audit.Partial}
}

func (w wording) approval(a ledger.Approval, viewer service.Caller) shownApproval {
	shown := shownApproval{Approval: admin.ShownTo(viewer, a), Agent: w.actor(a.Caller), Decider: w.actorIfAny(a.DecidedBy)}
	shown.Why = w.whyHeld(shown.Grounds)
	shown.Headline, _ = w.headline(cmp.Or(a.Target, a.Tool), a.Summary, a.Parts)
	shown.LeftOutSummary = a.LeftOutSummary()
	if refusal, ok := errors.AsType[*service.Error](admin.MayDecide(viewer, &a)); ok {
		shown.CannotDecide = refusal.Message
	}
	return shown
}

// brief leaves out the parts that grow with a record or a plan.
func (a shownApproval) brief() shownApproval {
	a.Before, a.Lookups, a.Request, a.Arguments, a.Charges, a.Effects, a.LeftOut = nil, nil, nil, nil, nil, nil, nil
	return a
}

func (c *Console) listApprovals(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	status, page, brief := q.choice("status", "waiting", "all", "closed"), q.window(maxPage), q.flag("brief")
	filter := admin.ApprovalFilter{
		Waiting: status == "waiting", Closed: status == "closed", After: q.id("after"),
		OldestFirst: q.choice("order", "newest", "oldest") == "oldest", Limit: page.limit, Offset: page.offset,
	}
	if q.err != nil {
		return q.err
	}
	approvals, total, err := c.Admin.Approvals(r.Context(), filter)
	if err != nil {
		return err
	}
	runs, err := c.Admin.RunsOf(r.Context(), approvals...)
	if err != nil {
		return err
	}
	shown := make([]shownApproval, len(approvals))
	for i, a := range approvals {
		if shown[i] = words.approval(a, viewer.Caller); brief {
			shown[i] = shown[i].brief()
		}
		shown[i].Failure = failureOf(runs[a.ID])
	}
	return httpjson.Write(w, http.StatusOK, struct {
		Data []shownApproval `json:"data"`
		Meta audit.Meta      `json:"meta"`
	}{shown, audit.Meta{Total: total, Limit: page.limit, Offset: page.offset, Page: page.offset/page.limit + 1, TotalPages: (total + page.limit - 1) / page.limit}})
}

// approvalOf returns the one that the path names.
func (c *Console) approvalOf(r *http.Request) (*ledger.Approval, error) {
	id, err := pathID(r)
	if err != nil {
		return nil, err
	}
	return c.Admin.Approval(r.Context(), id)
}

func (c *Console) showApproval(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	a, err := c.approvalOf(r)
	if err != nil {
		return err
	}
	return httpjson.Data(w, words.approval(*a, viewer.Caller))
}
