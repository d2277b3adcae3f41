package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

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

// roomForRows is in KiB, and holds the number of every row of the largest plan.
const roomForRows = 80

func (c *Console) decide(approve bool) handler {
	return c.worded(func(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
		id, err := pathID(r)
		if err != nil {
			return err
		}
		var body struct {
			Note string `json:"note"`
			Run  bool   `json:"run"`
			Seen string `json:"seen"`
			// LeaveOut has the numbers of parts.
			LeaveOut []int `json:"leave_out"`
		}
		if err := httpjson.ReadUpTo(w, r, roomForRows, &body); err != nil {
			return err
		}
		answer := admin.Answer{ID: id, Approve: approve, Run: body.Run, Note: body.Note, Seen: body.Seen, LeaveOut: body.LeaveOut}
		decided, err := c.Admin.Answer(r.Context(), viewer, answer)
		if err != nil {
			return err
		}
		shown := words.approval(*decided, viewer.Caller)
		if body.Run {
			shown.Run = c.run(r.Context(), viewer, decided, words)
			if now, err := c.Admin.Approval(r.Context(), id); err == nil {
				shown.Status = now.Status
			}
		}
		shown.Effects = nil
		return httpjson.Data(w, shown)
	})
}

// run goes on if the approver's phone drops the connection: they have said yes.
func (c *Console) run(ctx context.Context, by auth.Caller, a *ledger.Approval, words wording) *runOutcome {
	result, err := c.Admin.Run(context.WithoutCancel(ctx), by, a)
	if err == nil {
		return &runOutcome{Result: result}
	}
	failed := &runOutcome{Error: err.Error()}
	if held, ok := errors.AsType[*dispatcher.HeldError](err); ok {
		failed.Why, failed.HeldAs = "Nothing was changed. The record changed at the last moment, so it needs a new answer.", held.ApprovalID
	} else if partial, ok := errors.AsType[*dispatcher.PartialError](err); ok {
		failed.Why = fmt.Sprintf("It stopped after %d of %d changes. The agent can carry it on.", partial.Made, partial.Total)
	} else if errors.Is(err, service.ErrOutcomeUnknown) {
		const inDoubt = "The store did not answer, so this may or may not have happened. This server asks the store, and Activity shows what it finds."
		failed.Why = strings.Join(append([]string{inDoubt}, words.adviceOnTool(cmp.Or(a.Target, a.Tool))...), " ")
	} else {
		failed.Why, failed.Theirs = whyFailed(err)
		failed.Why = "Nothing was changed. " + failed.Why
	}
	return failed
}

func (c *Console) withdraw(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	id, err := pathID(r)
	if err != nil {
		return err
	}
	if _, err := c.Admin.Withdraw(r.Context(), viewer, id); err != nil {
		return err
	}
	return c.worded(c.showApproval)(w, r, viewer)
}
