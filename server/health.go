package server

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
)

const (
	// Anyone may ask, so an answer is shared this long.
	readinessTTL     = time.Second
	readinessTimeout = 3 * time.Second
)

func health(w http.ResponseWriter, _ *http.Request) error {
	return httpjson.Data(w, map[string]string{"status": "ok", "version": version.Current()})
}

type readiness struct {
	mu    sync.Mutex
	until time.Time
	down  []string
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) error {
	if down := s.partsDown(r.Context()); len(down) > 0 {
		return httpjson.Error(http.StatusServiceUnavailable, "not_ready", "not ready: "+strings.Join(down, ", "))
	}
	return httpjson.Data(w, map[string]string{"status": "ready"})
}

// partsDown names parts only; the causes go to the log.
func (s *Server) partsDown(ctx context.Context) []string {
	r := &s.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Now().Before(r.until) {
		return r.down
	}
	r.down = nil
	check := func(part string, probe func(context.Context) error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readinessTimeout)
		defer cancel()
		if err := probe(ctx); err != nil {
			s.log.Warn("not ready", "part", part, "error", err)
			r.down = append(r.down, part)
		}
	}
	check("store", s.store.Ready)
	check("trail", s.trail.Ready)
	r.until = time.Now().Add(readinessTTL)
	return r.down
}
