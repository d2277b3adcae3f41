package protocol

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// setStreamHeaders also asks proxies to pass each event on at once.
func setStreamHeaders(h http.Header) {
	h.Set("Content-Type", "text/event-stream")
	h.Set("Cache-Control", "no-store")
	h.Set("X-Accel-Buffering", "no")
}

// A streamWriter takes the answer to a subscription, which is a stream unless it is refused.
type streamWriter struct{ http.ResponseWriter }

func (w streamWriter) WriteHeader(status int) {
	if w.Header().Get("Content-Type") == "text/event-stream" {
		setStreamHeaders(w.Header())
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w streamWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (streamWriter) CanStream() bool { return true }

// listenOverHTTP serves a subscriptions/listen until ctx ends.
func (a *Adapter) listenOverHTTP(ctx context.Context, w http.ResponseWriter, e *exchange) {
	kept, stop := keepAlive(w)
	a.serve(ctx, streamWriter{kept}, e)
	stop()
	if e.closing != nil {
		out := &callWriter{w: w}
		out.event(encode(e.ID, mcp.JSONRPCResponse{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(e.ID), Result: e.closing}))
	}
}

// keepClosing saves the result that tells a client that its subscription was
// ended on purpose. mcp-go does not send it once the request's context has ended.
func keepClosing(ctx context.Context, _ any, _ *mcp.SubscriptionsListenRequest, result *mcp.SubscriptionsListenResult) {
	if ctx.Err() != nil {
		result.SetResultType(mcp.ResultTypeComplete)
		exchangeFrom(ctx).closing = result
	}
}
