// Package week holds the built mcpctl to a merchant's week: its jobs, and the store's traps on the way.
// docs/sandbox.md lists the records that the tests rely on.
package week

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

const asJSON = "Content-Type: application/json"

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	kit.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}

// row returns the first of a list's rows that has the value at path.
func row(t *testing.T, list kit.JSON, path, value string) kit.JSON {
	t.Helper()
	at := slices.Index(list.Column(path), value)
	if at < 0 {
		t.Fatalf("no %s is %s in: %.2000s", path, value, list)
	}
	return list.Items()[at]
}

// A shop is a store, and a home whose folder includes the built-in files.
type shop struct {
	*kit.Store
	home *kit.Home
}

// newShop takes the text of further tool and profile files.
func newShop(t *testing.T, cfg kit.StoreConfig, files ...string) shop {
	t.Helper()
	s := shop{Store: kit.NewStore(t, cfg)}
	s.home = s.Home(t)
	s.home.Tools = filepath.Join(s.home.Dir, "tools")
	for i, text := range append(files, "kind: include\nfrom: builtin\n") {
		kit.WriteFile(t, filepath.Join(s.home.Tools, fmt.Sprintf("file%d.yaml", i)), text)
	}
	return s
}

func (s shop) key(t *testing.T, profile string) string {
	t.Helper()
	made := s.home.Run(t, append([]string{"keys"}, s.home.Args("create", "--name", profile, "--profile", profile)...)...)
	made.Want(t, 0)
	return strings.TrimSpace(made.Stdout)
}

// write changes the store as a person does, and returns the reply's data.
func (s shop) write(t *testing.T, method, path string, body kit.JSON) kit.JSON {
	t.Helper()
	response := s.Admin.Do(t, method, "/api/admin"+path, body, asJSON)
	if response.Status/100 != 2 {
		t.Fatalf("HTTP %d: %s", response.Status, response.Body)
	}
	return response.Body.Get("data")
}

// rewriting changes each of the store's replies, by pairs of old and new text.
func rewriting(pairs ...string) kit.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got := httptest.NewRecorder()
			next.ServeHTTP(got, r)
			w.WriteHeader(got.Code)
			_, _ = io.WriteString(w, strings.NewReplacer(pairs...).Replace(got.Body.String()))
		})
	}
}

// passing is a tool that hands its arguments to a service or a route, and answers with all of the reply.
func passing(name, service, rights string, mutating bool, properties string) string {
	return fmt.Sprintf("name: %s\ndescription: A tool.\nservice: %s\nrights: [%s]\nmutating: %t\narguments: {type: object, properties: {%s}}\n",
		name, service, rights, mutating, properties)
}
