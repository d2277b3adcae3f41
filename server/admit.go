package server

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/access"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A visitor is a caller who has been let in.
type visitor struct {
	dispatcher.Peer
	// storeToken is the credential that the store gets.
	storeToken string
	// cached says that the store was not asked just now.
	cached bool
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Strangers can cause these lines, so they are spaced out.
const outageLogEvery = 10 * time.Second

// admit is identify, with its refusals counted and logged: they reach no trail.
func (s *Server) admit(r *http.Request, right string, fresh bool) (visitor, error) {
	v, err := s.identify(r, right, fresh)
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		s.metrics.refused(refusal.Status)
		s.log.Debug("request refused", "status", refusal.Status, "reason", refusal.Code)
		if refusal.Status == http.StatusServiceUnavailable {
			s.outageLog.Do(func() { s.log.Error("callers cannot be let in", "reason", refusal.Code, "error", refusal.Message) })
		}
	}
	return v, err
}

// identify finds out who sent r and checks the right that the route needs.
func (s *Server) identify(r *http.Request, right string, fresh bool) (v visitor, err error) {
	token := bearer(r)
	var id access.Identity
	var vouched bool
	switch id.Caller, vouched = s.cfg.Engine.caller(r, token); {
	case vouched:
	case token == "":
		return v, httpjson.Error(http.StatusUnauthorized, "unauthorized", `authentication required: send "Authorization: Bearer <token>"`)
	case isKey(token) && right != store.RightDispatch:
		return v, access.Forbidden("a key can only call tools; this needs a credential of the store")
	case isKey(token):
		return s.keyVisitor(r.Context(), token, fresh)
	default:
		if id, err = s.gate.Identify(r.Context(), token, fresh); err != nil {
			return v, verdict(err)
		}
	}
	return visitor{dispatcher.Peer{Caller: id.Caller, Secret: token}, token, id.Cached}, s.gate.Require(id, right)
}

// verdict passes on what the store said of the credential. Every other failure
// is a 503: a client that hears 401 throws a good token away.
func verdict(err error) error {
	var refusal *service.Error
	if errors.As(err, &refusal) && refusal.Code != store.CodeBadReply {
		switch refusal.Status {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
			return refusal
		}
	}
	return httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "the credential could not be checked: "+err.Error())
}
