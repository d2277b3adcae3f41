package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Strangers can cause these lines, so they are spaced out.
const outageLogEvery = 10 * time.Second

// authenticate finds out who sent r, and checks the right that the route needs.
func (s *Server) authenticate(r *http.Request, right string, fresh bool) (auth.Caller, error) {
	cred := auth.Credential{Token: httpjson.Bearer(r), Right: right, Transport: "http", Client: r.UserAgent()}
	if vouched, ok := s.cfg.Engine.caller(r, cred.Token); ok {
		cred.Vouched = &vouched
	}
	return s.counted(s.auth.Authenticate(r.Context(), cred, fresh))
}

// counted counts and logs a caller who is not let in, since that reaches no trail.
func (s *Server) counted(caller auth.Caller) (auth.Caller, error) {
	if refusal, ok := errors.AsType[*service.Error](caller.Unverified); ok {
		s.metrics.refused(refusal.Status)
		s.log.Debug("request refused", "status", refusal.Status, "reason", refusal.Code)
		if refusal.Status == http.StatusServiceUnavailable {
			s.outageLog.Do(func() { s.log.Error("callers cannot be let in", "reason", refusal.Code, "error", refusal.Message) })
		}
	}
	return caller, caller.Unverified
}
