package doctor

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
)

const (
	fixRoutes = "have the proxy send everything under " + oauth.Prefix + " to the server, with its query and body, and pass its errors on unchanged"
	// hostedOrigin is only named in a header.
	hostedOrigin = "https://claude.ai"
)

// register returns a client's id, or "". The server keeps no registration.
func (w *walk) register(ctx context.Context) (string, exchange) {
	var client struct {
		ID string `json:"client_id"`
	}
	e := ask(ctx, http.MethodPost, w.route("register"), `{"client_name":"doctor","redirect_uris":["http://127.0.0.1/callback"]}`, "Content-Type", "application/json")
	if !decode(e, http.StatusCreated, &client) {
		return "", e
	}
	return client.ID, e
}

func (w *walk) endpoints(ctx context.Context, name string) Check {
	id, e := w.register(ctx)
	if id == "" {
		return failed(name, e.String(), fixRoutes)
	}
	const formType = "application/x-www-form-urlencoded"
	unknown := auth.TokenPrefix + "doctor"
	var answer struct{ Error string }
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {unknown}, "client_id": {id}}
	e = ask(ctx, http.MethodPost, w.route("token"), form.Encode(), "Content-Type", formType)
	if !decode(e, http.StatusBadRequest, &answer) || answer.Error != "invalid_grant" {
		return failed(name, "with a made-up token, "+e.String()+", where a client needs invalid_grant", fixRoutes)
	}
	if e = ask(ctx, http.MethodPost, w.route("revoke"), "token="+unknown, "Content-Type", formType); !decode(e, http.StatusOK, &answer) {
		return failed(name, e.String(), fixRoutes)
	}
	return passed(name, "register, token and revoke answer")
}

func (w *walk) consent(ctx context.Context, name string) Check {
	id, _ := w.register(ctx)
	if id == "" {
		return skipped(name, "no client could be registered")
	}
	query := "?" + url.Values{"client_id": {id}, "response_type": {"code"}, "code_challenge_method": {"S256"}, "code_challenge": {strings.Repeat("A", 43)}}.Encode()
	page := ask(ctx, http.MethodGet, w.route("authorize")+query, "")
	if page.status != http.StatusOK || !strings.HasPrefix(page.header.Get("Content-Type"), "text/html") {
		return failed(name, page.String(), fixRoutes)
	}
	// A browser obeys every policy that it is sent, and only the server's own names the page's script.
	policies := page.header.Values("Content-Security-Policy")
	isOurs := func(policy string) bool { return strings.Contains(policy, "script-src 'sha256-") }
	stopsScript := func(policy string) bool {
		return !isOurs(policy) && (strings.Contains(policy, "script-src") || strings.Contains(policy, "default-src")) && !strings.Contains(policy, "'unsafe-inline'")
	}
	if !slices.ContainsFunc(policies, isOurs) || slices.ContainsFunc(policies, stopsScript) {
		return failed(name, "the consent page has lost its Content-Security-Policy, or gained one that stops its script", "have the proxy leave that header alone under "+oauth.Prefix)
	}
	var question struct{ Data struct{ Client string } }
	if e := ask(ctx, http.MethodGet, w.route("consent")+query, ""); !decode(e, http.StatusOK, &question) || question.Data.Client == "" {
		return failed(name, e.String(), fixRoutes)
	}
	return passed(name, "the page is served, and learns which app asks")
}

func (w *walk) cors(ctx context.Context, name string) Check {
	const fix = "have the proxy pass OPTIONS and Origin on, and neither add nor remove Access-Control headers"
	allows := func(e exchange) bool {
		given := e.header.Values("Access-Control-Allow-Origin")
		return len(given) == 1 && (given[0] == "*" || given[0] == hostedOrigin)
	}
	for _, route := range [][2]string{
		{http.MethodPost, w.endpoint}, {http.MethodGet, w.resourceDocument}, {http.MethodGet, w.serverDocument()},
		{http.MethodPost, w.route("register")}, {http.MethodPost, w.route("token")},
	} {
		e := ask(ctx, http.MethodOptions, route[1], "", "Origin", hostedOrigin, "Access-Control-Request-Method", route[0], "Access-Control-Request-Headers", "authorization")
		if e.status/100 != 2 || !allows(e) {
			return failed(name, "a browser's preflight would fail: "+e.String()+", and needs exactly one Access-Control-Allow-Origin", fix)
		}
	}
	e := ping(ctx, w.endpoint, "Origin", hostedOrigin)
	if e.status != http.StatusUnauthorized || !allows(e) || !strings.Contains(strings.ToLower(strings.Join(e.header.Values("Access-Control-Expose-Headers"), ",")), "www-authenticate") {
		return failed(name, "a page of "+hostedOrigin+" could not read the WWW-Authenticate of the 401: "+e.String(), fix)
	}
	return passed(name, "a client in a browser can reach them too")
}
