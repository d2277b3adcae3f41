package server

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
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
	// The store would count an attempt whose sender hangs up.
	ctx := context.WithoutCancel(r.Context())
	attempt, err := s.admin.Keyring.BeginSignIn(ctx, body.Identity, clientAddress(r))
	if _, throttled := errors.AsType[*service.Error](err); throttled {
		return err
	} else if err != nil {
		return s.trailDown(err)
	}
	token, err := s.store.SignIn(ctx, body.Identity, body.Password)
	if refusal, ok := errors.AsType[*service.Error](err); ok && refusal.Code == "invalid_credentials" {
		return httpjson.Error(http.StatusBadRequest, refusal.Code, "wrong email or password")
	}
	if err := s.admin.Keyring.ForgetSignIn(ctx, attempt, err == nil); err != nil {
		s.log.Warn("a sign-in that did not fail still counts as failed", "error", err)
	}
	if err != nil {
		return auth.StoreRefusal(err)
	}
	return httpjson.Data(w, map[string]string{"token": token})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	if token := httpjson.Bearer(r); !auth.IsOurs(token) {
		if err := s.store.SignOut(store.WithToken(r.Context(), token)); err != nil {
			return auth.StoreRefusal(err)
		}
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// clientAddress believes the last hop that a proxy on a private network names.
// A false one gains little: the limits for each identity and in all still hold.
func clientAddress(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	ip := peer.Addr().Unmap()
	if hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ","); ip.IsLoopback() || ip.IsPrivate() {
		if forwarded, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
			ip = forwarded.Unmap()
		}
	}
	if ip.Is6() {
		// One subscriber has a whole /64.
		ip = netip.PrefixFrom(ip, 64).Masked().Addr()
	}
	return ip.String()
}
