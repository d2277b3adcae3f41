// Package policy decides whether a plan runs, waits for a person or is refused.
// It does no I/O: the same claim and facts always give the same decision.
package policy

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Reason is the code of one of our own refusals, as the trail keeps it.
type Reason string

// The reasons. A store's refusal is a service.Error, and never one of these.
const (
	UnknownTool      Reason = "unknown_tool"
	ShuttingDown     Reason = "shutting_down"
	ReadOnly         Reason = "read_only"
	MissingRight     Reason = "missing_right"
	UnverifiedCaller Reason = "unverified_caller"
	RateLimited      Reason = "rate_limited"
	InvalidArguments Reason = "invalid_arguments"
	KeyConflict      Reason = "idempotency_conflict"
	RepeatInDoubt    Reason = "repeat_in_doubt"
	LookupFailed     Reason = "lookup_failed"
	InvalidRequest   Reason = "invalid_request"
	NoProfile        Reason = "unknown_profile"
	NotInProfile     Reason = "not_in_profile"
	Paused           Reason = "paused"
	Masked           Reason = "masked"
	ProfileRule      Reason = "rule"
	OverLimit        Reason = "limit"
	TooLarge         Reason = "too_large"
	BadRows          Reason = "bad_rows"
	ChangedSince     Reason = "changed_since"
	StalePlan        Reason = "stale_plan"
	TakenOver        Reason = "taken_over"
	OutOfTime        Reason = "out_of_time"
	NotUndoable      Reason = "not_undoable"
	Unsafe           Reason = "unsafe"
	NotConfirmed     Reason = "not_confirmed"
	UnfinishedPlan   Reason = "unfinished_plan"
	NoModule         Reason = "no_module"
	Guard            Reason = "guard"
	PolicyFailed     Reason = "policy_failed"
	OverBudget       Reason = "budget"
	ApprovalDenied   Reason = "approval_denied"
	TooManyWaiting   Reason = "too_many_waiting"
	Busy             Reason = "busy"
	Overloaded       Reason = "overloaded"
	Cancelled        Reason = "cancelled"
	TrailUnavailable Reason = "trail_unavailable"
	ResultFailed     Reason = "result_failed"
	ResultTooLarge   Reason = "result_too_large"
)

// A Refusal is our own no. Nothing was changed.
type Refusal struct {
	Reason Reason
	// Message is a file's own, or says what is wrong where none of the next four does.
	Message string
	// Excess has the charges that no person can approve.
	Excess []Charge
	// Rows are those that refuse a batch.
	Rows []BadRow
	// Write is the row that is in the way.
	Write  *Write
	Denial *Denial
	// Quoting is an expression's error, which may quote a record in any form.
	Quoting error
	// Advice says what to do, where the reason alone does not.
	Advice string
	// InPlan says that the call's plan has made changes before, so that only the rest is refused.
	InPlan bool
	// OfBatch says that the refusal is of what a batch asks for, and not of the tool that was called.
	OfBatch bool
	// OfStore is set if the store would not give a record that the call needs.
	OfStore *service.Error
}

// unchecked refuses a call because a part of the policy could not be evaluated.
func unchecked(what string, err error) *Refusal {
	return &Refusal{Reason: PolicyFailed, Message: what + " could not be checked, so the call is refused", Quoting: err}
}

// Refusef makes a Refusal.
func Refusef(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
