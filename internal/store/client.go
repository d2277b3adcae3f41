// Package store speaks GoCommerce's admin API: the catalogue of its services,
// the client that calls them, and finding out who a credential is.
package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// Timeout bounds one call to the store.
	Timeout = 30 * time.Second
	// smallPage is the rows of a list whose answer is seldom large.
	smallPage = 20

	// storeHeader names the store on an install that has several.
	storeHeader = "X-Litekart-Store"
)

// Codes of the errors that the client makes itself.
const (
	CodeUnreachable = "store_unreachable"
	CodeBadReply    = "store_bad_reply"
)

// Config says where the store is: at URL, or in process behind Handler.
type Config struct {
	URL     string
	Handler http.Handler
	// StoreID pins every request to one store.
	StoreID string
	// Token is sent when the context carries none.
	Token string
	// Transport reaches URL. Default NewTransport().
	Transport http.RoundTripper
	// PanelURL is the public address of the admin panel, or "".
	PanelURL string
	// Logger hears of a Handler's panics. Default slog.Default().
	Logger *slog.Logger
}

// A Client calls one store. It follows no redirect and repeats no write.
type Client struct {
	base      string
	storeID   string
	token     string
	panel     string
	transport http.RoundTripper
}

// New returns a client. It does not contact the store.
func New(cfg Config) (*Client, error) {
	if (cfg.URL == "") == (cfg.Handler == nil) {
		return nil, errors.New("name the store once: by its URL or by its handler")
	}
	panel, err := cleanPanelURL(cfg.PanelURL)
	if err != nil {
		return nil, err
	}
	if cfg.Handler != nil {
		return &Client{base: "http://localhost", panel: panel, storeID: cfg.StoreID, token: cfg.Token, transport: inProcess{cfg.Handler, cmp.Or(cfg.Logger, slog.Default())}}, nil
	}
	base, err := CleanURL(cfg.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{base: base, panel: panel, storeID: cfg.StoreID, token: cfg.Token, transport: cfg.Transport}
	if c.transport == nil {
		c.transport = NewTransport()
	}
	return c, nil
}

// NewTransport returns the default one, which uses no proxy.
func NewTransport() *http.Transport {
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 256,
		// Shorter than usual server limits: a write on a connection that the
		// store is just closing would have an unknown outcome.
		IdleConnTimeout: 30 * time.Second,
	}
}

// CleanURL returns the one spelling of a store's address.
func CleanURL(raw string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return "", errors.New("the store's URL must look like https://shop.example.com")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("the store's URL must not hold a password, a query or a fragment")
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.Scheme + "://" + host + strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/api/admin"), nil
}

// URL returns the store's address, or "" for a store in this process.
func (c *Client) URL() string {
	if _, local := c.transport.(inProcess); local {
		return ""
	}
	return c.base
}

// InClear reports whether requests leave this machine unencrypted.
func (c *Client) InClear() bool {
	ip, _ := netip.ParseAddr(c.host())
	return strings.HasPrefix(c.base, "http:") && c.host() != "localhost" && !ip.IsLoopback()
}

func (c *Client) host() string {
	// CleanURL has parsed it.
	u, _ := url.Parse(c.base)
	return u.Hostname()
}

// Close drops idle connections.
func (c *Client) Close() {
	if t, ok := c.transport.(*http.Transport); ok {
		t.CloseIdleConnections()
	}
}

type tokenKey struct{}

// WithToken returns a context whose calls to the store carry token.
func WithToken(ctx context.Context, token string) context.Context {
	return context.WithValue(ctx, tokenKey{}, token)
}

func tokenFrom(ctx context.Context) string {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token
}

// Secret stands for the store and the credential of the context's calls, and does not give that away.
func (c *Client) Secret(ctx context.Context) []byte {
	if c == nil {
		return nil
	}
	sum := sha256.Sum256([]byte("copy of " + c.storeID + " for " + cmp.Or(tokenFrom(ctx), c.token)))
	return sum[:]
}

