package server

import (
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The console signs in at its own origin. Inside an app the engine answers
// there; a sidecar passes these two requests on.

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Identity string `json:"identity"`
		Password string `json:"password"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	token, err := s.store.SignIn(r.Context(), body.Identity, body.Password)
	var refusal *service.Error
	if errors.As(err, &refusal) && refusal.Code == "invalid_credentials" {
		return httpjson.Error(http.StatusBadRequest, refusal.Code, "wrong email or password")
	} else if err != nil {
		return auth.StoreRefusal(err)
	}
	return httpjson.Data(w, map[string]string{"token": token})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	if token := bearer(r); !auth.IsKey(token) {
		if err := s.store.SignOut(store.WithToken(r.Context(), token)); err != nil {
			return auth.StoreRefusal(err)
		}
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
