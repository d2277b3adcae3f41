package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	documentID = "https://app.example/client.json"
	appHome    = "https://app.example/back"
)

// documentWith lets members override those before them.
func documentWith(members string) string {
	return `{"client_id":"` + documentID + `","client_name":"App","redirect_uris":["` + appHome + `"]` + members + `}`
}

// A host serves a document in memory. Without one it refuses.
type host struct {
	document string
	lasts    time.Duration
	fetches  int
}

func (h *host) fetch(context.Context, string) ([]byte, time.Duration, error) {
	if h.fetches++; h.document == "" {
		return nil, 0, errors.New("its host answered HTTP 403")
	}
	return []byte(h.document), h.lasts, nil
}

func queryOf(id, redirect string) string {
	return url.Values{"client_id": {id}, "redirect_uri": {redirect}}.Encode()
}

func read(t *testing.T, s *Server, id, redirect string) error {
	_, err := s.readRequest(t.Context(), queryOf(id, redirect), true)
	return err
}

func TestWhatADocumentMustSay(t *testing.T) {
	for members, want := range map[string]string{
		``: "",
		// ChatGPT's says this.
		`,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none","private_key_jwt"]`: "",

		`,"grant_types":["authorization_code","urn:ietf:params:oauth:grant-type:jwt-bearer"]`: "",
		`,"redirect_uris":["myapp://back","` + appHome + `"]`:                                 "",
		`,"token_endpoint_auth_method":"private_key_jwt"`:                                     "only public clients",
		`,"client_id":"https://app.example/other.json"`:                                       "another client_id",
		`,"client_name":"\u200b"`:                                                             "no client_name",
		`,"redirect_uris":["myapp://back"]`:                                                   "no redirect URI",
		`,"redirect_uris":["https://app.example/elsewhere"]`:                                  "not one of its own",
		`,`: "not a JSON document",
	} {
		h := host{document: documentWith(members)}
		if err := read(t, &Server{Fetch: h.fetch}, documentID, appHome); want == "" {
			kit.Check(t, err)
		} else {
			wantError(t, err, want)
		}
	}
}

func TestWhatIsNeverFetched(t *testing.T) {
	var h host
	s := &Server{Fetch: h.fetch, Page: func(http.ResponseWriter, *http.Request) error { return nil }}
	for _, id := range []string{
		"http://app.example/c", "http://localhost/c", "https://app.example", "https://app.example/", "https://app.example:8443/c", "https://me@app.example/c",
		"https://app.example/c?x", "https://app.example/c#x", "https://app.example/a/../c", "https://app.example/%2e%2e/c", "file:///c", cursorRedirect,
	} {
		wantError(t, read(t, s, id, appHome), "not known here")
	}
	for id, redirect := range map[string]string{
		"https://claude.ai/oauth/mcp-oauth-client-metadata":   "https://claude.ai/api/mcp/auth_callback",
		"https://claude.ai/oauth/claude-code-client-metadata": "http://localhost:51234/callback",
		"https://chatgpt.com/oauth/client.json":               "https://chatgpt.com/connector_platform_oauth_redirect",
		"https://vscode.dev/oauth/client-metadata.json":       "http://127.0.0.1:40000/",
	} {
		kit.Check(t, read(t, s, id, redirect))
	}
	// Nobody has signed in.
	r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+queryOf(documentID, appHome), nil), httptest.NewRecorder()
	kit.Check(t, s.authorize(w, r))
	kit.Check(t, s.showConsent(w, r))
	kit.JSON(w.Body.String()).Want(t, `{"data":{"client_host":"app.example","client":null}}`)
	kit.Equal(t, "fetches", h.fetches, 0)

	// A known id vouches for no other address.
	wantError(t, read(t, s, "https://claude.ai/oauth/mcp-oauth-client-metadata", appHome), "HTTP 403")
}

func TestTheCacheOfDocuments(t *testing.T) {
	var h host
	s := &Server{Fetch: h.fetch}
	after := func(passed time.Duration, wantFetches int) error {
		t.Helper()
		if cached, found := s.documents.byID[documentID]; found {
			cached.fetched = cached.fetched.Add(-passed)
			s.documents.byID[documentID] = cached
		}
		h.fetches = 0
		err := read(t, s, documentID, appHome)
		kit.Equal(t, "fetches", h.fetches, wantFetches)
		return err
	}
	wantError(t, after(0, 1), "HTTP 403")
	h.document = documentWith("")
	kit.Check(t, after(0, 1))
	kit.Check(t, after(time.Minute, 0))
	h.lasts = 365 * 24 * time.Hour
	kit.Check(t, after(5*time.Minute, 1))
	kit.Check(t, after(23*time.Hour, 0))
	// The last good copy serves while the host refuses, but not for ever.
	h.document = ""
	kit.Check(t, after(2*time.Hour, 1))
	wantError(t, after(30*24*time.Hour, 1), "HTTP 403")

	// Nor does it outlive one that has replaced it.
	h.document = documentWith("")
	kit.Check(t, after(0, 1))
	h.document = "{}"
	wantError(t, after(25*time.Hour, 1), "another client_id")
	h.document = ""
	wantError(t, after(0, 1), "HTTP 403")
}

func TestFetchesAreLimited(t *testing.T) {
	var h host
	s := &Server{Fetch: h.fetch}
	var err error
	for i := range 10 * fetchesAMinute {
		err = read(t, s, fmt.Sprint(documentID, i), appHome)
	}
	wantError(t, err, "could not be fetched")
	if h.fetches < fetchesAMinute || h.fetches > 2*fetchesAMinute {
		t.Errorf("%d fetches", h.fetches)
	}
}
