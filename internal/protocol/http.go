package protocol

import (
	"bytes"
	"io"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
)

// Post answers a message that arrived in r, whose body has been read.
func (a *Adapter) Post(w http.ResponseWriter, r *http.Request, m Message, peer dispatcher.Peer) {
	// Without sessions an id names no request, and could cancel another client's.
	if m.cancels() != nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	inner := r.WithContext(withExchange(r.Context(), m, peer))
	inner.Body, inner.ContentLength = io.NopCloser(bytes.NewReader(m.rest)), int64(len(m.rest))
	// curl -d calls JSON a form. Read has seen that it is JSON, and the bearer
	// token keeps cross-site forms out.
	if r.Header.Get("Content-Type") != "application/json" {
		inner.Header = r.Header.Clone()
		inner.Header.Set("Content-Type", "application/json")
	}
	a.http.ServeHTTP(w, inner)
}

// HTTPStatus is the status of this error as the answer to m: clients read an
// error that names their request only from a 200.
func (e *Error) HTTPStatus(m Message) int {
	if m.ID == nil {
		return http.StatusBadRequest
	}
	return http.StatusOK
}
