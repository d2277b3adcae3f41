// Package httpjson answers HTTP requests in the admin API's envelopes.
package httpjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Handler returns an error only if it has written nothing.
type Handler func(http.ResponseWriter, *http.Request) error

// Methods serves one route.
type Methods map[string]Handler

func (m Methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handle := m[r.Method]
	if handle == nil && r.Method == http.MethodHead {
		// net/http leaves the body out.
		handle = m[http.MethodGet]
	}
	if handle == nil {
		allowed := strings.Join(slices.Sorted(maps.Keys(m)), ", ")
		w.Header().Set("Allow", allowed)
		Fail(w, Error(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes "+allowed))
	} else if err := handle(w, r); err != nil {
		Fail(w, err)
	}
}

// Error makes an error that Fail answers with this status.
func Error(status int, code, message string) error {
	return &service.Error{Status: status, Code: code, Message: message}
}

// Invalid makes err a 400.
func Invalid(err error) error { return Error(http.StatusBadRequest, "validation_failed", err.Error()) }

var errInternal = &service.Error{Status: http.StatusInternalServerError, Code: "internal_error", Message: "internal error"}

// Refusal returns what Fail would answer: a *service.Error as it is, and a bare 500 for any other error.
func Refusal(err error) *service.Error {
	if e, ok := errors.AsType[*service.Error](err); ok && e.Status >= http.StatusBadRequest {
		return e
	}
	return errInternal
}

// Fail answers with the Refusal.
func Fail(w http.ResponseWriter, err error) {
	e := Refusal(err)
	if e.Status == http.StatusUnauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer realm="gocommerce admin"`)
	}
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	}
	Raw(w, e.Status, jsonvalue.MustEncode(map[string]map[string]string{"error": {"code": e.Code, "message": e.Message}}))
}

// Data answers 200 with v in the data envelope.
func Data[T any](w http.ResponseWriter, v T) error {
	return Write(w, http.StatusOK, map[string]T{"data": v})
}

// Write answers with v as JSON.
func Write[T any](w http.ResponseWriter, status int, v T) error {
	body, err := jsonvalue.Encode(v)
	if err == nil {
		Raw(w, status, body)
	}
	return err
}

// Raw answers with JSON that is already encoded.
func Raw(w http.ResponseWriter, status int, body []byte) {
	h := w.Header()
	h.Set("Content-Type", "application/json")
	h.Set("Content-Length", strconv.Itoa(len(body)+1))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// A failed write means that the client has gone.
	_, _ = w.Write(append(body, '\n'))
}

// Read decodes a small, optional JSON body, and refuses unknown fields.
func Read[T any](w http.ResponseWriter, r *http.Request, into *T) error {
	return ReadUpTo(w, r, 8, into)
}

// ReadUpTo is Read for a body of at most so many KiB.
func ReadUpTo[T any](w http.ResponseWriter, r *http.Request, kib int64, into *T) error {
	dec := json.NewDecoder(http.MaxBytesReader(w, r.Body, kib<<10))
	dec.DisallowUnknownFields()
	err := dec.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" && wrong.Type.Kind() == reflect.String {
		return Invalid(fmt.Errorf("%s must be text, in quotes", wrong.Field))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return Invalid(fmt.Errorf("the body must be a JSON object of at most %d KiB: %w", kib, err))
	}
	return nil
}

// Bearer returns the request's token, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

var refusalCodes = map[int]string{
	http.StatusBadRequest: "validation_failed",
	http.StatusForbidden:  "forbidden",
	http.StatusNotFound:   "not_found",
	http.StatusConflict:   "conflict",
}

// Refuse says why a person's act is not allowed, with the admin API's code for the status.
func Refuse(status int, format string, args ...any) error {
	return Error(status, refusalCodes[status], fmt.Sprintf(format, args...))
}
