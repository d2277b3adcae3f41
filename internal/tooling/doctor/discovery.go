package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
)

const (
	// Claude gives discovery no longer.
	discoveryTimeout = 10 * time.Second
	maxAnswer        = 1 << 20
	fixPublicURL     = "give the server this same --public-url, and have the proxy pass its answers on unchanged"
)

// A walk is a client's way from the bare URL to the consent page. It signs nobody in, and
// the server stores nothing of it. It asks only the public URL's host, whatever the answers name.
type walk struct {
	public string
	// endpoint and resourceDocument are found by the first step.
	endpoint, resourceDocument string
}

// Discover checks a running server from outside. Its error means that publicURL cannot be one.
func Discover(ctx context.Context, publicURL string) (Report, error) {
	public, err := oauth.CleanURL(publicURL)
	if err != nil {
		return nil, err
	}
	w := &walk{public: public}
	report := Report{w.challenge(ctx)}
	for _, step := range []struct {
		name  string
		check func(ctx context.Context, name string) Check
	}{
		{"bearer", w.bearer}, {"resource", w.resource}, {"issuer", w.issuer}, {"endpoints", w.endpoints}, {"consent", w.consent}, {"cors", w.cors},
	} {
		if report[0].Status == Failed {
			report = append(report, skipped(step.name, "a client would not get this far"))
		} else {
			report = append(report, step.check(ctx, step.name))
		}
	}
	return report, nil
}

// An exchange is a request and what came of it.
type exchange struct {
	request string
	err     error
	status  int
	header  http.Header
	body    []byte
}

