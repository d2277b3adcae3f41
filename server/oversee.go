package server

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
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
	return s.dispatcher.Undo(auth.With(ctx, person), request)
}

// ApproveAndRun approves a held call as "cli:<os user>", unless it is approved
// already, and runs it at once. It is judged again, and stays its agent's call.
// The result and the errors are those of Call, and the agent's repeat gets them too.
func (s *Server) ApproveAndRun(ctx context.Context, approval int64, note string) (json.RawMessage, error) {
	person, err := s.shellUser(ctx)
	if err != nil {
		return nil, err
	}
	decided, err := s.ledger.Decide(ctx, ledger.Answer{ID: approval, Approve: true, Run: true, Note: note, By: person.Caller, Transport: person.Transport})
	if err != nil {
		return nil, err
	}
	return s.runApproved(ctx, decided, person)
}

// minAnswerKept is how long the agent has to come back for the answer of a call that was run for it.
const minAnswerKept = 24 * time.Hour

// runApproved makes a held call again, for its agent and with the approver's credential.
func (s *Server) runApproved(ctx context.Context, a *ledger.Approval, approver auth.Caller) (json.RawMessage, error) {
	agent, err := s.auth.OnBehalf(ctx, a, approver)
	if err != nil {
		return nil, err
	}
	ctx = delivery.ForLater(auth.With(ctx, agent), max(minAnswerKept, time.Until(a.ExpiresAt)))
	return s.dispatcher.Call(ctx, a.Tool, a.Arguments)
}
