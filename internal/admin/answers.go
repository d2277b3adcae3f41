package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Answer is a person's answer to an approval.
type Answer struct {
	ID      int64
	Approve bool
	// Run says that the call is about to be run, for which an earlier yes will do.
	Run  bool
	Note string
	// Seen is the Fingerprint of a review that the person was shown, which a yes then covers.
	// Without it, a yes covers the call as it was held.
	Seen string
	// LeaveOut has the numbers of the parts that a yes does not cover.
	LeaveOut []int
}

// maxNote is in bytes, and has room for 500 characters of any script.
const maxNote = 2000

var errStale = httpjson.Error(http.StatusConflict, "stale", "something has changed since you looked, so nothing was approved; look at it again")

var errOverloaded = httpjson.Error(http.StatusServiceUnavailable, "overloaded",
	"the server is busy with other large changes and cannot check this one, so nothing was approved; try again in a minute")

// Answer records a yes or a no. An approval that has not been used can still be denied.
func (a *Admin) Answer(ctx context.Context, by auth.Caller, answer Answer) (held *ledger.Approval, err error) {
	if answer.Run && !answer.Approve {
		return nil, httpjson.Refuse(http.StatusBadRequest, "a denied call cannot be run")
	}
	if answer.LeaveOut != nil && !answer.Approve {
		return nil, httpjson.Refuse(http.StatusBadRequest, "a denial covers every row; to refuse only some, approve and leave those out")
	}
	var seen *ledger.Review
	if answer.Approve && answer.Seen != "" {
		if seen, err = a.checkSeen(ctx, by, answer); err != nil {
			return nil, err
		}
	}
	err = a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		if held, err = findApproval(tx, answer.ID); err != nil {
			return err
		}
		if held.Status == ledger.Used && !answer.Approve {
			if err := reopenIfUnfinished(tx, held); err != nil {
				return err
			}
		}
		if err := answer.check(by.Caller, held); err != nil {
			return err
		}
		return answer.store(tx, by, held, seen)
	})
	return held, err
}

// reopenIfUnfinished lets a person deny the rest of a plan that has stopped half-way.
func reopenIfUnfinished(tx *db.Tx, held *ledger.Approval) error {
	unfinished, err := tx.Number("SELECT count(*) FROM mcp_plans WHERE store_id = ? AND approval_id = ? AND NOT finished AND expires_at > ?", tx.Store, held.ID, time.Now())
	if unfinished > 0 {
		held.Status = ledger.Approved
	}
	return err
}

// checkSeen judges the call once more, and returns that review if it is the one that the person saw.
func (a *Admin) checkSeen(ctx context.Context, by auth.Caller, answer Answer) (*ledger.Review, error) {
	held, err := a.Approval(ctx, answer.ID)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(MayDecide(by.Caller, held), checkAgent(held)); err != nil {
		return nil, err
	}
	review, err := a.Review(ctx, by, held)
	switch {
	case err != nil:
		return nil, err
	case review != nil && isOverloaded(review.Refusal):
		return nil, errOverloaded
	case answer.Seen != Fingerprint(held, review):
		return nil, errStale
	}
	return review, nil
}

func isOverloaded(err error) bool {
	refusal, ok := errors.AsType[*dispatcher.RefusedError](err)
	return ok && policy.Reason(refusal.Reason) == policy.Overloaded
}

// Rest returns the plan that the person saw, without the parts that their answer leaves out. It stores nothing.
func (a *Admin) Rest(ctx context.Context, by auth.Caller, answer Answer) (*plan.Plan, error) {
	review, err := a.checkSeen(ctx, by, answer)
	if err != nil {
		return nil, err
	}
	if review == nil || !review.HasEffects() {
		return nil, httpjson.Refuse(http.StatusConflict, "approval %d cannot be checked again, so it has no totals", answer.ID)
	}
	return review.Attempt.Plan.Except(answer.LeaveOut), nil
}

func (answer Answer) check(by service.Caller, held *ledger.Approval) error {
	if err := cmp.Or(MayDecide(by, held), checkAgent(held)); err != nil {
		return err
	}
	if answer.Run && held.Sensitive {
		return httpjson.Refuse(http.StatusConflict,
			"approval %d has sensitive arguments, which were not kept; approve it without running it, and the agent repeats its call", held.ID)
	}
	if !held.IsOpen() || (held.Status == ledger.Approved && answer.Approve && (!answer.Run || len(answer.LeaveOut) > 0)) {
		return httpjson.Refuse(http.StatusConflict, "approval %d is already %s", held.ID, held.Status)
	}
	return nil
}

