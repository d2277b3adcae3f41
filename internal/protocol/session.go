package protocol

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

// A Session is one client on a stream of its own, such as stdio.
type Session struct {
	adapter *Adapter
	send    func(message []byte)

	initialized   sync.Once
	mu            sync.Mutex
	subscriptions map[string]context.CancelCauseFunc
	listening     sync.WaitGroup
	closed        chan struct{}
}

// NewSession returns a session that notifies through send, from any goroutine.
func (a *Adapter) NewSession(send func(message []byte)) *Session {
	return &Session{adapter: a, send: send, subscriptions: map[string]context.CancelCauseFunc{}, closed: make(chan struct{})}
}

// Handle returns the answer to a message from the context's caller, or nil if
// it needs none now.
func (s *Session) Handle(ctx context.Context, m Message) []byte {
	if m.Unanswered && !m.isCancellation() {
		// This server asks the client nothing, and acts on no other notification.
		return nil
	}
	if refusal := m.refuseRevision(""); refusal != nil {
		return refusal
	}
	switch {
	case m.NeedsCaller() && !m.IsCall() && auth.From(ctx).Unverified != nil:
		return (&Error{mcp.INTERNAL_ERROR, auth.From(ctx).Unverified.Error()}).Reply(m.ID)
	case m.IsListen():
		s.listen(ctx, m)
		return nil
	case m.isCancellation():
		s.cancel(m.Cancels(), errCancelled)
		return nil
	case m.Method == string(mcp.MethodInitialize) && s.adapter.cfg.Reloads:
		s.initialized.Do(s.hearChanges)
	}
	return s.adapter.handle(withProgress(ctx, m, s.send), &exchange{Message: m})
}

// handle returns the answer to a message, or nil if it needs none.
func (a *Adapter) handle(ctx context.Context, e *exchange) []byte {
	reply := a.mcp.HandleMessage(e.into(ctx), e.rest)
	if reply == nil {
		return nil
	}
	return e.withResult(encode(e.ID, reply))
}

func encode(id json.RawMessage, message mcp.JSONRPCMessage) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		return (&Error{mcp.INTERNAL_ERROR, "the answer could not be encoded"}).Reply(id)
	}
	return data
}
