package server

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

var errKeyIsNoPerson = errors.New("that takes a person, and Config.Key is an agent's")

// shellUser is the person behind Undo and ApproveAndRun.
func (s *Server) shellUser(ctx context.Context) (auth.Caller, error) {
	if s.cfg.Key != "" {
		return auth.Caller{}, errKeyIsNoPerson
	}
	person := s.auth.Authenticate(ctx, auth.Credential{Local: new(auth.ShellUser()), Right: store.RightAudit, Transport: "cli"}, true)
	person.Caller = auth.Limit(person.Caller, s.cfg.Rights)
	return person, person.Unverified
}

// Undo takes changes back as "cli:<os user>", with the rights of Config.AdminToken.
func (s *Server) Undo(ctx context.Context, request dispatcher.UndoRequest) (*dispatcher.UndoReport, error) {
	person, err := s.shellUser(ctx)
	if err != nil {
		return nil, err
	}
	return s.admin.Undo(ctx, person, request)
}

// ApproveAndRun approves a held call as "cli:<os user>", unless it is approved
// already, and runs it at once. It is judged again, and stays its agent's call.
// The result and the errors are those of Call, and the agent's repeat gets them too.
// leaveOut has the numbers of the rows of its plan that the approval does not cover.
func (s *Server) ApproveAndRun(ctx context.Context, approval int64, note string, leaveOut ...int) (json.RawMessage, error) {
	person, err := s.shellUser(ctx)
	if err != nil {
		return nil, err
	}
	approved, err := s.admin.Answer(ctx, person, admin.Answer{ID: approval, Approve: true, Run: true, Note: note, LeaveOut: leaveOut})
	if err != nil {
		return nil, err
	}
	return s.admin.Run(ctx, person, approved)
}
