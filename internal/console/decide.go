package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A decidedApproval has Run if the call was run too.
type decidedApproval struct {
	ledger.Approval
	Run *runOutcome `json:"run,omitempty"`
}

// A runOutcome has the call's result, or the text of its error.
type runOutcome struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Why puts the error into a merchant's words, and Theirs is what the store or a rule said.
	Why    string `json:"why,omitempty"`
	Theirs string `json:"theirs,omitempty"`
	// HeldAs is the approval that the call now waits for, if it was held again.
	HeldAs int64 `json:"held_as,omitempty"`
}

func (c *Console) decide(approve bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		id, err := pathID(r)
		if err != nil {
			return err
		}
		var body struct {
			Note string `json:"note"`
			Run  bool   `json:"run"`
			Seen string `json:"seen"`
		}
		if err := httpjson.Read(w, r, &body); err != nil {
			return err
		}
		if body.Run && !approve {
			return httpjson.Invalid(errors.New("a denied call cannot be run"))
		}
		answer := ledger.Answer{ID: id, Approve: approve, Run: body.Run, Note: body.Note, By: viewer, Transport: "http"}
		if approve && body.Seen != "" {
			if answer.Seen, err = c.checkSeen(r, viewer, body.Seen); err != nil {
				return err
			}
		}
		decided, err := c.Ledger.Decide(r.Context(), answer)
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

var errStale = httpjson.Error(http.StatusConflict, "stale", "something has changed since you looked, so nothing was approved; look at it again")

// checkSeen judges the call once more, and returns that review if it is the one that the person saw.
func (c *Console) checkSeen(r *http.Request, viewer service.Caller, seen string) (*ledger.Review, error) {
	held, err := c.approvalOf(r)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(held.MayDecide(viewer), held.CheckAgent()); err != nil {
		return nil, err
	}
	review, err := c.review(r.Context(), held, viewer)
	if err != nil {
		return nil, err
	}
	if seen != fingerprint(held, review) {
		return nil, errStale
	}
	return review, nil
}

// run goes on if the approver's phone drops the connection: they have said yes.
func (c *Console) run(ctx context.Context, a *ledger.Approval) *runOutcome {
	result, err := c.Run(context.WithoutCancel(ctx), a, auth.From(ctx))
	if err == nil {
		return &runOutcome{Result: result}
	}
	failed := &runOutcome{Error: err.Error()}
	if held, ok := errors.AsType[*dispatcher.HeldError](err); ok {
		failed.Why, failed.HeldAs = "Nothing was changed. The record changed at the last moment, so it needs a new answer.", held.ApprovalID
	} else if partial, ok := errors.AsType[*dispatcher.PartialError](err); ok {
		failed.Why = fmt.Sprintf("It stopped after %d of %d changes. The agent can carry it on.", partial.Made, partial.Total)
	} else if errors.Is(err, service.ErrOutcomeUnknown) {
		failed.Why = "The store did not answer, so this may or may not have happened. Check in the store before anybody tries again."
	} else {
		failed.Why, failed.Theirs = whyFailed(err)
		failed.Why = "Nothing was changed. " + failed.Why
	}
	return failed
}

func (c *Console) withdraw(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	id, err := pathID(r)
	if err != nil {
		return err
	}
	a, err := c.Ledger.Withdraw(r.Context(), id, viewer, "http")
	if err != nil {
		return c.ledgerError(err)
	}
	return httpjson.Data(w, a.ShownTo(viewer))
}
