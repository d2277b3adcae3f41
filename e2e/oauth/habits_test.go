package oauth

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestEachPathOfMCPLeadsToItsOwnDocument(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	for _, path := range []string{"/mcp", "/mcp/", "/mcp?utm_source=x", "/x/mcp", "/api/admin/x/mcp"} {
		document := "/.well-known/oauth-protected-resource" + path
		for _, method := range []string{http.MethodPost, http.MethodGet} {
			response := s.Do(t, method, path, "")
			response.Want(t, http.StatusUnauthorized)
			kit.Equal(t, "challenge", response.Header.Get("WWW-Authenticate"), `Bearer resource_metadata="`+s.URL+document+`", scope="read write"`)
		}
		s.Do(t, http.MethodGet, document, "").Body.Want(t, kit.JSON(`{"resource":"`+s.URL+path+`","authorization_servers":["`+s.URL+`"],"scopes_supported":["read","write"]}`))
	}
	wantAbsent(t, "the challenge", s.Do(t, http.MethodPost, `/mcp?a=",scope="other`, "").Header.Get("WWW-Authenticate"), "other")
	s.Do(t, http.MethodGet, "/.well-known/oauth-protected-resource/other", "").Want(t, http.StatusNotFound)
	s.Do(t, http.MethodGet, "/.well-known/oauth-authorization-server/other", "").Want(t, http.StatusNotFound)
	// The issuer comes from the setting alone.
	s.replicas[0].Do(t, http.MethodGet, "/.well-known/oauth-authorization-server", "", "Host: localhost", "X-Forwarded-Host: other.example").Body.Want(t, kit.JSON(`{
		"issuer":"`+s.URL+`","code_challenge_methods_supported":["S256"],"token_endpoint_auth_methods_supported":["none"],
		"scopes_supported":["read","write","offline_access"],"client_id_metadata_document_supported":true,"authorization_response_iss_parameter_supported":true}`))
}

func TestOAuthIsOffWithoutAPublicURL(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	tokens := s.app(t).connect(t, s.owner, "manager")
	plain := s.home.Serve(t)
	for _, path := range []string{
		"/.well-known/oauth-authorization-server", "/.well-known/oauth-protected-resource/mcp",
		routes + "authorize", routes + "consent", routes + "sign-in", routes + "register", routes + "token", routes + "revoke",
	} {
		plain.Do(t, http.MethodPost, path, "").Want(t, http.StatusNotFound)
	}
	response := plain.As(tokens.Token).Post(t, ping)
	response.Want(t, http.StatusUnauthorized)
	wantAbsent(t, "the challenge", response.Header.Get("WWW-Authenticate"), "resource_metadata")
	s.home.Run(t, s.home.Args("serve", "--public-url", "http://shop.example")...).Want(t, 1, "public URL must look like")
}

