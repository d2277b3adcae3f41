package mcp

import (
	"net/http"
	"slices"

	gocommerce "github.com/itswadesh/gocommerce/core"
)

const (
	rightDispatch gocommerce.Right = "agent.dispatch"
	rightRead     gocommerce.Right = "agent.read"
	// public marks a route that the server authenticates itself.
	public gocommerce.Right = ""
)

const (
	adminPath  = "/api/admin/x/mcp"
	publicPath = "/x/mcp"
)

// No right has a Default, so only the owner holds them until a store grants them.
var rights = []gocommerce.RightSpec{
	{Right: rightDispatch, Label: "Call agent tools", Scope: "Use the MCP endpoint; each tool also needs its own rights"},
	{Right: rightRead, Label: "Read agent activity", Scope: "See which tools were called, by whom and with which arguments"},
}

// A route is one of the server's, mounted on the app and listed in its OpenAPI document.
type route struct {
	method, path string
	right        gocommerce.Right
	summary      string
	query        []string
}

var routes = []route{
	{http.MethodPost, adminPath, rightDispatch, "Send one MCP message (JSON-RPC 2.0, with no data envelope)", nil},
	{http.MethodGet, adminPath, rightDispatch, noStream, nil},
	{http.MethodGet, "/api/admin/x/mcp/audit", rightRead, "List tool calls, newest first", auditQuery},
	{http.MethodGet, "/api/admin/x/mcp/activity", rightRead, "List calls as sentences, with their counts over time", activityQuery},
	{http.MethodGet, "/api/admin/x/mcp/activity/{id}", rightRead, "Show one call, with what it changed", nil},
	{http.MethodPost, "/api/admin/x/mcp/audit/{id}/resolve", rightRead, "Settle a write of unknown outcome; needs the tool's rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/undo", rightRead, "Take changes back; needs the rights of what it sends too", nil},
	{http.MethodGet, "/api/admin/x/mcp/export", rightRead, "Give the calls that a filter selects, as CSV", []string{"period", "show", "caller", "q", "parent", "up_to"}},
	{http.MethodGet, "/api/admin/x/mcp/month", rightRead, "Sum up 30 days: changes and money by day and agent, and the calls that each limit held", nil},
	{http.MethodGet, "/api/admin/x/mcp/callers", rightRead, "List who has a write on the trail", nil},
	{http.MethodGet, "/api/admin/x/mcp/approvals", rightRead, "List held calls", []string{"status", "order", "after", "brief", "limit", "offset"}},
	{http.MethodGet, "/api/admin/x/mcp/approvals/{id}", rightRead, "Show one held call, with every effect", nil},
	{http.MethodGet, "/api/admin/x/mcp/approvals/{id}/review", rightRead, "Judge a held call afresh, and say what approving it would do", pageQuery},
	{http.MethodPost, "/api/admin/x/mcp/approvals/{id}/approve", rightRead, "Approve a held call; needs the tool's rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/approvals/{id}/totals", rightRead, "Give a held plan's totals without some rows; needs the tool's rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/approvals/{id}/deny", rightRead, "Deny a held call; needs the tool's rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/approvals/{id}/withdraw", rightRead, "Take back an unused approval; needs the tool's rights too", nil},
	{http.MethodGet, "/api/admin/x/mcp/agents", rightRead, "List the keys and grants, with what is left of their limits", pageQuery},
	{http.MethodGet, "/api/admin/x/mcp/agents/{id}", rightRead, "Show one key or grant", nil},
	{http.MethodPost, "/api/admin/x/mcp/agents/{id}/pause", rightRead, "Stop the writes of a key or grant", nil},
	{http.MethodPost, "/api/admin/x/mcp/agents/{id}/resume", rightRead, "End the pause of a key or grant; needs its rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/agents/{id}/revoke", rightRead, "End a key or grant; needs its rights too", nil},
	{http.MethodPost, "/api/admin/x/mcp/agents/{id}/profile", rightRead, "Move a key or grant to another profile; needs its rights and the profile's too", nil},
	{http.MethodPost, "/api/admin/x/mcp/agents/{id}/rotate", rightRead, "Give a key a new secret; needs its rights and agent.dispatch too", nil},
	{http.MethodPost, "/api/admin/x/mcp/profiles/{name}/limits", rightRead, "Adjust, preview or reset a limit; needs the rights of the tools that it binds too", nil},
	{http.MethodPost, "/api/admin/x/mcp/keys", rightRead, "Make a key from a profile, with at most its maker's rights; needs agent.dispatch too", nil},
	{http.MethodPost, "/api/admin/x/mcp/pause", rightRead, "Stop every caller's writes", nil},
	{http.MethodPost, "/api/admin/x/mcp/resume", rightRead, "End the pause of all; needs the rights of every writing tool too", nil},
	{http.MethodGet, "/api/admin/x/mcp/profiles", rightRead, "List the profiles in plain words", nil},
	{http.MethodGet, "/api/admin/x/mcp/limits", rightRead, "List the limits and budgets, with what is left of each", nil},
	{http.MethodGet, "/api/admin/x/mcp/counters", rightRead, "List the counters of a limit or budget that is split", []string{"of", "q", "limit", "offset"}},
	{http.MethodGet, "/api/admin/x/mcp/overview", rightRead, "Sum up the money that agents have moved today", nil},
	{http.MethodGet, "/api/admin/x/mcp/status", rightRead, "Count what needs a person", nil},
	{http.MethodGet, "/api/admin/x/mcp/tools", rightRead, "List the tools with their rights, limits and source", []string{"all"}},
	{http.MethodGet, "/api/admin/x/mcp/notices", rightRead, "Show the channels for notices, and how each last did", nil},
	{http.MethodPost, "/api/admin/x/mcp/notices/choose", rightRead, "Choose the events of which the caller is told by email", nil},
	{http.MethodPost, "/api/admin/x/mcp/notices/test", rightRead, "Send a test notice to the caller, or to the webhook", nil},
	{http.MethodPost, "/api/admin/x/mcp/notices/stop", rightRead, "End another person's notices; needs the rights of every writing tool too", nil},
	{http.MethodGet, "/api/admin/x/mcp/me", rightRead, "Say how the trail names the caller, and which shop this is", nil},
	{http.MethodPost, publicPath, public, "Send one MCP message, with a key of the module or another bearer token that it checks itself", nil},
	{http.MethodGet, publicPath, public, noStream, nil},
	{http.MethodOptions, publicPath, public, preflight, []string{"store"}},
	{http.MethodGet, "/x/mcp/console", public, "The console, an HTML page", []string{"store"}},
}

