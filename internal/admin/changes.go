package admin

import (
	"context"
	"encoding/json"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Undo takes changes back. The dispatcher checks the rights that each inverse needs.
func (a *Admin) Undo(ctx context.Context, by auth.Caller, request dispatcher.UndoRequest) (*dispatcher.UndoReport, error) {
	return a.Dispatcher.Undo(auth.With(ctx, by), request)
}

// Settle says whether a write of unknown outcome was made.
func (a *Admin) Settle(ctx context.Context, by auth.Caller, id int64, outcome audit.Outcome) error {
	entry, err := a.Entry(ctx, id)
	if err != nil {
		return err
	}
	if err := a.MaySettle(ctx, by.Caller, entry.Row); err != nil {
		return err
	}
	return a.Ledger.Resolve(ctx, id, outcome, actorOf(by))
}

// MaySettle asks for the rights of making the write. If nothing says what those were, they are every writer's.
func (a *Admin) MaySettle(ctx context.Context, by service.Caller, row audit.Row) error {
	const what = "settling this row"
	if by.AllRights {
		return require(by, nil, what)
	}
	var effect struct{ Service string }
	if row.Undoes != 0 && json.Unmarshal(row.Arguments, &effect) == nil {
		if sent, err := a.Tools(ctx).Service(effect.Service); err == nil {
			return require(by, sent.Rights, what)
		}
	} else if tool := a.Tools(ctx).Enabled(row.Tool); tool != nil {
		return require(by, tool.Rights, what)
	}
	return a.requireForTools(ctx, by, what, isWriter)
}
