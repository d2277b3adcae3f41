package testkit

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// AuditPath is the trail's route.
const AuditPath = "/api/admin/x/mcp/audit"

// A Client calls a server or a store with one bearer token, or none.
type Client struct{ URL, Token string }

// As returns the client with another token.
func (c Client) As(token string) Client { return Client{c.URL, token} }

// A Bearer is a transport that sends itself as the token.
type Bearer string

// RoundTrip sends a copy of the request, with the token.
func (b Bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// A Response is an HTTP answer, read in full.
type Response struct {
	Status int
	Header http.Header
	Body   JSON
}

// Want fails the test unless the status is this one and the body has every part.
func (r Response) Want(t testing.TB, status int, parts ...string) {
	t.Helper()
	if r.Status != status {
		t.Errorf("HTTP %d, want %d: %.2000s", r.Status, status, r.Body)
	}
	Contains(t, string(r.Body), parts...)
}

// NewRequest prepares a request with only these headers, each "Name: value".
func (c Client) NewRequest(t testing.TB, method, path string, body JSON, headers ...string) *http.Request {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, c.URL+path, strings.NewReader(string(body)))
	Check(t, err)
	if c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Set(name, value)
		}
	}
	return r
}

var httpClient = &http.Client{Timeout: patience}

// Do sends what NewRequest prepares.
func (c Client) Do(t testing.TB, method, path string, body JSON, headers ...string) Response {
	t.Helper()
	response, err := httpClient.Do(c.NewRequest(t, method, path, body, headers...))
	Check(t, err)
	return ReadResponse(t, response)
}

// ReadResponse reads and closes a response.
func ReadResponse(t testing.TB, response *http.Response) Response {
	t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Check(t, err)
	return Response{response.StatusCode, response.Header, JSON(body)}
}

// Data returns what a GET has in its data envelope.
func (c Client) Data(t testing.TB, path string) JSON {
	t.Helper()
	response := c.Do(t, http.MethodGet, path, "")
	response.Want(t, http.StatusOK)
	return response.Body.Get("data")
}

// Trail returns the audit route's rows for a query, newest first.
func (c Client) Trail(t testing.TB, query string) JSON {
	t.Helper()
	return c.Data(t, AuditPath+"?"+query)
}

// Post sends a message to /mcp.
func (c Client) Post(t testing.TB, message JSON, headers ...string) Response {
	t.Helper()
	return c.Do(t, http.MethodPost, "/mcp", message, headers...)
}

// Send sends a message and wants a 200.
func (c Client) Send(t testing.TB, message JSON) Reply {
	t.Helper()
	response := c.Post(t, message, "Content-Type: application/json")
	response.Want(t, http.StatusOK)
	return Reply{response.Body}
}

// Call calls a tool.
func (c Client) Call(t testing.TB, tool string, arguments JSON) Reply {
	t.Helper()
	return c.Send(t, ToolCall(1, tool, arguments))
}
