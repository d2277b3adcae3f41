package server

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/console"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// mcpPaths are where MCP is served.
var mcpPaths = []string{"/mcp", "/x/mcp", "/api/admin/x/mcp"}

func (s *Server) newOAuth() *oauth.Server {
	if s.cfg.PublicURL == "" {
		return nil
	}
	resources := mcpPaths
	if s.cfg.Engine != nil {
		// An app serves nothing at the first, and checks the credentials of the last itself.
		resources = []string{"/x/mcp"}
	}
	return &oauth.Server{
		Issuer: s.cfg.PublicURL, Resources: resources, Auth: s.auth, Keyring: s.admin.Keyring, Store: s.store, Profiles: s.offers,
		SignIn: s.signIn, Page: console.ServeConsentPage, Fetch: oauth.Internet.Fetch, TrailDown: s.trailDown, Log: s.log,
	}
}

// chatURL is the address that a person gives a chat app. It is "" without OAuth.
func (s *Server) chatURL() string {
	if s.oauth == nil {
		return ""
	}
	return s.oauth.Issuer + s.oauth.Resources[0]
}

// offers returns each profile of which the person could use a tool of the store.
func (s *Server) offers(ctx context.Context, person auth.Caller) []oauth.Offer {
	offers := []oauth.Offer{}
	// No grant can be given while the trail is down, so the files' figures then mislead nobody.
	adjustments, _ := s.admin.Ledger.Adjustments(ctx)
	for _, profile := range s.offered().Profiles() {
		if (profile.AllTools && profile.Builtin) || admin.MayGive(person.Caller, profile) != nil {
			continue
		}
		person.Profile = profile.Name
		usable := s.dispatcher.Tools(auth.With(ctx, person))
		if !slices.ContainsFunc(usable.Served(), func(t *registry.Tool) bool { return len(t.Rights) > 0 }) {
			continue
		}
		shop, _ := usable.Shop(ctx) // without a currency, limits are shown in their first
		offer := oauth.Offer{Name: profile.Name, Description: profile.Description}
		var withheld []string
		for _, t := range profile.Tools {
			if usable.Tool(t.Name) != nil {
				offer.Writes = offer.Writes || t.Mutating
			} else if shop.Lacks(t) == "" {
				withheld = append(withheld, t.Name)
			}
		}
		offer.Sections, offer.Withheld = console.Explain(s.offered(), profile.Adjusted(adjustments[profile.Name], shop.Currency), shop.Currency, withheld)
		offers = append(offers, offer)
	}
	return offers
}

// challenging has a 401 say where OAuth starts.
func (s *Server) challenging(handle httpjson.Handler) httpjson.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := handle(w, r)
		if refusal := httpjson.Refusal(err); s.oauth != nil && refusal.Status == http.StatusUnauthorized {
			code := oauth.InvalidToken
			if httpjson.Bearer(r) == "" {
				code = ""
			}
			w.Header().Set("WWW-Authenticate", s.oauth.Challenge(r.URL, code))
		}
		return err
	}
}

// approvalLink is "" without a public URL.
func (s *Server) approvalLink(ctx context.Context, id int64) string {
	if link := s.consoleLink(ctx); link != "" {
		return fmt.Sprint(link, "#approvals/", id)
	}
	return ""
}

func (s *Server) consoleLink(ctx context.Context) string {
	if s.cfg.PublicURL == "" {
		return ""
	}
	link := s.cfg.PublicURL + console.Path
	if store := s.cfg.Engine.store(ctx); store != "" {
		link += "?store=" + url.QueryEscape(store)
	}
	return link
}

// publicOrigin returns the public URL's scheme and host, or "".
func (cfg Config) publicOrigin() string {
	scheme, rest, found := strings.Cut(cfg.PublicURL, "://")
	host, _, _ := strings.Cut(rest, "/")
	if !found {
		return ""
	}
	return scheme + "://" + host
}
