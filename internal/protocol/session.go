package protocol

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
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

// NewSession returns a session that answers through send, from any goroutine.
func (a *Adapter) NewSession(send func(message []byte)) *Session {
	return &Session{adapter: a, send: send, subscriptions: map[string]context.CancelCauseFunc{}, closed: make(chan struct{})}
}

// Handle answers one message, unless it is a notification.
func (s *Session) Handle(ctx context.Context, m Message, peer dispatcher.Peer) {
	switch {
	case m.IsList() && peer.Unverified != nil:
		s.send((&Error{mcp.INTERNAL_ERROR, peer.Unverified.Error()}).Reply(m.ID))
		return
	case m.IsListen():
		s.listen(ctx, m)
		return
	case m.cancels() != nil:
		s.cancel(m.cancels(), errCancelled)
		return
	case m.Method == string(mcp.MethodInitialize) && s.adapter.cfg.Reloads:
		s.initialized.Do(s.hearChanges)
	}
	if reply := s.adapter.handle(ctx, &exchange{Message: m, peer: peer}); reply != nil {
		s.send(reply)
	}
}

// handle returns the answer to a message, or nil if it needs none.
func (a *Adapter) handle(ctx context.Context, e *exchange) []byte {
	reply := a.mcp.HandleMessage(e.into(ctx), e.rest)
	if reply == nil {
		return nil
	}
	return e.splice(encode(e.ID, reply))
}

func encode(id json.RawMessage, message mcp.JSONRPCMessage) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		return (&Error{mcp.INTERNAL_ERROR, "the answer could not be encoded"}).Reply(id)
	}
	return data
}
