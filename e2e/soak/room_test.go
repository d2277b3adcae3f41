//go:build linux

package soak

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A room is the chat that the webhook posts to.
type room struct {
	url   string
	posts chan string
}

func newRoom(t *testing.T) *room {
	t.Helper()
	// Each round reads its posts, so only a few ever wait.
	posts := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case posts <- string(body):
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	return &room{server.URL, posts}
}

// await reads posts until one has these words.
func (r *room) await(t *testing.T, words string) {
	t.Helper()
	for post := ""; !strings.Contains(post, words); {
		post = kit.Await(t, "a post with "+words, r.posts)
	}
}
