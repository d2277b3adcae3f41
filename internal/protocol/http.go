package protocol

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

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
	ctx, e := r.Context(), &exchange{Message: m, header: r.Header}
	switch {
	case m.isCancellation():
		a.cancel(ctx, w, m)
		return
	case m.IsListen():
		a.listenOverHTTP(ctx, w, e)
		return
	case a.Writes(m):
		var receipt *delivery.Receipt
		ctx, receipt = delivery.Track(ctx)
		defer reportIfUnsent(w, receipt)
		e.cancellable = true
	}
	out := &callWriter{w: w}
	// The engine's admin panel reads plain JSON only.
	if m.progressToken != nil && strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		ctx = withProgress(ctx, m, out.event)
	}
	answer := &responseBuffer{header: w.Header(), status: http.StatusOK}
	a.serve(ctx, answer, e)
	if answer.header.Get("Content-Type") == jsonType {
		out.answer(answer.status, e.withResult(bytes.TrimSpace(answer.Bytes())))
		return
	}
	w.WriteHeader(answer.status)
	_, _ = answer.WriteTo(w) // a failed write means that the client has gone
}

// serve is the way of every message through mcp-go's HTTP transport.
func (a *Adapter) serve(ctx context.Context, w mcpserver.HTTPResponseWriter, e *exchange) {
	header := e.header
	// curl -d calls JSON a form. Read has seen that it is JSON, and the bearer
	// token keeps cross-site forms out.
	if header.Get("Content-Type") != jsonType {
		header = header.Clone()
		header.Set("Content-Type", jsonType)
	}
	a.http.Handle(w, &mcpserver.HTTPRequest{Method: http.MethodPost, Header: header, Body: e.rest, Context: e.into(ctx)})
}

// cancel keeps a cancellation from mcp-go, which without sessions would stop
// any client's request with that id, and only in this process.
func (a *Adapter) cancel(ctx context.Context, w http.ResponseWriter, m Message) {
	if id := m.Cancels(); id != nil && a.cfg.Cancellations != nil {
		if err := a.cfg.Cancellations.add(ctx, id); err != nil {
			a.cfg.Logger.Error("a cancellation could not be stored", "error", err)
			fault := &Error{mcp.INTERNAL_ERROR, "the cancellation could not be stored; close the request's connection to stop it"}
			httpjson.Raw(w, http.StatusServiceUnavailable, fault.ReplyIn(m.Revision, nil))
			return
		}
	}
	w.WriteHeader(http.StatusAccepted)
}

// reportIfUnsent flushes the answer, since only that shows a broken connection.
func reportIfUnsent(w http.ResponseWriter, receipt *delivery.Receipt) {
	if err := http.NewResponseController(w).Flush(); err != nil && !errors.Is(err, http.ErrNotSupported) {
		receipt.Lost()
	}
}

// A responseBuffer takes mcp-go's answer, unless that is a stream.
type responseBuffer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (b *responseBuffer) Header() http.Header    { return b.header }
func (b *responseBuffer) WriteHeader(status int) { b.status = status }
func (*responseBuffer) Flush()                   {}
func (*responseBuffer) CanStream() bool          { return false }

// HTTPStatus is the status of this error as the answer to m: clients read an
// error that names their request only from a 200.
func (e *Error) HTTPStatus(m Message) int {
	if m.ID == nil {
		return http.StatusBadRequest
	}
	return http.StatusOK
}
