package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// need skips the test if a tool is missing, unless all are required.
func need(t *testing.T, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skipf("needs %s: %v", what, err)
	}
	kit.Check(t, err)
}

// nodeHome runs Node with a scratch home, and a browser that does nothing: the test plays the person.
func nodeHome(t *testing.T) *kit.Home {
	t.Helper()
	home := kit.NewHome(t)
	program, err := exec.LookPath("node")
	need(t, "Node 22", err)
	_, err = os.Stat("../node/node_modules/.bin/mcp-remote")
	need(t, `"npm ci" in e2e/node`, err)
	home.Program, home.Env = program, append(home.Env, "PATH="+os.Getenv("PATH"), "BROWSER=true")
	return home
}

func script(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../node", name))
	kit.Check(t, err)
	return path
}

var pageLink = regexp.MustCompile(`https?://[^\s"]+/oauth/authorize\?([^\s"\x1b]+)`)

// consent answers the page whose address is in text, and returns where it leads.
func (s *site) consent(t *testing.T, text string) *url.URL {
	t.Helper()
	match := pageLink.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no address of the consent page in: %s", text)
	}
	direct := &site{Client: s.replicas[0].Client}
	return direct.allow(t, s.owner, match[1], "analyst")
}

// consentFromLog also takes the browser back to the client's own listener.
func (s *site) consentFromLog(t *testing.T, client *kit.Process) {
	t.Helper()
	back := s.consent(t, client.AwaitLog(t, routes+"authorize?"))
	kit.Client{URL: back.String()}.Do(t, http.MethodGet, "", "").Want(t, http.StatusOK)
}

// revokeAfterRefresh wants one grant, which has been refreshed.
func (s *site) revokeAfterRefresh(t *testing.T) {
	t.Helper()
	kit.Equal(t, "the client has refreshed", s.refreshes(t) > 0, true)
	grants := s.grants(t)
	grants.Want(t, `[{"revoked_at":null}]`)
	s.mcpctl(t, "grants", "revoke", grants.Get("0.name").Text()).Want(t, 0)
}

// An sdk is a running e2e/node/oauth-client.mjs.
type sdk struct {
	*kit.Process
	major string
}

func startSDK(t *testing.T, home *kit.Home, major, endpoint, redirect string) sdk {
	t.Helper()
	c := sdk{home.Start(t, script(t, "oauth-client.mjs"), major, endpoint, redirect), major}
	t.Cleanup(func() {
		c.CloseInput()
		c.Wait(t).Want(t, 0)
	})
	return c
}

func (c sdk) call(t *testing.T, times int) kit.JSON {
	t.Helper()
	c.WriteLine(t, kit.JSON("call "+strconv.Itoa(times)))
	return kit.JSON(c.ReadLine(t))
}

// liveOut takes the client from the page's answer to the end of its grant.
func (c sdk) liveOut(t *testing.T, s *site, back string) {
	t.Helper()
	c.WriteLine(t, kit.JSON(back))
	const served = `{"results":["GC-000006"],"authorize":null}`
	c.call(t, 1).Want(t, served)
	s.expireAccess(t)
	parallel := c.call(t, 20)
	parallel.Want(t, `{"authorize":null}`)
	kit.Equal(t, "results", len(parallel.Get("results").Items()), 20)
	for _, result := range parallel.Get("results").Items() {
		// 1.x drops a call whose 401 for the old token comes in just after another call's refresh.
		if c.major != "1" || !strings.Contains(result.Text(), "401 after successful authentication") {
			kit.Equal(t, "result", result.Text(), "GC-000006")
		}
	}
	c.call(t, 1).Want(t, served)
	s.revokeAfterRefresh(t)
	kit.Contains(t, c.call(t, 1).Get("authorize").Text(), routes+"authorize?")
}

func TestTheTypeScriptSDKsAcrossTwoReplicas(t *testing.T) {
	t.Parallel()
	for _, major := range []string{"1", "2"} {
		t.Run(major, func(t *testing.T) {
			home := nodeHome(t)
			s := newSite(t, siteConfig{postgres: pgtest.NewDatabase(t)})
			client := startSDK(t, home, major, s.URL+"/mcp", callback)
			client.liveOut(t, s, s.consent(t, string(client.call(t, 1))).String())
		})
	}
}

func TestTheGoSDK(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	var consents int
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{RedirectURIs: []string{callback}}},
		RequestRefreshToken:             true,
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if consents++; consents > 1 {
				return nil, errors.New("the person is asked again")
			}
			back := s.consent(t, args.URL).Query()
			return &auth.AuthorizationResult{Code: back.Get("code"), State: back.Get("state"), Iss: back.Get("iss")}, nil
		},
		// It refreshes by its own clock, and never on a 401.
		NewTokenSource: func(ctx context.Context, cfg *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			token.Expiry = time.Now()
			return cfg.TokenSource(context.WithoutCancel(ctx), token), nil
		},
	})
	kit.Check(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp?utm_source=x", OAuthHandler: handler}, nil)
	kit.Check(t, err)
	defer session.Close()
	call := &mcp.CallToolParams{Name: "get_order", Arguments: map[string]any{"id": 6}}
	result, err := session.CallTool(t.Context(), call)
	kit.Check(t, err)
	kit.Encode(t, result.StructuredContent).Want(t, `{"number":"GC-000006"}`)
	s.revokeAfterRefresh(t)
	if _, err = session.CallTool(t.Context(), call); err == nil || !strings.Contains(err.Error(), "asked again") {
		t.Errorf("after the revocation: %v", err)
	}
}

func TestMCPRemote(t *testing.T) {
	t.Parallel()
	home, s := nodeHome(t), newSite(t, siteConfig{})
	client := kit.Stdio{Process: home.Start(t, script(t, "node_modules/.bin/mcp-remote"), s.URL+"/mcp", kit.Port(t), "--allow-http", "--host", "127.0.0.1")}
	defer client.Kill(t)
	s.consentFromLog(t, client.Process)
	client.Send(t, kit.Request(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)).Want(t, `{"result":{}}`)
	client.WriteLine(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	client.Call(t, "get_order", `{"id":6}`).OK(t)
	s.expireAccess(t)
	client.Call(t, "get_order", `{"id":6}`).OK(t)
	s.revokeAfterRefresh(t)
	client.WriteLine(t, kit.ToolCall(2, "get_order", `{"id":6}`))
	client.AwaitLog(t, routes+"authorize?")
}

func TestTheInspector(t *testing.T) {
	t.Parallel()
	home, s := nodeHome(t), newSite(t, siteConfig{})
	home.Env = append(home.Env, "MCP_AUTO_OPEN_ENABLED=true", "MCP_INSPECTOR_SECRET_STORE=file")
	args := []string{
		script(t, "node_modules/.bin/mcp-inspector"), "--cli", s.URL + "/mcp", "--transport", "http", "--connect-timeout", "0",
		"--callback-url", "http://127.0.0.1:" + kit.Port(t) + "/callback", "--method", "tools/call", "--tool-name", "get_order", "--tool-arg", "id=6",
	}
	client := home.Start(t, args...)
	s.consentFromLog(t, client)
	client.Wait(t).Want(t, 0, "GC-000006")
	s.expireAccess(t)
	args = append(args, "--stored-auth-only")
	home.Run(t, args...).Want(t, 0, "GC-000006")
	s.revokeAfterRefresh(t)
	home.Run(t, args...).Want(t, 3, "auth_required")
}
