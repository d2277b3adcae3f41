package server

import (
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// postMessage serves one MCP message. Nothing is read from a stranger.
func (s *Server) postMessage(w http.ResponseWriter, r *http.Request) error {
	l := lease{s: s}
	defer l.release()
	caller, err := s.authenticateAgent(r, &l)
	if err != nil {
		return err
	}
	body, err := l.readMessage(r)
	if errors.Is(err, errMessageTooLarge) {
		httpjson.Raw(w, http.StatusRequestEntityTooLarge, protocol.ErrTooLarge.ReplyIn(protocol.RevisionOf(r), nil))
		return nil
	} else if err != nil {
		return err
	}
	m, fault := protocol.Read(body)
	if fault != nil {
		httpjson.Raw(w, fault.HTTPStatus(m), fault.ReplyIn(protocol.RevisionOf(r), m.ID))
		return nil
	}
	if caller.Cached && s.adapter.Writes(m) {
		if caller, err = s.counted(s.auth.Confirm(r.Context(), caller)); err != nil {
			return err
		}
	}
	if s.lacksWriteScope(caller) && s.adapter.Writes(m) {
		w = s.askingForScope(w, r)
	}
	r = r.WithContext(auth.With(r.Context(), caller))
	if m.IsListen() && len(body) <= smallMessage {
		return s.stream(w, r, &l, caller, func(r *http.Request) { s.adapter.Post(w, r, m) })
	} else if m.IsListen() {
		return httpjson.Invalid(errors.New("a subscription must be smaller than 16 KiB"))
	}
	s.adapter.Post(w, r, m)
	return nil
}

func (s *Server) authenticateAgent(r *http.Request, l *lease) (auth.Caller, error) {
	token := httpjson.Bearer(r)
	l.caller = s.known.callerOf(token)
	if err := l.take(s.requests); err != nil {
		return auth.Caller{}, err
	}
	caller, err := s.authenticate(r, store.RightDispatch, false)
	if err != nil {
		s.known.forget(token)
		return caller, err
	}
	if l.caller == caller.ID {
		return caller, nil
	}
	s.known.remember(token, caller.ID)
	l.release()
	l.caller = caller.ID
	return caller, l.take(s.requests)
}
