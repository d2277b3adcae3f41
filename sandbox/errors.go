package sandbox

import (
	"fmt"
	"net/http"
)

// apiError is a refusal in the engine's error envelope. Any other error that
// reaches the client is reported as errInternal.
type apiError struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

// basketError is the one refusal with details: the lines that cannot be sold.
type basketError struct {
	*apiError
	Details []lineProblem `json:"details"`
}

func (e *basketError) Unwrap() error { return e.apiError }

func (e *apiError) Error() string { return e.Code + ": " + e.Message }

var (
	errInternal     = &apiError{http.StatusInternalServerError, "internal_error", "internal error"}
	errUnauthorized = &apiError{http.StatusUnauthorized, "unauthorized", "authentication required"}
)

func invalid(format string, args ...any) error {
	return &apiError{http.StatusBadRequest, "validation_failed", fmt.Sprintf(format, args...)}
}

func forbidden(format string, args ...any) error {
	return &apiError{http.StatusForbidden, "forbidden", fmt.Sprintf(format, args...)}
}

func notFound(format string, args ...any) error {
	return &apiError{http.StatusNotFound, "not_found", fmt.Sprintf(format, args...)}
}

func conflict(format string, args ...any) error {
	return &apiError{http.StatusConflict, "conflict", fmt.Sprintf(format, args...)}
}
