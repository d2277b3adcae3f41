package server

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// reloads says whether the list of tools can change under a connected client.
func (cfg Config) reloads() bool { return cfg.ToolsDir != "" && cfg.Engine == nil }

// EndStreams ends the HTTP responses that wait for changes to the tools, which
// would hold up a graceful shutdown. Pass it to http.Server.RegisterOnShutdown.
func (s *Server) EndStreams() { s.endStreams() }

// getStream serves the notification stream of revisions before 2026-07-28.
func (s *Server) getStream(w http.ResponseWriter, r *http.Request) error {
	l := lease{s: s}
	defer l.release()
	offered := r.Method == http.MethodGet && s.cfg.reloads() && strings.Contains(r.Header.Get("Accept"), "text/event-stream") && s.adapter.HasGetStream(r)
	var caller auth.Caller
	// Some clients find OAuth by a GET.
	if offered || s.oauth != nil {
		var err error
		if caller, err = s.authenticateAgent(r, &l); err != nil {
			return err
		}
	}
	if !offered {
		w.Header().Set("Allow", http.MethodPost)
		return httpjson.Error(http.StatusMethodNotAllowed, "method_not_allowed",
			"send MCP messages with POST, as Streamable HTTP does; the HTTP+SSE transport of 2024-11-05 is not served")
	}
	return s.stream(w, r, &l, caller, func(r *http.Request) { s.adapter.GetStream(w, r) })
}

// stream runs a response that stays open, and so leaves the count of requests.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, l *lease, caller auth.Caller, serve func(*http.Request)) error {
	l.release()
	if err := l.take(s.streams); err != nil {
		return err
	}
	// Where the deadline cannot be lifted, the client reconnects when it passes.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.streamsOpen, cancel)()
	var watching sync.WaitGroup
	watching.Go(func() {
		awaitEnd(ctx, caller)
		cancel()
	})
	serve(r.WithContext(ctx))
	cancel()
	watching.Wait()
	return nil
}

// recheckEvery is how often an open stream's credential is checked again.
const recheckEvery = 2 * time.Second

// awaitEnd returns when ctx ends, or the caller's credential does.
func awaitEnd(ctx context.Context, caller auth.Caller) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(recheckEvery):
			if caller.Again(context.WithoutCancel(ctx), false).Ended() {
				return
			}
		}
	}
}
