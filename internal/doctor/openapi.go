package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

const maxDoc = 16 << 20

// A document is as much of OpenAPI as the checks need.
type document struct {
	Paths map[string]map[string]json.RawMessage `json:"paths"`
}

// fetchDoc goes round the store's client, which expects the API's envelope.
func (d doctor) fetchDoc(ctx context.Context) (doc document, err error) {
	ctx, cancel := context.WithTimeout(ctx, store.Timeout)
	defer cancel()
	status, body, err := d.get(ctx, "/doc")
	switch {
	case err != nil:
		return doc, err
	case status != http.StatusOK:
		return doc, fmt.Errorf("the store answered HTTP %d", status)
	case json.Unmarshal(body, &doc) != nil || doc.Paths == nil:
		return doc, errors.New("the answer is not an OpenAPI document")
	}
	return doc, nil
}

func (d doctor) get(ctx context.Context, path string) (status int, body []byte, err error) {
	if d.Store.Handler != nil {
		w := httptest.NewRecorder()
		d.Store.Handler.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil))
		return w.Code, w.Body.Bytes(), nil
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, d.client.URL()+path, nil)
	if err != nil {
		return 0, nil, err
	}
	// Like the store's client, a bare transport uses no proxy and follows no redirect.
	res, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
	if err != nil {
		return 0, nil, err
	}
	defer res.Body.Close()
	body, err = io.ReadAll(io.LimitReader(res.Body, maxDoc))
	return res.StatusCode, body, err
}

// lists reports whether the document has the route "METHOD /path".
func (doc document) lists(route string) bool {
	method, path, _ := strings.Cut(route, " ")
	for listed, operations := range doc.Paths {
		if operations[strings.ToLower(method)] != nil && slices.EqualFunc(strings.Split(path, "/"), strings.Split(listed, "/"), fills) {
			return true
		}
	}
	return false
}

// fills reports whether a bound segment can stand for a documented one.
// Placeholders may differ in name. A word cannot be an id, or /orders/export
// would pass for /orders/{id}.
func fills(bound, listed string) bool {
	name, open := placeholder(listed)
	if !open {
		return bound == listed
	}
	_, alsoOpen := placeholder(bound)
	return alsoOpen || !isID(name) || strings.Trim(bound, "0123456789") == ""
}

func placeholder(segment string) (name string, ok bool) {
	return strings.Trim(segment, "{}"), strings.HasPrefix(segment, "{")
}

func isID(name string) bool { return strings.HasSuffix(strings.ToLower(name), "id") }
