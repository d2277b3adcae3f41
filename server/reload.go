package server

import (
	"context"
	"errors"
	"os"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var errStillChanging = errors.New("the tool folder changed while it was being read")

// Reload reads the tools again and swaps them in at once. Running calls finish
// on the old set. After an error, which is also logged, the old set keeps serving.
func (s *Server) Reload() error { return s.reload(s.fingerprint()) }

func (s *Server) fingerprint() registry.Fingerprint {
	if s.cfg.ToolsDir == "" {
		return registry.Fingerprint{}
	}
	return registry.FingerprintOf(os.DirFS(s.cfg.ToolsDir))
}

// reload loads the folder, provided that it is still as seen.
func (s *Server) reload(seen registry.Fingerprint) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	tools, err := s.loadTools()
	if s.fingerprint() != seen {
		err = errStillChanging
	} else {
		s.tried.Store(&seen)
	}
	if err != nil {
		s.metrics.reload(audit.Error)
		s.reportReloadFailure(err)
		return err
	}
	s.dispatcher.Swap(context.Background(), tools)
	s.metrics.reload(audit.OK)
	services, measures := tools.CountDeclared()
	s.log.Info("tools reloaded", "tools", len(s.Tools()), "own_services", services, "own_measures", measures)
	return nil
}

func (s *Server) reportReloadFailure(err error) {
	const message = "reload refused; the last good tools keep serving"
	var bad *badTools
	if !errors.As(err, &bad) {
		s.log.Error(message, "error", err)
		return
	}
	for _, f := range bad.findings {
		s.log.Error(message, "finding", f.String())
	}
}
