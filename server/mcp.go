package server

import (
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// postMessage serves one MCP message. Nothing is read from a stranger.
func (s *Server) postMessage(w http.ResponseWriter, r *http.Request) error {
	l := lease{s: s}
	defer l.release()
	v, err := s.admitAgent(r, &l)
	if err != nil {
		return err
	}
	body, err := l.readMessage(r)
	if errors.Is(err, errMessageTooLarge) {
		httpjson.Raw(w, http.StatusRequestEntityTooLarge, protocol.ErrTooLarge.Reply(nil))
		return nil
	} else if err != nil {
		return err
	}
	m, fault := protocol.Read(body)
	if fault != nil {
		httpjson.Raw(w, fault.HTTPStatus(m), fault.Reply(m.ID))
		return nil
	}
	if v.cached && s.adapter.Writes(m) {
		if v, err = s.admit(r, store.RightDispatch, true); err != nil {
			return err
		}
	}
	peer := v.Peer
	peer.Transport, peer.Client = "http", r.UserAgent()
	if m.IsListen() && len(body) <= smallMessage {
		return s.stream(w, r, &l, func(r *http.Request) { s.adapter.Post(w, r, m, peer) })
	} else if m.IsListen() {
		return httpjson.Invalid(errors.New("a subscription must be smaller than 16 KiB"))
	}
	s.adapter.Post(w, r.WithContext(store.WithToken(r.Context(), v.storeToken)), m, peer)
	return nil
}

func (s *Server) admitAgent(r *http.Request, l *lease) (visitor, error) {
	if err := l.take(s.requests); err != nil {
		return visitor{}, err
	}
	return s.admit(r, store.RightDispatch, false)
}
