package oauth

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestABadRegistrationIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	for metadata, code := range map[kit.JSON]string{
		`[]`: "invalid_client_metadata",
		`{}`: "invalid_redirect_uri",
		`{"redirect_uris":["vscode://app/back","javascript:alert(1)"]}`:                "invalid_redirect_uri",
		`{"redirect_uris":["` + callback + `"],"grant_types":["client_credentials"]}`:  "invalid_client_metadata",
		kit.JSON(`{"redirect_uris":["` + callback + strings.Repeat("a", 2000) + `"]}`): "invalid_redirect_uri",
		kit.JSON(`{"client_name":"` + strings.Repeat("a", 17000) + `"}`):               "invalid_client_metadata",
	} {
		wantFault(t, s.register(t, metadata), code)
	}
}

func TestABadRequestGetsNoCode(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	const yes = `{"allow":true,"profile":"manager"}`
	for change, code := range map[string]string{
		"code_challenge": "invalid_request", "code_challenge=short": "invalid_request", "+code_challenge=" + challenge: "invalid_request",
		"code_challenge_method": "invalid_request", "code_challenge_method=plain": "invalid_request",
		"response_type": "invalid_request", "response_type=": "invalid_request",
		"resource=https://other.example/mcp?" + s.URL + "/mcp": "invalid_target", "resource=?" + s.URL: "invalid_target",
		"response_type=token":                "unsupported_response_type",
		"resource=https://other.example/mcp": "invalid_target", "+resource=https://other.example/mcp": "invalid_target",
		"resource=" + s.URL + "0/mcp": "invalid_target", "resource=" + s.URL + kit.AuditPath: "invalid_target",
	} {
		back := redirectOf(t, s.answer(t, s.owner, a.query(change), yes)).Query()
		kit.Equal(t, change, back.Get("error")+back.Get("code"), code)
		kit.Equal(t, "issuer", back.Get("iss"), s.URL)
	}
	homeMade := "mcc_" + base64.RawURLEncoding.EncodeToString([]byte(`{"redirect_uris":["javascript:alert(1)"]}`))
	for _, changes := range [][]string{
		{"client_id"}, {"client_id=nobody"}, {"+client_id=" + a.id}, {"client_id=" + homeMade, "redirect_uri=javascript:alert(1)"},
		{"redirect_uri=https://other.example/callback"}, {"redirect_uri=" + callback + "/more"}, {"+redirect_uri=" + callback},
	} {
		s.answer(t, s.owner, a.query(changes...), yes).Want(t, http.StatusBadRequest)
		s.authorize(t, a.query(append(changes, "code_challenge")...)).Want(t, http.StatusOK, "<!doctype html>")
	}
	// Anybody can register this, so a link to our page must not lead there by itself.
	s.authorize(t, s.appOf(t, `{"redirect_uris":["https://other.example/"]}`).query("redirect_uri", "code_challenge")).Want(t, http.StatusOK)

	back := redirectOf(t, s.answer(t, s.owner, a.query(), `{"allow":false,"profile":"manager"}`)).Query()
	kit.Equal(t, "the answer to no", back.Get("error")+back.Get("code"), "access_denied")
	s.answer(t, s.owner, a.query(), `{"allow":true}`).Want(t, http.StatusBadRequest, "profiles")
	s.answer(t, s.owner, a.query(), `{"allow":true,"profile":"root"}`).Want(t, http.StatusBadRequest, "profiles")
	s.answer(t, "", a.query(), yes).Want(t, http.StatusUnauthorized)
	s.answer(t, "unknown", a.query(), yes).Want(t, http.StatusUnauthorized)
	s.answer(t, s.store.Session(t, "orders.read"), a.query(), yes).Want(t, http.StatusForbidden, "agent.dispatch")
	key := strings.TrimSpace(s.mcpctl(t, "keys", "create", "--name=bot", "--profile=analyst").Stdout)
	s.answer(t, key, a.query(), yes).Want(t, http.StatusForbidden)
	kit.Equal(t, "codes", s.age(t, "mcp_tokens", "expires_at", "true", 0), 0)
}

