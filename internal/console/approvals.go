package console

import (
	"errors"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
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
}

func (w wording) approval(a ledger.Approval, viewer service.Caller) shownApproval {
	shown := shownApproval{Approval: a.ShownTo(viewer), Agent: w.actor(a.Caller), Decider: w.actorIfAny(a.DecidedBy)}
	shown.Why = w.whyHeld(shown.Approval)
	shown.Headline, _ = w.headline(a.Tool, strings.TrimSuffix(a.Summary, " ("+a.Customer+")"))
	if refusal, ok := errors.AsType[*service.Error](a.MayDecide(viewer)); ok {
		shown.CannotDecide = refusal.Message
	}
	return shown
}

// brief leaves out the parts that grow with a record or a plan.
func (a shownApproval) brief() shownApproval {
	a.Before, a.Lookups, a.Request, a.Arguments, a.Charges, a.Moves, a.Effects = nil, nil, nil, nil, nil, nil, nil
	return a
}

func (c *Console) listApprovals(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	q := queryOf(r)
	status, page, brief := q.choice("status", "waiting", "all", "closed"), q.window(maxPage), q.flag("brief")
	filter := ledger.ApprovalFilter{
		Waiting: status == "waiting", Closed: status == "closed", After: q.id("after"),
		OldestFirst: q.choice("order", "newest", "oldest") == "oldest", Limit: page.limit, Offset: page.offset,
	}
	if q.err != nil {
		return q.err
	}
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	approvals, total, err := c.Ledger.ApprovalPage(r.Context(), filter)
	if err != nil {
		return c.TrailDown(err)
	}
	shown := make([]shownApproval, len(approvals))
	for i, a := range approvals {
		if shown[i] = words.approval(a, viewer); brief {
			shown[i] = shown[i].brief()
		}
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
	a, err := c.Ledger.Approval(r.Context(), id)
	if err != nil {
		return nil, c.ledgerError(err)
	}
	return a, nil
}

func (c *Console) showApproval(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	a, err := c.approvalOf(r)
	if err != nil {
		return err
	}
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	return httpjson.Data(w, words.approval(*a, viewer))
}