// oauthRoutes are mounted only with Config.PublicURL. The pages of any origin may call them.
var oauthRoutes = []route{
	{http.MethodGet, "/x/mcp/.well-known/oauth-authorization-server", public, "Describe the authorization server (RFC 8414)", nil},
	{http.MethodGet, "/x/mcp/.well-known/oauth-protected-resource", public, "Describe the MCP endpoint (RFC 9728)", nil},
	{http.MethodGet, "/x/mcp/.well-known/oauth-protected-resource/x/mcp", public, "Describe the MCP endpoint, under its own path (RFC 9728)", nil},
	{http.MethodPost, "/x/mcp/oauth/register", public, "Register an OAuth client (RFC 7591)", nil},
	{http.MethodPost, "/x/mcp/oauth/token", public, "Trade a code or a refresh token, sent as a form, for tokens", nil},
	{http.MethodPost, "/x/mcp/oauth/revoke", public, "End the grant of a token, sent as a form (RFC 7009)", nil},
}

// consentRoutes are the consent page and what it calls.
var consentRoutes = []route{
	{http.MethodGet, "/x/mcp/oauth/authorize", public, "The consent page, in HTML", nil},
	{http.MethodPost, "/x/mcp/oauth/sign-in", public, "Sign in on the consent page", nil},
	{http.MethodGet, "/x/mcp/oauth/consent", public, "Say what an app asks for", nil},
	{http.MethodPost, "/x/mcp/oauth/consent", public, "Answer an app's request", nil},
}

func (c Config) routes() []route {
	if c.PublicURL == "" {
		return routes
	}
	all := slices.Concat(routes, oauthRoutes, consentRoutes)
	for _, r := range oauthRoutes {
		all = append(all, route{http.MethodOptions, r.path, public, preflight, nil})
	}
	return all
}

const preflight = "Answer a browser's preflight request"

// The engine may answer an unmounted GET with 404, which MCP clients take for a lost session.
const noStream = "Tell an MCP client that there is no event stream"

var (
	auditQuery    = []string{"limit", "offset", "page", "kind", "tool", "outcome", "caller", "from", "to"}
	activityQuery = []string{"period", "show", "caller", "q", "parent", "up_to", "limit", "offset"}
	pageQuery     = []string{"limit", "offset"}
)

func mount(app *gocommerce.App, srv http.Handler, routes []route) {
	for _, spec := range rights {
		app.RegisterRight(spec)
	}
	for _, r := range routes {
		if pattern := r.method + " " + r.path; r.right == public {
			app.Handle(pattern, publicHandler(srv))
		} else {
			app.HandleAdmin(pattern, adminHandler(srv), r.right)
		}
	}
}
