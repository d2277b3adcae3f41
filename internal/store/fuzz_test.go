package store_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// FuzzRequest reads a built request as the store would, and wants each value where it was put.
func FuzzRequest(f *testing.F) {
	for _, text := range []string{"7", "..", "a/b", "%2e%2e", "a?b=c#d", "a&store=b", `","x":"`, "a\r\nHost: b", "{id}"} {
		f.Add(text, "q", text, true)
		f.Add("7", text, text, false)
	}
	f.Fuzz(func(t *testing.T, id, name, value string, post bool) {
		// Arguments arrive as JSON, so they are UTF-8.
		if name == "id" || !utf8.ValidString(name) || !utf8.ValidString(value) {
			return
		}
		e := store.Endpoint{Method: http.MethodGet, Path: "/api/things/{id}/notes"}
		wantQuery, wantBody := url.Values{name: {value}}, map[string]string{}
		if post {
			e.Method, wantQuery, wantBody = http.MethodPost, url.Values{}, map[string]string{name: value}
		}
		r, err := e.Request(map[string]any{"id": id, name: value})
		if err != nil {
			return
		}
		u, err := url.Parse(r.Target)
		if err != nil || u.Host != "" || u.Fragment != "" || path.Clean(u.Path) != "/api/things/"+id+"/notes" || !e.Matches(r.Method, u.Path) {
			t.Fatalf("the id %q gave %s (%v)", id, r.Target, err)
		}
		if query := u.Query(); !reflect.DeepEqual(query, wantQuery) || query.Has("store") || query.Has("store_id") {
			t.Errorf("the query is %v, want %v", query, wantQuery)
		}
		var body map[string]string
		if err := json.Unmarshal(r.Body, &body); (err == nil) != post || !maps.Equal(body, wantBody) {
			t.Errorf("the body is %s, want %v", r.Body, wantBody)
		}
	})
}
