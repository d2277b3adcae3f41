package server

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func isKey(token string) bool { return strings.HasPrefix(token, audit.KeyPrefix) }

// keyVisitor lets in a key of ours. The store is called with the bootstrap
// credential, so the key keeps only those rights that this holds too.
// The visitor names the key even beside an error, for the trail.
func (s *Server) keyVisitor(ctx context.Context, secret string, fresh bool) (visitor, error) {
	v := visitor{storeToken: s.cfg.AdminToken}
	v.Secret, v.Caller = secret, service.Caller{ID: "key:", Kind: service.KindKey}
	key, err := s.trail.FindKey(ctx, secret)
	switch {
	case err != nil:
		return v, s.trailDown(err)
	case key == nil:
		return v, httpjson.Error(http.StatusUnauthorized, "unauthorized", "this key is not known here")
	}
	v.Caller.ID, v.Caller.ReadOnly, v.AllowTools = "key:"+key.Name, key.ReadOnly, key.AllowTools
	if status := key.Status(); status != "active" {
		return v, httpjson.Error(http.StatusUnauthorized, "unauthorized", "the key "+key.Name+" is "+status)
	}
	bootstrap, err := s.bootstrap(ctx, fresh)
	if err != nil {
		// Whatever the store said, it was not about the key.
		return v, httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "keys cannot be served: "+err.Error())
	}
	v.Caller, v.cached = dispatcher.Limit(bootstrap.As(v.Caller), key.Rights), bootstrap.Cached
	return v, nil
}

var errKeyAsBootstrap = errors.New("the bootstrap credential must be the store's, not a key of this server; give the key as MCPCTL_KEY (in a Go program, Config.Key)")
