package protocol

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// Post answers a message that arrived in r, whose body has been read and
// whose context carries the caller.
func (a *Adapter) Post(w http.ResponseWriter, r *http.Request, m Message) {
	if refusal := m.refuseRevision(RevisionOf(r)); refusal != nil {
		httpjson.Raw(w, http.StatusBadRequest, refusal)
		return
	}
	// Without sessions an id names no request, and could cancel another client's.
	if m.Cancels() != nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if a.Writes(m) {
		ctx, receipt := delivery.Track(r.Context())
		r = r.WithContext(ctx)
		defer reportIfUnsent(w, receipt)
	}
	out := &callWriter{w: w}
	// The engine's admin panel reads plain JSON only.
	if m.progressToken != nil && strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		r = r.WithContext(withProgress(r.Context(), m, out.event))
	}
	e := &exchange{Message: m, header: r.Header}
	// For such a call mcp-go's HTTP layer has nothing to check, and would only
	// set up a session and a stream: a quarter of what a call allocates.
	if version := r.Header.Get(mcp.HeaderProtocolVersion); m.IsCall() && !m.versioned &&
		(version == "" || (mcp.IsValidProtocolVersion(version) && !mcp.IsModernProtocol(version))) {
		// Nor has mcp-go anything to add to a plain call that succeeds.
		if m.plain && a.dispatch(r.Context(), e) == nil {
			out.answer(http.StatusOK, e.encodeResult(nil))
		} else if reply := a.handle(r.Context(), e); reply != nil {
			out.answer(http.StatusOK, reply)
		} else {
			w.WriteHeader(http.StatusAccepted)
		}
		return
	}
	inner := r.WithContext(e.into(r.Context()))
	inner.Body, inner.ContentLength = io.NopCloser(bytes.NewReader(m.rest)), int64(len(m.rest))
	// curl -d calls JSON a form. Read has seen that it is JSON, and the bearer
	// token keeps cross-site forms out.
	if r.Header.Get("Content-Type") != "application/json" {
		inner.Header = r.Header.Clone()
		inner.Header.Set("Content-Type", "application/json")
	}
	if m.IsListen() {
		var stop func()
		w, stop = keepAlive(w)
		defer stop()
	}
	if !m.IsCall() {
		a.http.ServeHTTP(w, inner)
		return
	}
	// Not being a Flusher, it also spares mcp-go the set-up of a stream.
	answer := &responseBuffer{header: w.Header(), status: http.StatusOK}
	a.http.ServeHTTP(answer, inner)
	out.answer(answer.status, e.withResult(answer.Bytes()))
}

// reportIfUnsent flushes the answer, since only that shows a broken connection.
func reportIfUnsent(w http.ResponseWriter, receipt *delivery.Receipt) {
	if err := http.NewResponseController(w).Flush(); err != nil && !errors.Is(err, http.ErrNotSupported) {
		receipt.Lost()
	}
}

// HTTPStatus is the status of this error as the answer to m: clients read an
// error that names their request only from a 200.
func (e *Error) HTTPStatus(m Message) int {
	if m.ID == nil {
		return http.StatusBadRequest
	}
	return http.StatusOK
}
