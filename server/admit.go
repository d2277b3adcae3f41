package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A visitor is an HTTP caller who has been let in.
type visitor struct {
	identity
	// presented is the credential sent, and storeToken the one the store gets.
	presented, storeToken string
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// admit finds out who sent r and checks the right that the route needs.
func (s *Server) admit(r *http.Request, right string, fresh bool) (visitor, error) {
	token := bearer(r)
	if caller, ok := s.cfg.Engine.caller(r, token); ok {
		id := identity{caller: caller}
		return visitor{id, token, token}, s.require(id, right)
	}
	if token == "" {
		return visitor{}, httpjson.Error(http.StatusUnauthorized, "unauthorized", `authentication required: send "Authorization: Bearer <token>"`)
	}
	id, err := s.identify(r.Context(), token, fresh)
	if err != nil {
		return visitor{}, verdict(err)
	}
	return visitor{id, token, token}, s.require(id, right)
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
