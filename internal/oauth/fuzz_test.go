package oauth

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// safeRedirect says without net/url where a browser may be sent.
var safeRedirect = regexp.MustCompile(`^(?i:https://[^/?#@\\%]+|http://(localhost|127\.0\.0\.1|\[[0:.]*1\])(:\d*)?)([/?][^#\\]*)?$`)

func wantSafe(t *testing.T, c client) {
	t.Helper()
	if len(c.Redirects) == 0 || strings.ContainsFunc(c.Name, func(r rune) bool { return r != ' ' && sentence.IsBlank(r) }) {
		t.Errorf("the client %q is taken", c)
	}
	for _, redirect := range c.Redirects {
		if redirect != cursorRedirect && !safeRedirect.MatchString(redirect) {
			t.Errorf("%q is allowed", redirect)
		}
	}
}

func FuzzRedirect(f *testing.F) {
	for _, redirect := range append(badRedirects, appHome, "http://[::1]:9/back?x") {
		f.Add(redirect, redirect)
	}
	f.Add("http://localhost/back", "http://localhost:9/back")
	f.Fuzz(func(t *testing.T, listed, asked string) {
		if !(client{Redirects: []string{listed}}).allows(asked) {
			return
		}
		wantSafe(t, client{Redirects: []string{listed, asked}})
		if listed != asked && !strings.HasPrefix(strings.ToLower(asked), "http://") {
			t.Errorf("%q passes for %q", asked, listed)
		}
	})
}

func FuzzRegistration(f *testing.F) {
	f.Add(documentWith(`,"client_name":"a\u202e\nb","grant_types":["authorization_code"]`))
	f.Fuzz(func(t *testing.T, metadata string) {
		if homeMade := registered(registeredPrefix + base64.RawURLEncoding.EncodeToString([]byte(metadata))); homeMade != nil {
			wantSafe(t, *homeMade)
		}
		w := httptest.NewRecorder()
		if new(Server).register(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(metadata))) != nil {
			return
		}
		c := registered(kit.JSON(w.Body.String()).Get("client_id").Text())
		if c == nil {
			t.Fatalf("the id cannot be used: %s", w.Body)
		}
		wantSafe(t, *c)
	})
}

func FuzzDocument(f *testing.F) {
	f.Add(documentWith(`,"token_endpoint_auth_method":"none","redirect_uris":["x:y","http://localhost/"]`))
	f.Fuzz(func(t *testing.T, body string) {
		if c, err := parseDocument(documentID, []byte(body)); err == nil {
			wantSafe(t, *c)
		}
	})
}

func FuzzAuthorizationRequest(f *testing.F) {
	f.Add(queryOf(documentID, appHome) + "&response_type=code&code_challenge_method=S256&state=a%26b&resource=https://shop.example/mcp&code_challenge=" + strings.Repeat("A", 43))
	f.Fuzz(func(t *testing.T, query string) {
		h := host{document: documentWith("")}
		s := &Server{Issuer: "https://shop.example", Resources: []string{"/mcp"}, Fetch: h.fetch}
		asked, err := s.readRequest(t.Context(), query, true)
		if err != nil {
			return
		}
		wantSafe(t, client{asked.Name, []string{asked.redirect}})
		back, err := url.Parse(s.answer(asked, url.Values{"code": {"c"}}))
		kit.Check(t, err)
		kit.Equal(t, "the answer has the issuer", slices.Contains(back.Query()["iss"], s.Issuer), true)
		if s.check(asked) == nil && (len(asked.query.Get("code_challenge")) != 43 || !slices.Equal(asked.query["code_challenge_method"], []string{"S256"})) {
			t.Error("a request without PKCE passes")
		}
	})
}

func FuzzPublicURL(f *testing.F) {
	f.Add("HTTPS://Shop.Example:443/a%20b/")
	f.Add("http://[::1]:80")
	f.Fuzz(func(t *testing.T, raw string) {
		clean, err := CleanURL(raw)
		if err != nil {
			return
		}
		again, err := CleanURL(clean)
		kit.Check(t, err)
		kit.Equal(t, "cleaned twice", again, clean)
		s := &Server{Issuer: clean, Resources: []string{"/mcp"}}
		kit.Equal(t, "its own resource is known", s.isResource(clean+"/mcp"), true)
		kit.Equal(t, "quotes in the challenge", strings.Count(s.Challenge(&url.URL{Path: "/mcp"}, ""), `"`), 4)
	})
}
