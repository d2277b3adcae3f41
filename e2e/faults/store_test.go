//go:build unix

package faults

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const halfReply = `{"data":{"id":1,"stock_on_ha`

var badReplies = map[string]http.HandlerFunc{
	"stall": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	"stall in the body": func(w http.ResponseWriter, r *http.Request) {
		sendHalf(w)
		<-r.Context().Done()
	},
	"reset":    reset,
	"HTML 200": page(http.StatusOK),
	// A proxy's refusal does not prove that the store did nothing.
	"HTML 403":      page(http.StatusForbidden),
	"HTML 502":      page(http.StatusBadGateway),
	"half the JSON": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, halfReply) },
	"half the length": func(w http.ResponseWriter, _ *http.Request) {
		sendHalf(w)
		panic(http.ErrAbortHandler)
	},
}

func sendHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(2*len(halfReply)))
	fmt.Fprint(w, halfReply)
	_ = http.NewResponseController(w).Flush()
}

func reset(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	// Without lingering, Close sends RST.
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.Close()
}

func page(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		fmt.Fprint(w, "<html><body>Please wait</body></html>")
	}
}

func TestTheStoreAnswersBadly(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.serve(t)

	type badCase struct {
		name    string
		changes int
	}
	var writes []write
	var cases []badCase
	for name, reply := range badReplies {
		for changes, when := range []string{"before", "after"} {
			for _, w := range []write{newWrite(), newKeyedWrite()} {
				// A write would wait for a stalled one on its record.
				w.variant = int64(1 + len(writes))
				cases = append(cases, badCase{fmt.Sprintf("%s %s committing, keyed %t", name, when, w.keyed), changes})
				writes = append(writes, r.inject(w, func(w http.ResponseWriter, req *http.Request, store http.Handler) {
					if changes > 0 {
						store.ServeHTTP(httptest.NewRecorder(), req)
					}
					reply(w, req)
				}))
			}
		}
	}
	// All at once, so that the stalls share one real timeout.
	for _, attempt := range []string{"first", "repeated"} {
		for i, a := range r.sendAll(t, server, writes)() {
			want := inDoubt
			if attempt == "repeated" && cases[i].changes > 0 {
				want = done
			}
			wantClaim(t, cases[i].name+", "+attempt, a, want)
		}
		kit.Equal(t, "writes at the store", r.store.Writes(), len(writes))
	}
	r.afterDeadlines(t, r.awaitSettling)
	wantClaim(t, "a write afterwards", r.send(t.Context(), server, newWrite()), done)

	e := r.check(t, server)
	for i, v := range cases {
		h := e.of(writes[i].marker)
		kit.Equal(t, v.name+": changes", h.changes, v.changes)
		kit.Equal(t, v.name+": rows that were in doubt", len(h.doubts), 1)
	}
	e.wantAllSettled(t)
}