func (answer Answer) store(tx *db.Tx, by auth.Caller, held *ledger.Approval, seen *ledger.Review) error {
	status, act := ledger.Denied, "approvals.deny"
	if answer.Approve {
		status, act = ledger.Approved, "approvals.approve"
	}
	arguments := map[string]any{"id": held.ID, "tool": held.Tool}
	if seen != nil {
		seen.Renew(tx, held)
		// It may differ from that of the row which held the call.
		arguments["summary"] = db.Text(seen.Attempt.Row.Summary, 2000)
		if parts := seen.Attempt.Row.Values.Summary; parts != nil {
			arguments["parts"] = parts
		}
	} else if held.Status == status {
		return nil
	}
	// The parts that an earlier yes left out stay out.
	if held.Status == ledger.Waiting {
		if err := held.LeaveOut(tx, answer.LeaveOut); err != nil {
			return err
		}
	}
	if answer.Approve && held.LeftOut != nil {
		arguments["left_out"], arguments["left_out_summary"] = held.LeftOut, held.LeftOutSummary()
	}
	if held.Status != status || answer.Note != "" {
		held.Note = db.Text(answer.Note, maxNote)
	}
	held.Status, held.DecidedBy, arguments["note"] = status, by.ID, held.Note
	return storeStatus(tx, by, held, act, arguments)
}

func storeStatus(tx *db.Tx, by auth.Caller, held *ledger.Approval, act string, arguments map[string]any) error {
	tx.Update("mcp_approvals", "id status decided_by note", []any{held.ID, string(held.Status), held.DecidedBy, held.Note})
	_, err := audit.AddAct(tx, actorOf(by), act, arguments)
	return err
}

// MayDecide says why a caller who may read the trail cannot answer an approval, or returns nil.
func MayDecide(by service.Caller, held *ledger.Approval) error {
	if IsPerson(by) && held.Caller == by.ID {
		return auth.Forbidden("%s made this call, so someone else must decide", by.ID)
	}
	return require(by, held.Rights, "the tool "+cmp.Or(held.Target, held.Tool))
}

func checkAgent(held *ledger.Approval) error {
	if held.AgentEnded == "" {
		return nil
	}
	return httpjson.Refuse(http.StatusConflict,
		"approval %d is closed, because the access of its agent has ended (%s); nothing was changed", held.ID, held.AgentEnded)
}

// Withdraw takes back a yes that has not been used. The call then waits again.
func (a *Admin) Withdraw(ctx context.Context, by auth.Caller, id int64) (held *ledger.Approval, err error) {
	err = a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		if held, err = findApproval(tx, id); err != nil {
			return err
		}
		if err := MayDecide(by.Caller, held); err != nil {
			return err
		}
		if held.Status != ledger.Approved {
			return httpjson.Refuse(http.StatusConflict, "approval %d is %s; only one that is approved and unused can be withdrawn", id, held.Status)
		}
		if err := held.LeaveOut(tx, nil); err != nil {
			return err
		}
		held.Status, held.DecidedBy, held.Note = ledger.Waiting, "", ""
		return storeStatus(tx, by, held, "approvals.withdraw", map[string]any{"id": id, "tool": held.Tool})
	})
	return held, err
}

// minAnswerKept is how long the agent has to come back for the answer of a call that was run for it.
const minAnswerKept = 24 * time.Hour

// Run makes an approved call again, for its agent and with the approver's credential.
// The result and the errors are those of the dispatcher's Call.
func (a *Admin) Run(ctx context.Context, by auth.Caller, approved *ledger.Approval) (json.RawMessage, error) {
	agent, err := a.Auth.OnBehalf(ctx, approved.Caller, approved.Profile, by)
	if err != nil {
		return nil, err
	}
	ctx = delivery.ForLater(auth.With(ctx, agent), max(minAnswerKept, time.Until(approved.ExpiresAt)))
	return a.Dispatcher.Call(ctx, approved.Tool, approved.Arguments)
}
