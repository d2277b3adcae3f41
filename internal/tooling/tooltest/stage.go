package tooltest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// A stage is the store of one case: a fresh shop, watched on the tool's own route.
type stage struct {
	shop *sandbox.Store

	mu      sync.Mutex
	route   store.Endpoint
	replies []registry.Replies
	request map[string]any
	// writes are all the requests but GETs, on any route.
	writes []any
	// unanswered is the first request that had neither a reply nor a route in the shop.
	unanswered *http.Request
}

type stageKey struct{}

// onStage is the store that the tools are bound to once, for all cases.
var onStage = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	s, _ := r.Context().Value(stageKey{}).(*stage)
	s.serve(w, r)
})

func (s *stage) enter(ctx context.Context) context.Context {
	return context.WithValue(ctx, stageKey{}, s)
}

func (s *stage) watch(route store.Endpoint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.route, s.request, s.writes = route, nil, []any{}
}

// sent returns the last request on the watched route, or nil, and all the writes.
func (s *stage) sent() (last map[string]any, writes []any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.request, s.writes
}

func (s *stage) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.route.Matches(r.Method, r.URL.Path) {
		s.request = describe(r)
	}
	if r.Method != http.MethodGet {
		s.writes = append(s.writes, describe(r))
	}
	if reply := s.nextReply(r); reply != nil {
		httpjson.Raw(w, reply.Status, bytes.Clone(reply.Body))
		return
	}
	if s.unanswered == nil && !s.shop.Serves(r) {
		s.unanswered = r
	}
	s.shop.ServeHTTP(w, r)
}

// describe returns a request as a JSON value, and leaves its body readable.
func describe(r *http.Request) map[string]any {
	// The client's bodies are in memory, and JSON.
	text, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(text))
	body, _ := jsonvalue.Decode(text)
	query := map[string]any{}
	for name, values := range r.URL.Query() {
		query[name] = strings.Join(values, ",")
	}
	return map[string]any{"method": r.Method, "path": r.URL.Path, "query": query, "body": body}
}
