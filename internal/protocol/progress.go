package protocol

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// withProgress has send called with a notification as a plan gets on, if m asks for that.
func withProgress(ctx context.Context, m Message, send func(message []byte)) context.Context {
	if m.progressToken == nil {
		return ctx
	}
	return delivery.WithProgress(ctx, func(done, total int) {
		send(jsonvalue.MustEncode(map[string]any{
			"jsonrpc": "2.0", "method": "notifications/progress",
			"params": map[string]any{"progressToken": m.progressToken, "progress": done, "total": total},
		}))
	})
}

// A callWriter answers a call with plain JSON, unless there has been progress
// to report. From then on it is a stream of events.
type callWriter struct {
	w         http.ResponseWriter
	streaming bool
}

func (cw *callWriter) event(message []byte) {
	if !cw.streaming {
		cw.streaming = true
		setStreamHeaders(cw.w.Header())
	}
	// A client that has gone ends the request's context.
	_, _ = fmt.Fprintf(cw.w, "event: message\ndata: %s\n\n", bytes.TrimSpace(message))
	_ = http.NewResponseController(cw.w).Flush()
}

func (cw *callWriter) answer(status int, message []byte) {
	if cw.streaming {
		cw.event(message)
	} else {
		httpjson.Raw(cw.w, status, message)
	}
}
