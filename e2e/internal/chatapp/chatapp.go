// Package chatapp plays a hosted chat client, which gets a grant by OAuth and keeps it fresh.
package chatapp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	// PublicURL is the flag that switches OAuth on. Its address is only a name, which nobody dials.
	PublicURL = "--public-url=https://agents.test"
	routes    = "/x/mcp/oauth/"
	asJSON    = "Content-Type: application/json"
)

// ErrRefused says that the server answered, but gave no tokens.
var ErrRefused = errors.New("the server gave no tokens")

// An App holds one grant.
type App struct {
	clientID string

	mu              sync.Mutex
	access, refresh string
}

// Connect has the person consent to a grant under the profile.
func Connect(t *testing.T, person kit.Client, profile string) *App {
	t.Helper()
	registered := person.As("").Do(t, http.MethodPost, routes+"register", `{"client_name":"Chat","redirect_uris":["https://chat.test/back"]}`, asJSON)
	registered.Want(t, http.StatusCreated)
	app := &App{clientID: registered.Body.Get("client_id").Text()}

	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	query := url.Values{
		"client_id":             {app.clientID},
		"response_type":         {"code"},
		"code_challenge_method": {"S256"},
		"code_challenge":        {base64.RawURLEncoding.EncodeToString(challenge[:])},
	}
	consent := person.Do(t, http.MethodPost, routes+"consent?"+query.Encode(), kit.JSON(fmt.Sprintf(`{"allow":true,"profile":%q}`, profile)), asJSON)
	consent.Want(t, http.StatusOK)
	back, err := url.Parse(consent.Body.Get("data.redirect").Text())
	kit.Check(t, err)
	form := url.Values{"grant_type": {"authorization_code"}, "code": {back.Query().Get("code")}, "code_verifier": {verifier}}
	kit.Check(t, app.redeem(t.Context(), http.DefaultClient, person.URL, form))
	return app
}

// AccessToken returns the newest one.
func (a *App) AccessToken() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.access
}

// Refresh trades the refresh token for new tokens. It keeps the old ones if it hears of none.
func (a *App) Refresh(ctx context.Context, client *http.Client, serverURL string) error {
	a.mu.Lock()
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {a.refresh}}
	a.mu.Unlock()
	return a.redeem(ctx, client, serverURL, form)
}

func (a *App) redeem(ctx context.Context, client *http.Client, serverURL string, form url.Values) error {
	form.Set("client_id", a.clientID)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, serverURL+routes+"token", strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%w: HTTP %d: %s", ErrRefused, response.StatusCode, body)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.access, a.refresh = kit.JSON(body).Get("access_token").Text(), kit.JSON(body).Get("refresh_token").Text()
	return nil
}
