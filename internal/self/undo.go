package self

import (
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Undo names the service that takes changes back.
const Undo = "self.undo"

// UndoRequest is the input of self.undo.
type UndoRequest struct {
	Row int64 `json:"row"`
}

// An UndoSummary is the reply of self.undo.
type UndoSummary struct {
	Complete bool `json:"complete"`
	Undone   int  `json:"undone"`
	// Already counts the changes that somebody else had put back.
	Already   int      `json:"already,omitempty"`
	Conflicts []string `json:"conflicts"`
	Permanent []string `json:"permanent"`
	Stays     []string `json:"stays"`
	Stopped   string   `json:"stopped,omitempty"`
}

var errNotPlanned = errors.New("an undo runs only as a plan of the dispatcher")

// undoService has a Call only because every service needs one.
func undoService() service.Service {
	s := service.Service{
		Name: Undo, Description: "Take back one of the caller's own changes, or a whole plan.",
		Mutating: true, Idempotent: true, Destructive: true,
	}
	return service.Func(s, func(context.Context, UndoRequest) (UndoSummary, error) { return UndoSummary{}, errNotPlanned })
}