// ask takes headers as names and values in turn.
func ask(ctx context.Context, method, address, body string, headers ...string) exchange {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	shown, _, _ := strings.Cut(address, "?")
	e := exchange{request: method + " " + shown}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if e.err = err; err != nil {
		return e
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	// A transport follows no redirect.
	response, err := http.DefaultTransport.RoundTrip(request)
	if e.err = err; err != nil {
		return e
	}
	defer response.Body.Close()
	e.status, e.header = response.StatusCode, response.Header
	e.body, e.err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return e
}

func (e exchange) String() string {
	switch {
	case e.err != nil:
		return fmt.Sprintf("%s got no answer (%v)", e.request, e.err)
	case e.header.Get("Location") != "":
		return fmt.Sprintf("%s is redirected to %.200q", e.request, e.header.Get("Location"))
	}
	return fmt.Sprintf("%s got HTTP %d with %.120q", e.request, e.status, strings.TrimSpace(string(e.body)))
}

// decode reports whether the answer has this status, and is JSON that fits.
func decode[T any](e exchange, status int, into *T) bool {
	return e.err == nil && e.status == status && strings.HasPrefix(e.header.Get("Content-Type"), "application/json") && json.Unmarshal(e.body, into) == nil
}

func ping(ctx context.Context, endpoint string, headers ...string) exchange {
	return ask(ctx, http.MethodPost, endpoint, `{"jsonrpc":"2.0","id":1,"method":"ping"}`, append(headers, "Content-Type", "application/json")...)
}

var resourceMetadata = regexp.MustCompile(`resource_metadata="([^"]*)"`)

func documentNamedBy(e exchange) string {
	if match := resourceMetadata.FindStringSubmatch(strings.Join(e.header.Values("WWW-Authenticate"), ", ")); match != nil {
		return match[1]
	}
	return ""
}

func (w *walk) challenge(ctx context.Context) Check {
	const name = "challenge"
	w.endpoint = w.public + "/mcp"
	e := ping(ctx, w.endpoint)
	if e.err == nil && e.status != http.StatusUnauthorized {
		// An app serves MCP only there.
		if inApp := ping(ctx, w.public+"/x/mcp"); inApp.status == http.StatusUnauthorized {
			w.endpoint, e = w.public+"/x/mcp", inApp
		}
	}
	w.resourceDocument = documentNamedBy(e)
	switch given := e.header.Get("WWW-Authenticate"); {
	case e.err != nil:
		return failed(name, e.String(), "check the name, the port and the certificate's chain")
	case e.status != http.StatusUnauthorized:
		return failed(name, e.String()+", where a client needs a 401", "have the proxy send this path to the server, with no redirect, sign-in or error page of its own; "+fixPublicURL)
	case given == "":
		return failed(name, e.request+" got a 401 without WWW-Authenticate", "have the proxy pass that header on, under its own name")
	case !strings.HasPrefix(given, "Bearer"):
		return failed(name, fmt.Sprintf("%s is asked for another sign-in: %.120q", e.request, given), "take the proxy's own authentication off the server's paths")
	case w.resourceDocument == "":
		return failed(name, "the 401 names no resource_metadata, so OAuth is off", "start the server with --public-url "+w.public)
	case !strings.HasPrefix(w.resourceDocument, w.public+"/.well-known/"):
		return failed(name, fmt.Sprintf("the 401 sends clients to %.200q, which is not under %s/.well-known/", w.resourceDocument, w.public), fixPublicURL)
	}
	return passed(name, "clients connect to %s, whose 401 says where OAuth starts", w.endpoint)
}

func (w *walk) bearer(ctx context.Context, name string) Check {
	e := ping(ctx, w.endpoint, "Authorization", "Bearer "+auth.TokenPrefix+"doctor")
	switch {
	case e.status != http.StatusUnauthorized:
		return failed(name, "with a made-up token, "+e.String(), "see the server's log and the proxy's")
	case !strings.Contains(e.header.Get("WWW-Authenticate"), "invalid_token"):
		return failed(name, "the Authorization header does not reach the server", "have the proxy pass it on")
	}
	return passed(name, "the Authorization header reaches the server")
}

const fixWellKnown = "have the proxy send /.well-known/oauth-* to the server; inside an app, to /x/mcp/.well-known/oauth-*"

func (w *walk) resource(ctx context.Context, name string) Check {
	var document struct {
		Resource string   `json:"resource"`
		Servers  []string `json:"authorization_servers"`
	}
	switch e := ask(ctx, http.MethodGet, w.resourceDocument, ""); {
	case !decode(e, http.StatusOK, &document):
		return failed(name, e.String(), fixWellKnown)
	case document.Resource != w.endpoint:
		return failed(name, fmt.Sprintf("the document describes %.200q, and clients want exactly %s", document.Resource, w.endpoint), fixPublicURL)
	case !slices.Equal(document.Servers, []string{w.public}):
		return failed(name, fmt.Sprintf("the document names the authorization servers %.200q, not %s", document.Servers, w.public), fixPublicURL)
	}
	return passed(name, "%s describes that endpoint", w.resourceDocument)
}

// serverDocument has the issuer's path after its own (RFC 8414).
func (w *walk) serverDocument() string {
	u, _ := url.Parse(w.public) // CleanURL has parsed it
	return u.Scheme + "://" + u.Host + "/.well-known/oauth-authorization-server" + u.EscapedPath()
}

func (w *walk) route(name string) string { return w.public + oauth.Prefix + name }

func (w *walk) issuer(ctx context.Context, name string) Check {
	var document struct {
		Issuer    string `json:"issuer"`
		Authorize string `json:"authorization_endpoint"`
		Token     string `json:"token_endpoint"`
		Register  string `json:"registration_endpoint"`
	}
	e := ask(ctx, http.MethodGet, w.serverDocument(), "")
	if !decode(e, http.StatusOK, &document) {
		return failed(name, e.String(), fixWellKnown)
	}
	for _, pair := range [][2]string{
		{document.Issuer, w.public}, {document.Authorize, w.route("authorize")}, {document.Token, w.route("token")}, {document.Register, w.route("register")},
	} {
		if pair[0] != pair[1] {
			return failed(name, fmt.Sprintf("the document has %.200q, and clients want exactly %s", pair[0], pair[1]), fixPublicURL)
		}
	}
	return passed(name, "%s names the issuer %s", w.serverDocument(), w.public)
}