func TestACodeWorksOnceAndOnlyForItsRequest(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a, other := s.app(t), s.appOf(t, `{"redirect_uris":["`+callback+`"]}`)
	code := a.code(t)
	for change, fault := range map[string]string{
		"code_verifier": "invalid_grant", "code_verifier=" + challenge: "invalid_grant", "code_verifier=" + verifier + "x": "invalid_grant",
		"redirect_uri=http://127.0.0.1:7778/callback": "invalid_grant", "grant_type": "invalid_request", "grant_type=": "invalid_request",
		"client_id=" + other.id: "invalid_grant", "client_id": "invalid_request",
		"code=mco_unknown": "invalid_grant", "code": "invalid_request", "+code=" + code: "invalid_request",
		"resource=https://other.example/mcp": "invalid_target", "grant_type=client_credentials": "unsupported_grant_type",
	} {
		wantFault(t, a.exchange(t, code, change), fault)
	}
	wantFault(t, s.Do(t, http.MethodPost, routes+"token?"+string(a.exchangeForm(code)), "", formType), "invalid_request")
	s.As(code).Post(t, ping).Want(t, http.StatusUnauthorized)
	wantFault(t, a.refresh(t, code), "invalid_grant")

	tokens := s.pairOf(t, a.exchange(t, code))
	// Whoever has seen only the code cannot end the grant.
	wantFault(t, a.exchange(t, code, "code_verifier"), "invalid_grant")
	tokens.wantAlive(t)
	wantFault(t, a.exchange(t, code), "invalid_grant")
	a.wantEnded(t, tokens)

	weak := sha256.Sum256([]byte("short"))
	wantFault(t, a.exchange(t, a.code(t, "code_challenge="+base64.RawURLEncoding.EncodeToString(weak[:])), "code_verifier=short"), "invalid_grant")
	code = a.code(t)
	s.age(t, "mcp_tokens", "expires_at", "kind = 'code'", time.Minute)
	wantFault(t, a.exchange(t, code), "invalid_grant")
}

func TestATokenIsGoodOnlyAsWhatItIs(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a, other := s.app(t), s.appOf(t, `{"redirect_uris":["`+callback+`"]}`)
	tokens := a.connect(t, s.owner, "manager")
	s.As(tokens.refresh).Post(t, ping).Want(t, http.StatusUnauthorized)
	s.Do(t, http.MethodPost, "/mcp?access_token="+tokens.Token, ping).Want(t, http.StatusUnauthorized)
	wantFault(t, a.refresh(t, tokens.Token), "invalid_grant")
	wantFault(t, a.exchange(t, tokens.refresh), "invalid_grant")
	wantFault(t, other.refresh(t, tokens.refresh), "invalid_grant")
	wantFault(t, other.revoke(t, tokens.refresh), "invalid_grant")
	wantFault(t, a.refresh(t, tokens.refresh, "resource=https://other.example/mcp"), "invalid_target")

	elsewhere := app{&site{Client: s.home.Serve(t, "--public-url", "https://other.example").As("")}, a.id}
	elsewhere.wantEnded(t, pair{elsewhere.As(tokens.Token), tokens.refresh})
	wantFault(t, elsewhere.exchange(t, a.code(t)), "invalid_grant")

	tokens.wantAlive(t)
	s.age(t, "mcp_tokens", "expires_at", "true", 30*24*time.Hour)
	a.wantEnded(t, tokens)
}

func TestEitherTokenRevokesTheWholeGrant(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	first, second := a.connect(t, s.owner, "analyst"), a.connect(t, s.owner, "manager")
	a.revoke(t, "mco_unknown").Want(t, http.StatusOK)
	wantFault(t, a.revoke(t, ""), "invalid_request")
	a.revoke(t, first.Token).Want(t, http.StatusOK)
	a.wantEnded(t, first)
	second.wantAlive(t)
	a.revoke(t, second.refresh, "client_id").Want(t, http.StatusOK)
	a.wantEnded(t, second)
}
