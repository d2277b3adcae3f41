package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/access"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/stdio"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// ServeStdio speaks MCP over in and out, one message a line, with the rights
// of Config.Key, or else of Config.AdminToken. It returns when in ends or ctx is done, after
// finishing the calls it has accepted.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	if s.cfg.AdminToken == "" {
		return access.ErrNoAdminToken
	}
	identify := func(ctx context.Context, write bool) (context.Context, dispatcher.Peer) {
		return s.localPeer(ctx, service.Caller{ID: string(service.KindStdio), Kind: service.KindStdio}, write)
	}
	return stdio.Serve(ctx, s.adapter, identify, in, out)
}

// Call runs one tool as Config.Key, or else as "cli:<os user>" with the rights
// of Config.AdminToken, and returns its JSON result. The error's text is what an agent would read.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	if s.cfg.AdminToken == "" {
		return nil, access.ErrNoAdminToken
	}
	ctx, peer := s.localPeer(ctx, assembly.ShellUser(), s.dispatcher.Mutates(tool))
	answer := s.dispatcher.Call(ctx, peer, tool, arguments)
	if answer.Status != dispatcher.Succeeded {
		return nil, errors.New(answer.Message)
	}
	return answer.JSON, nil
}

// localPeer gives a caller on this machine the bootstrap credential's rights,
// or makes it Config.Key.
func (s *Server) localPeer(ctx context.Context, caller service.Caller, write bool) (context.Context, dispatcher.Peer) {
	var peer dispatcher.Peer
	if s.cfg.Key != "" {
		v, err := s.keyVisitor(ctx, s.cfg.Key, write)
		peer = v.Peer
		peer.Unverified = err
	} else {
		id, err := s.bootstrap(ctx, write)
		peer = dispatcher.Peer{Caller: id.As(caller), Secret: s.cfg.AdminToken, Unverified: err}
	}
	peer.Transport = string(caller.Kind)
	return store.WithToken(ctx, s.cfg.AdminToken), peer
}

func (s *Server) bootstrap(ctx context.Context, fresh bool) (access.Identity, error) {
	return s.gate.Bootstrap(ctx, store.RightDispatch, fresh)
}
