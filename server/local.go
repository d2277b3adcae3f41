package server

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
	"github.com/gocommerce-mcp/gocommerce-mcp/stdio"
)

// ServeStdio speaks MCP over in and out, one message a line, with the rights
// of Config.Key, or else of Config.AdminToken. It returns when in ends or ctx is done, after
// finishing the calls it has accepted.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	if s.cfg.AdminToken == "" {
		return auth.ErrNoAdminToken
	}
	caller := s.auth.Local(s.localCredential(service.Caller{ID: string(service.KindStdio), Kind: service.KindStdio}))
	stopping := sync.OnceFunc(func() { s.log.Info("stopping once the accepted calls have finished") })
	defer context.AfterFunc(ctx, stopping)()
	in = watchedInput{in, stopping}
	return stdio.Serve(auth.With(ctx, caller), s.dispatcher, stdio.Config{Name: s.cfg.Name, Reloads: s.cfg.reloads()}, in, out)
}

// A watchedInput reports its own end.
type watchedInput struct {
	io.Reader
	ended func()
}

func (in watchedInput) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	if err != nil {
		in.ended()
	}
	return n, err
}

// Call runs one tool as Config.Key, or else as "cli:<os user>" with the rights
// of Config.AdminToken, and returns its JSON result. The error's text is what an
// agent would read. With errors.As, a *dispatcher.HeldError, a
// *dispatcher.RefusedError, a *dispatcher.UnknownOutcomeError and the store's
// own *service.Error can be told apart.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	if s.cfg.AdminToken == "" {
		return nil, auth.ErrNoAdminToken
	}
	caller := s.auth.Authenticate(context.WithoutCancel(ctx), s.localCredential(auth.ShellUser()), s.dispatcher.Writes(tool))
	return s.dispatcher.Call(auth.With(ctx, caller), tool, arguments)
}

func (s *Server) localCredential(caller service.Caller) auth.Credential {
	return auth.Credential{Token: s.cfg.Key, Local: &caller, Right: store.RightDispatch, Transport: string(caller.Kind)}
}
