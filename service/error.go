package service

import (
	"errors"
	"time"
)

// ErrOutcomeUnknown marks a write that may or may not have taken effect.
// The trail records it as unknown, and nothing retries it.
var ErrOutcomeUnknown = errors.New("outcome unknown")

// An Error is a definite refusal: nothing changed. Agents read it as
// "<code>: <message>".
type Error struct {
	// Code is a stable word such as "conflict"; the trail keeps it as the reason.
	Code    string
	Message string
	// Status is the HTTP status behind the refusal, or 0.
	Status int
	// RetryAfter is how long to wait before trying again, or 0.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	text := e.Code + ": " + e.Message
	if e.RetryAfter > 0 {
		text += " (retry after " + e.RetryAfter.String() + ")"
	}
	return text
}
