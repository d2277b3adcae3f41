package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

const maxSubscriptions = 16

var errCancelled = errors.New("cancelled by the client")

// A subscriber is the session that mcp-go acknowledges a subscription to.
type subscriber chan mcp.JSONRPCNotification

func (subscriber) Initialize()       {}
func (subscriber) Initialized() bool { return true }
func (subscriber) SessionID() string { return "" }

func (s subscriber) NotificationChannel() chan<- mcp.JSONRPCNotification { return s }

// hearChanges passes changes on to a client that used initialize.
func (s *Session) hearChanges() {
	changed, stop := s.adapter.subscribe()
	s.listening.Go(func() {
		defer stop()
		for {
			select {
			case <-changed:
				for _, method := range s.adapter.changes(everyList) {
					s.send(notification(method))
				}
			case <-s.closed:
				return
			}
		}
	})
}

// listen serves a subscriptions/listen until the client cancels it or the session closes.
func (s *Session) listen(ctx context.Context, m Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := string(m.ID)
	if s.subscriptions[id] != nil || len(s.subscriptions) >= maxSubscriptions {
		why := fmt.Sprintf("this id is already listening, or the limit of %d subscriptions is reached", maxSubscriptions)
		s.send((&Error{mcp.INVALID_REQUEST, why}).Reply(m.ID))
		return
	}
	ctx, cancel := context.WithCancelCause(ctx)
	s.subscriptions[id] = cancel
	acks, ended := make(subscriber, 1), make(chan mcp.JSONRPCMessage, 1)
	s.listening.Go(func() {
		ended <- s.adapter.mcp.HandleMessage(s.adapter.mcp.WithContext((&exchange{Message: m}).into(ctx), acks), m.rest)
	})
	s.listening.Go(func() {
		defer s.cancel(m.ID, nil)
		if reply := s.forward(m, acks, ended); !errors.Is(context.Cause(ctx), errCancelled) {
			s.send(encode(m.ID, reply))
		}
	})
}

// forward sends a subscription's acknowledgement, then its changes, and returns its last answer.
func (s *Session) forward(m Message, acks subscriber, ended <-chan mcp.JSONRPCMessage) mcp.JSONRPCMessage {
	id := m.ID
	var request mcp.SubscriptionsListenRequest
	_ = json.Unmarshal(m.rest, &request) // mcp-go answers one that cannot be read
	changed, stop := s.adapter.subscribe()
	defer stop()
	select {
	case ack := <-acks:
		s.send(encode(id, ack))
	case reply := <-ended:
		if len(acks) > 0 {
			s.send(encode(id, <-acks))
		}
		return reply
	}
	// mcp-go keeps a subscription open only if it asked for something on offer.
	for {
		select {
		case <-changed:
			for _, method := range s.adapter.changes(request.Params.Notifications) {
				s.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q,"params":{"_meta":{%q:%s}}}`, method, mcp.MetaKeySubscriptionID, id))
			}
		case reply := <-ended:
			return reply
		}
	}
}

func (s *Session) cancel(id json.RawMessage, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.subscriptions[string(id)]; cancel != nil {
		cancel(cause)
		delete(s.subscriptions, string(id))
	}
}

// Close ends the subscriptions, and returns once nothing more will be sent.
func (s *Session) Close() {
	close(s.closed)
	s.mu.Lock()
	for _, cancel := range s.subscriptions {
		cancel(nil)
	}
	s.mu.Unlock()
	s.listening.Wait()
}
