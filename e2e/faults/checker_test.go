//go:build unix

package faults

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A store that lies, and a client that repeats itself with no key, cause every
// breach for real. The checker must name each, and no other.
func TestTheCheckerCanFail(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.serve(t)

	honest, repeated, bypassed := newWrite(), newWrite(), newWrite()
	dropped := r.inject(newWrite(), func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		fmt.Fprint(w, `{"data":{}}`)
	})
	denied := r.inject(newWrite(), func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		store.ServeHTTP(httptest.NewRecorder(), req)
		http.Error(w, `{"error":{"code":"conflict","message":"no"}}`, http.StatusConflict)
	})
	doubled := r.inject(newWrite(), func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		body, _ := io.ReadAll(req.Body)
		for _, reply := range []http.ResponseWriter{httptest.NewRecorder(), w} {
			req.Body = io.NopCloser(bytes.NewReader(body))
			store.ServeHTTP(reply, req)
		}
	})
	for _, w := range []write{honest, repeated, repeated, dropped, denied, doubled} {
		r.send(t.Context(), server, w)
	}
	direct := kit.JSON(fmt.Sprintf(`{"adjust":1,"reason":%q}`, bypassed.marker))
	r.store.Admin.Do(t, http.MethodPost, "/api/admin/variants/1/inventory", direct, "Content-Type: application/json").Want(t, http.StatusOK)
	_, err := r.openTrail(t).ExecContext(t.Context(), "UPDATE mcp_audit SET caller = 'forged' WHERE outcome = 'error'")
	kit.Check(t, err)

	e, total := r.gather(t, server), 0
	for m, want := range map[marker][]breach{
		honest.marker:   nil,
		bypassed.marker: {noRow},
		dropped.marker:  {falseOK, falseDone},
		denied.marker:   {falseError, falseUnchanged},
		doubled.marker:  {madeTwice},
		repeated.marker: {madeTwice, admittedTwice},
	} {
		if got := e.of(m).breaches(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, want %q", m, got, want)
		}
		total += len(want)
	}
	e.verify.Want(t, 1, "BROKEN")
	kit.Equal(t, "problems, with the broken chain", len(e.problems()), total+1)
}
