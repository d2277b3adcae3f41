package server

import (
	"errors"
	"io"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// postMessage serves one MCP message. Nothing is read from a stranger.
func (s *Server) postMessage(w http.ResponseWriter, r *http.Request) error {
	v, err := s.admit(r, store.RightDispatch, false)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, dispatcher.MaxMessage))
	var tooLarge *http.MaxBytesError
	if errors.As(err, &tooLarge) {
		httpjson.Raw(w, http.StatusRequestEntityTooLarge, protocol.ErrTooLarge.Reply(nil))
		return nil
	} else if err != nil {
		return httpjson.Invalid(errors.New("the request's body did not arrive in full"))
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
	if m.IsListen() {
		return s.stream(w, r, func(r *http.Request) { s.adapter.Post(w, r, m, peer) })
	}
	s.adapter.Post(w, r.WithContext(store.WithToken(r.Context(), v.storeToken)), m, peer)
	return nil
}
