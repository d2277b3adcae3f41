package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/stdio"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var errNoAdminToken = errors.New("a token of the store is needed: set GOCOMMERCE_ADMIN_TOKEN (in a Go program, Config.AdminToken)")

// ServeStdio speaks MCP over in and out, one message a line, with the rights
// of Config.AdminToken. It returns when in ends or ctx is done, after
// finishing the calls it has accepted.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	if s.cfg.AdminToken == "" {
		return errNoAdminToken
	}
	identify := func(ctx context.Context, write bool) (context.Context, dispatcher.Peer) {
		return s.localPeer(ctx, service.Caller{ID: string(service.KindStdio), Kind: service.KindStdio}, write)
	}
	return stdio.Serve(ctx, s.adapter, identify, in, out)
}

// Call runs one tool as "cli:<os user>", with the rights of Config.AdminToken,
// and returns its JSON result. The error's text is what an agent would read.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	if s.cfg.AdminToken == "" {
		return nil, errNoAdminToken
	}
	ctx, peer := s.localPeer(ctx, assembly.ShellUser(), s.dispatcher.Mutates(tool))
	answer := s.dispatcher.Call(ctx, peer, tool, arguments)
	if answer.Status != dispatcher.Succeeded {
		return nil, errors.New(answer.Message)
	}
	return answer.JSON, nil
}

// localPeer gives a caller on this machine the bootstrap credential's rights.
func (s *Server) localPeer(ctx context.Context, caller service.Caller, write bool) (context.Context, dispatcher.Peer) {
	peer := dispatcher.Peer{Caller: caller, Transport: string(caller.Kind), Secret: s.cfg.AdminToken}
	id, err := s.identify(ctx, s.cfg.AdminToken, write)
	if err == nil {
		err = s.require(id, store.RightDispatch)
	}
	if err != nil {
		peer.Unverified = fmt.Errorf("%w (while checking GOCOMMERCE_ADMIN_TOKEN, or Config.AdminToken, with the store)", err)
	} else {
		peer.Caller.Rights, peer.Caller.AllRights = id.caller.Rights, id.caller.AllRights
	}
	return store.WithToken(ctx, s.cfg.AdminToken), peer
}