// Call sends input to an endpoint. An error is a *service.Error, or wraps
// service.ErrOutcomeUnknown when a write may have happened.
func (c *Client) Call(ctx context.Context, e Endpoint, input map[string]any) (service.Reply, error) {
	if c == nil {
		return service.Reply{}, &service.Error{Code: CodeUnreachable, Message: "the tools were loaded without a store"}
	}
	if c.token != "" && ctx.Value(tokenKey{}) == nil {
		ctx = WithToken(ctx, c.token)
	}
	request, err := e.Request(input)
	if err != nil {
		return service.Reply{}, &service.Error{Code: "invalid_request", Message: err.Error()}
	}
	// A store in this process builds a long page here, so that waits before it is asked for.
	// A slow store elsewhere must hold no place until its reply arrives.
	_, local := c.transport.(inProcess)
	if limit, _ := input["limit"].(int); local && e.list && limit > smallPage && inflight.Await(ctx, inflight.Large+1) != nil {
		return service.Reply{}, inflight.NoRoom()
	}
	res, err := c.exchange(ctx, request, e.writes)
	if err != nil {
		return service.Reply{}, err
	}
	if !e.writes {
		if err := inflight.Gather(ctx, len(res.body)); err != nil {
			return service.Reply{}, err
		}
	}
	reply, err := res.open(e.writes)
	if err == nil && e.list && (reply.Data == nil || string(reply.Data) == "null") {
		reply.Data = []byte("[]")
	}
	reply.Data = e.reshape(reply.Data)
	return reply, err
}

// exchange sends one request and reads the whole reply.
func (c *Client) exchange(ctx context.Context, r Request, writes bool) (response, error) {
	// A tool's call brings its own deadline.
	if deadline, ok := ctx.Deadline(); !ok || (time.Until(deadline) > Timeout && !writes) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, Timeout)
		defer cancel()
	}
	var connected atomic.Bool
	if writes {
		// A transport that reports nothing may have sent the request.
		_, local := c.transport.(inProcess)
		_, standard := c.transport.(*http.Transport)
		connected.Store(!local && !standard)
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			GetConn: func(string) { connected.Store(false) },
			GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
		})
	}
	req, err := c.newRequest(ctx, r, writes)
	if err != nil {
		return response{}, &service.Error{Code: "invalid_request", Message: "the request cannot be sent over HTTP"}
	}
	started := time.Now()
	res, err := c.transport.RoundTrip(req)
	var body []byte
	if err == nil {
		body, err = readBody(ctx, res, writes)
	}
	switch {
	case errors.Is(err, errNoRoom):
		return response{}, inflight.NoRoom()
	case err == nil:
		return response{res.StatusCode, res.Header, redact(body, tokenFrom(ctx), res.StatusCode)}, nil
	case connected.Load():
		return response{}, fmt.Errorf("%w: %s", service.ErrOutcomeUnknown, describe(ctx, err, started))
	case errors.Is(err, errOverLimit):
		return response{}, &service.Error{Code: CodeBadReply, Message: err.Error() + "; ask for less"}
	}
	return response{}, &service.Error{Code: CodeUnreachable, Message: describe(ctx, err, started)}
}

func (c *Client) newRequest(ctx context.Context, r Request, writes bool) (*http.Request, error) {
	// A bytes.Reader gives the request a length. The store skips a chunked
	// body, which would turn a partial refund into a full one.
	req, err := http.NewRequestWithContext(ctx, r.Method, c.base+r.Target, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	if writes && r.Method == http.MethodGet {
		// net/http repeats a GET on a broken connection, unless it cannot rewind the body.
		req.Body, req.GetBody = io.NopCloser(bytes.NewReader(nil)), nil
	}
	req.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"gocommerce-mcp"}}
	tracing.Inject(ctx, req.Header)
	if r.Body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if token := tokenFrom(ctx); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if c.storeID != "" {
		req.Header.Set(storeHeader, c.storeID)
	}
	return req, nil
}

// describe words a transport error. It may quote a garbled reply, so it is redacted.
func describe(ctx context.Context, err error, started time.Time) string {
	switch {
	case errors.Is(err, errOverLimit):
		return err.Error()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("the store did not answer in time (%.0f s)", time.Since(started).Seconds())
	}
	return "the store did not answer (" + string(redact([]byte(err.Error()), tokenFrom(ctx), http.StatusBadGateway)) + ")"
}
