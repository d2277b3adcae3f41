package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type shownApproval struct {
	ledger.Approval
	// CannotDecide says why the viewer may not, if so.
	CannotDecide string `json:"cannot_decide,omitempty"`
}

func (c *Console) listApprovals(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	status := r.URL.Query().Get("status")
	if status != "" && status != "waiting" && status != "all" {
		return httpjson.Invalid(errors.New("status must be waiting or all"))
	}
	approvals, err := c.Ledger.Approvals(r.Context(), status != "all")
	if err != nil {
		return c.TrailDown(err)
	}
	shown := make([]shownApproval, len(approvals))
	for i, a := range approvals {
		shown[i] = show(a, viewer)
	}
	return httpjson.Data(w, shown)
}

func show(a ledger.Approval, viewer service.Caller) shownApproval {
	shown := shownApproval{Approval: a.ShownTo(viewer)}
	if refusal, ok := errors.AsType[*service.Error](a.MayDecide(viewer)); ok {
		shown.CannotDecide = refusal.Message
	}
	return shown
}

func approvalID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return 0, httpjson.Invalid(errors.New("the approval's id must be an integer"))
	}
	return id, nil
}

// ledgerError passes a refusal on, and keeps the database's own words in the log.
func (c *Console) ledgerError(err error) error {
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		return refusal
	}
	return c.TrailDown(err)
}

func (c *Console) showApproval(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	id, err := approvalID(r)
	if err != nil {
		return err
	}
	a, err := c.Ledger.Approval(r.Context(), id)
	if err != nil {
		return c.ledgerError(err)
	}
	return httpjson.Data(w, show(*a, viewer))
}

// A decidedApproval has Run if the call was run too.
type decidedApproval struct {
	ledger.Approval
	Run *runOutcome `json:"run,omitempty"`
}

// A runOutcome has the call's result, or the text of its error.
type runOutcome struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

func (c *Console) decide(approve bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		id, err := approvalID(r)
		if err != nil {
			return err
		}
		var body struct {
			Note string `json:"note"`
			Run  bool   `json:"run"`
		}
		if err := httpjson.Read(w, r, &body); err != nil {
			return err
		}
		if body.Run && !approve {
			return httpjson.Invalid(errors.New("a denied call cannot be run"))
		}
		decided, err := c.Ledger.Decide(r.Context(), ledger.Answer{ID: id, Approve: approve, Run: body.Run, Note: body.Note, By: viewer, Transport: "http"})
		if err != nil {
			return c.ledgerError(err)
		}
		var run *runOutcome
		if body.Run {
			run = c.run(r.Context(), decided)
			if now, err := c.Ledger.Approval(r.Context(), id); err == nil {
				decided.Status = now.Status
			}
		}
		return httpjson.Data(w, decidedApproval{decided.ShownTo(viewer), run})
	}
}

// run goes on if the approver's phone drops the connection: they have said yes.
func (c *Console) run(ctx context.Context, a *ledger.Approval) *runOutcome {
	result, err := c.Run(context.WithoutCancel(ctx), a, auth.From(ctx))
	if err != nil {
		return &runOutcome{Error: err.Error()}
	}
	return &runOutcome{Result: result}
}
