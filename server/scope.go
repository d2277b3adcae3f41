package server

import (
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
)

// lacksWriteScope reports whether the caller's token only reads, where a wider one could write.
func (s *Server) lacksWriteScope(caller auth.Caller) bool {
	return s.oauth != nil && !s.cfg.ReadOnly && caller.ReadOnly && caller.Key != nil && caller.Key.IsGrant()
}

// askingForScope turns the answer to a write into the 403 on which an app asks its
// person again. The dispatcher still refuses the call, so that it is on the trail.
func (s *Server) askingForScope(w http.ResponseWriter, r *http.Request) http.ResponseWriter {
	w.Header().Set("WWW-Authenticate", s.oauth.Challenge(r.URL, oauth.InsufficientScope))
	return &forbiddenWriter{ResponseWriter: w}
}

// A forbiddenWriter sends 403 in place of 200.
type forbiddenWriter struct {
	http.ResponseWriter
	hasStatus bool
}

func (w *forbiddenWriter) WriteHeader(status int) {
	if status == http.StatusOK {
		status = http.StatusForbidden
	}
	w.hasStatus = true
	w.ResponseWriter.WriteHeader(status)
}

func (w *forbiddenWriter) Write(data []byte) (int, error) {
	if !w.hasStatus {
		w.WriteHeader(http.StatusOK)
	}
	return w.ResponseWriter.Write(data)
}

func (w *forbiddenWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
