package dispatcher

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A HeldError says that a call waits for a person, and has changed nothing.
// Once it is approved, the same caller repeats the call.
type HeldError struct {
	ApprovalID   int64
	Tool, Caller string
	// Reasons say why a person is needed.
	Reasons   []string
	ExpiresAt time.Time
	// Summary says what the call would do, as the trail has it.
	Summary string
	// Link opens the approval in the console. It is "" unless Config.ApprovalLink gives one.
	Link string

	// renewed says that an earlier approval no longer covers the call.
	renewed bool
}

func (e *HeldError) Error() string {
	where := "in this server's console, at /x/mcp/console,"
	if e.Link != "" {
		where = "at " + e.Link
	}
	var reasons []string
	for _, reason := range e.Reasons {
		reasons = append(reasons, strings.TrimSuffix(reason, "."))
	}
	text := fmt.Sprintf("held for approval %d: %s. Nothing was changed. Ask a person of the shop who may do this themselves, "+
		"and who did not make this call, to approve it %[4]s or with "+
		"\"mcpctl approvals approve %[1]d\", then repeat exactly this call before %[3]s",
		e.ApprovalID, strings.Join(reasons, "; "), e.ExpiresAt.Format(time.RFC3339), where)
	if e.renewed {
		text += ". The earlier approval has ended, because the record has changed since it was asked for, or other calls have used more of a limit"
	}
	return text
}

// A RefusedError is this server's own no. The call changed nothing.
type RefusedError struct {
	// Reason is the code that the trail keeps, such as "guard", "budget" or
	// "missing_right". docs/operating.md lists them.
	Reason  string
	Message string
	// OfBatch says that a batch was refused for its arguments, so that others may succeed.
	OfBatch bool

	ofStore *service.Error
}

// Unwrap returns the store's own refusal, if it would not give a record that the call needs.
func (e *RefusedError) Unwrap() error {
	if e.ofStore == nil {
		return nil
	}
	return e.ofStore
}

func (e *RefusedError) Error() string { return e.Message }

// An UnknownOutcomeError says that a write may or may not have been made.
// Nothing sends it again. It wraps service.ErrOutcomeUnknown.
type UnknownOutcomeError struct {
	// Row is the write's row on the trail, which a person can settle.
	Row     int64
	Message string
}

func (e *UnknownOutcomeError) Error() string { return e.Message }

// Unwrap returns service.ErrOutcomeUnknown.
func (e *UnknownOutcomeError) Unwrap() error { return service.ErrOutcomeUnknown }

// A PartialError says that a plan made some of its changes and not the rest.
// Repeating the call with IdempotencyKey carries on where it stopped.
type PartialError struct {
	// Row is the call's row on the trail, which names the plan for an undo.
	Row            int64
	IdempotencyKey string
	// Made counts the changes so far, of Total.
	Made, Total int
	Message     string
}

func (e *PartialError) Error() string { return e.Message }

func exported(refusal *policy.Refusal) *RefusedError {
	return &RefusedError{Reason: string(refusal.Reason), Message: refusal.Error()}
}

// A serviceError is a service's definite no. It hides the error's own type, so
// that nothing a service returns can pass for one of ours.
type serviceError struct {
	code, text string
	refusal    *service.Error
}

func newServiceError(err error) *serviceError {
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		return &serviceError{code: refusal.Code, text: refusal.Error(), refusal: refusal}
	}
	return &serviceError{code: "service_error", text: err.Error()}
}

func (e *serviceError) Error() string { return e.text }

func (e *serviceError) Unwrap() error {
	if e.refusal == nil {
		return nil
	}
	return e.refusal
}