func TestWhatBreaksOtherServers(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	works := func(t *testing.T, a app, redirect string) {
		t.Helper()
		a.pairOf(t, a.exchange(t, a.code(t, "redirect_uri="+redirect), "redirect_uri="+redirect)).wantAlive(t)
	}
	t.Run("a port of this machine is free", func(t *testing.T) {
		for _, host := range []string{"localhost", "127.0.0.1", "[::1]"} {
			works(t, s.appOf(t, kit.JSON(`{"redirect_uris":["http://`+host+`/callback"]}`)), "http://"+host+":51234/callback")
		}
	})
	t.Run("Cursor registers a scheme of its own", func(t *testing.T) {
		const own = "cursor://anysphere.cursor-mcp/oauth/callback"
		works(t, s.appOf(t, `{"redirect_uris":["`+own+`","https://www.cursor.com/agents/mcp/oauth/callback","http://localhost:8787/callback"]}`), own)
	})
	t.Run("an address that is not allowed is dropped", func(t *testing.T) {
		const own = "vscode://vscode.github-authentication/did-authenticate"
		const metadata = `{"redirect_uris":["` + own + `","` + callback + `"]}`
		kit.Equal(t, "addresses", s.register(t, metadata).Body.Get("redirect_uris"), `["`+callback+`"]`)
		a := s.appOf(t, metadata)
		works(t, a, callback)
		s.answer(t, s.owner, a.query("redirect_uri="+own), `{"allow":true,"profile":"manager"}`).Want(t, http.StatusBadRequest)
	})
	t.Run("unknown grant types are dropped", func(t *testing.T) {
		s.register(t, `{"redirect_uris":["`+callback+`"],"token_endpoint_auth_method":"client_secret_post","application_type":"native",
			"grant_types":["authorization_code","urn:ietf:params:oauth:grant-type:device_code","urn:ietf:params:oauth:grant-type:jwt-bearer"]}`).
			Body.Want(t, `{"grant_types":["authorization_code","refresh_token"],"token_endpoint_auth_method":"none","client_secret":null}`)
	})
	t.Run("an error goes back with 303, the state and the issuer", func(t *testing.T) {
		response := s.authorize(t, a.query("code_challenge"))
		response.Want(t, http.StatusSeeOther)
		kit.Contains(t, response.Header.Get("Location"), callback+"?error=invalid_request", "&iss="+url.QueryEscape(s.URL)+"&state=a+b%26c")
	})
	t.Run("a hosted origin gets the 401", func(t *testing.T) {
		response := s.Post(t, ping, "Origin: https://claude.ai")
		response.Want(t, http.StatusUnauthorized)
		kit.Contains(t, response.Header.Get("Access-Control-Expose-Headers"), "WWW-Authenticate")
		s.Post(t, ping, "Origin: https://other.example").Want(t, http.StatusForbidden)
		for _, path := range []string{routes + "consent", routes + "sign-in", kit.AuditPath} {
			s.As(s.owner).Do(t, http.MethodPost, path, "", "Origin: https://claude.ai").Want(t, http.StatusForbidden, "Origin")
		}
	})
	t.Run("any origin may discover, without cookies", func(t *testing.T) {
		for _, path := range []string{"/.well-known/oauth-authorization-server", "/.well-known/oauth-protected-resource/mcp", routes + "token", routes + "register", routes + "revoke"} {
			response := s.Do(t, http.MethodOptions, path, "", "Origin: https://other.example")
			response.Want(t, http.StatusNoContent)
			kit.Equal(t, "origin", response.Header.Get("Access-Control-Allow-Origin"), "*")
			kit.Equal(t, "credentials", response.Header.Get("Access-Control-Allow-Credentials"), "")
		}
	})
	t.Run("parameters are taken loosely", func(t *testing.T) {
		for _, change := range []string{
			"state", "resource", "redirect_uri", "prompt=consent", "scope= read write offline_access", "scope=claudeai",
			"state=", "resource=", "redirect_uri=", "+redirect_uri=", "scope=",
			"resource=" + s.URL + "/mcp?utm_source=x", "resource=" + s.URL + "/mcp/?from=bücher club#top",
			"resource=" + s.URL, "resource=" + s.URL + "/mcp/", "+resource=" + s.URL + "/x/mcp", "resource=" + strings.ToUpper(s.URL) + "/mcp",
		} {
			response := a.exchange(t, a.code(t, change), change)
			response.Want(t, http.StatusOK, `"scope":"read write"`, `"expires_in":3600`)
			kit.Equal(t, "caching", response.Header.Get("Cache-Control"), "no-store")
		}
	})
	t.Run("the id may come in a Basic header", func(t *testing.T) {
		basic := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(a.id+":"))
		s.Do(t, http.MethodPost, routes+"token", a.exchangeForm(a.code(t), "client_id"), formType, basic).Want(t, http.StatusOK)
	})
	t.Run("a redirect keeps its own query", func(t *testing.T) {
		a := s.appOf(t, `{"redirect_uris":["https://app.example/back?tenant=7"]}`)
		kit.Contains(t, s.allow(t, s.owner, a.query("redirect_uri"), "analyst").String(), "https://app.example/back?tenant=7&code=mco_")
	})
}
