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
	if reply := s.adapter.mcp.HandleMessage(withExchange(ctx, m, peer), m.rest); reply != nil {
		s.reply(m.ID, reply)
	}
}

func (s *Session) reply(id json.RawMessage, message mcp.JSONRPCMessage) {
	data, err := json.Marshal(message)
	if err != nil {
		data = (&Error{mcp.INTERNAL_ERROR, "the answer could not be encoded"}).Reply(id)
	}
	s.send(data)
}
