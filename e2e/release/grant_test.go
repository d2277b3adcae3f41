package release

import (
	"net/http"
	"net/url"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A storedGrant is what an app holds after its person's consent.
type storedGrant struct {
	ClientID     string `json:"client_id"`
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token"`
}

const oauthPath = "/x/mcp/oauth/"

// serve starts a server on the trail, under the public URL that its grant was made for.
func (tr *trail) serve(t *testing.T, flags ...string) *kit.Server {
	t.Helper()
	home := *tr.home
	home.Flags, home.Tools = tr.args(), tr.tools(t)
	return home.Serve(t, append([]string{"--public-url", "https://agents.example"}, flags...)...)
}

func askForTokens(t *testing.T, server *kit.Server, form url.Values) storedGrant {
	t.Helper()
	response := server.As("").Do(t, http.MethodPost, oauthPath+"token", kit.JSON(form.Encode()), "Content-Type: application/x-www-form-urlencoded")
	response.Want(t, http.StatusOK)
	return storedGrant{form.Get("client_id"), response.Body.Get("access_token").Text(), response.Body.Get("refresh_token").Text()}
}

// The grant's sealed credential is the stored shop's own token.
func wantStoredGrant(t *testing.T, tr *trail, grant storedGrant) {
	t.Helper()
	server := tr.serve(t)
	server.As(grant.AccessToken).Call(t, "order", `{"id":6}`).OK(t)
	fresh := askForTokens(t, server, url.Values{"grant_type": {"refresh_token"}, "client_id": {grant.ClientID}, "refresh_token": {grant.RefreshToken}})
	// It shares the limit of the profile, which its key has used up.
	server.As(fresh.AccessToken).Call(t, "refund", `{"id":3,"amount_minor":1}`).Refused(t, "over the limit")
	server.Stop(t).Want(t, 0)
}
