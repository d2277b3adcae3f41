package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// knownClients need no fetch, which their hosts refuse to some networks.
var knownClients = map[string]client{
	"https://claude.ai/oauth/mcp-oauth-client-metadata":   {"Claude", []string{"https://claude.ai/api/mcp/auth_callback"}},
	"https://claude.ai/oauth/claude-code-client-metadata": {"Claude Code", []string{"http://localhost/callback", "http://127.0.0.1/callback"}},
	"https://chatgpt.com/oauth/client.json":               {"ChatGPT", []string{"https://chatgpt.com/connector_platform_oauth_redirect"}},
	"https://vscode.dev/oauth/client-metadata.json":       {"Visual Studio Code", []string{"http://127.0.0.1:33418/", "https://vscode.dev/redirect"}},
}

const (
	maxDocuments    = 256
	minDocumentAge  = 5 * time.Minute
	maxDocumentAge  = 24 * time.Hour
	staleDocumentOK = 30 * 24 * time.Hour
	fetchesAMinute  = 20
)

// documents caches clients' metadata documents, in this process.
type documents struct {
	mu      sync.Mutex
	byID    map[string]document
	fetches *rate.Limiter
}

type document struct {
	client
	fetched time.Time
	lasts   time.Duration
}

// isDocumentID reports whether a client's id is the address of its metadata document.
func isDocumentID(id string) bool {
	u := parseRedirect(id)
	return u != nil && strings.HasPrefix(id, "https://") && len(id) <= maxClientID && !strings.Contains(id, "?") &&
		u.Host == u.Hostname() && len(u.Path) > 1 && path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/")
}

// withoutFetching returns the client if it is known to allow the redirect, or if its id says all about it.
func withoutFetching(id, redirect string) *client {
	if known, found := knownClients[id]; found && known.allows(redirect) {
		return &known
	}
	return registered(id)
}

// get keeps the last good copy for when the client's host does not answer. A failure is never cached.
func (d *documents) get(ctx context.Context, fetch Fetcher, id string) (*client, error) {
	cached, found, mayFetch := d.lookUp(id)
	if found && time.Since(cached.fetched) < cached.lasts {
		return &cached.client, nil
	}
	body, lasts, err := []byte(nil), time.Duration(0), errors.New("too many have been fetched in this minute")
	if mayFetch {
		body, lasts, err = fetch(ctx, id)
	}
	if err != nil && found && time.Since(cached.fetched) < staleDocumentOK {
		return &cached.client, nil
	} else if err != nil {
		return nil, fmt.Errorf("the app's description could not be fetched: %w", err)
	}
	c, err := parseDocument(id, body)
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.byID, id); err != nil {
		return nil, err
	}
	if len(d.byID) >= maxDocuments {
		clear(d.byID)
	}
	d.byID[id] = document{*c, time.Now(), min(max(lasts, minDocumentAge), maxDocumentAge)}
	return c, nil
}

func (d *documents) lookUp(id string) (cached document, found, mayFetch bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byID == nil {
		d.byID, d.fetches = map[string]document{}, rate.NewLimiter(rate.Every(time.Minute/fetchesAMinute), fetchesAMinute)
	}
	cached, found = d.byID[id]
	return cached, found, time.Since(cached.fetched) >= cached.lasts && d.fetches.Allow()
}

func parseDocument(id string, body []byte) (*client, error) {
	var doc struct {
		client
		ID      string   `json:"client_id"`
		Method  string   `json:"token_endpoint_auth_method"`
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	switch err := json.Unmarshal(body, &doc); {
	case err != nil:
		return nil, errors.New("the app's description is not a JSON document of a client")
	case doc.ID != id:
		return nil, errors.New("the app's description names another client_id than its own address")
	case sentence.Line(doc.Name) == "":
		return nil, errors.New("the app's description has no client_name")
	case doc.Method != "" && doc.Method != "none" && !slices.Contains(doc.Methods, "none"):
		return nil, errors.New("the app wants to authenticate itself, and this server takes only public clients")
	}
	c := client{sentence.Line(doc.Name), onlyAllowed(doc.Redirects)}
	if f := c.check(); f != nil {
		return nil, errors.New("the app's description lists no redirect URI that is allowed")
	}
	return &c, nil
}

// hostOf returns the host that vouches for a client, or "" for one that has only registered itself.
func hostOf(id string) string {
	if u, err := url.Parse(id); err == nil && isDocumentID(id) {
		return u.Host
	}
	return ""
}
