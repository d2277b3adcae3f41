package console

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// undoStatus gives the HTTP status of a refusal. Any other is a conflict.
var undoStatus = map[policy.Reason]int{
	policy.InvalidArguments: http.StatusBadRequest,
	policy.MissingRight:     http.StatusForbidden,
	policy.ReadOnly:         http.StatusForbidden,
	policy.TrailUnavailable: http.StatusServiceUnavailable,
	policy.ShuttingDown:     http.StatusServiceUnavailable,
}

func (c *Console) undo(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	var body struct {
		Row    int64     `json:"row"`
		Caller string    `json:"caller"`
		Since  time.Time `json:"since"`
		DryRun bool      `json:"dry_run"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	report, err := c.Undo(r.Context(), dispatcher.UndoRequest{Row: body.Row, Caller: body.Caller, Since: body.Since, DryRun: body.DryRun})
	if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok {
		return httpjson.Error(cmp.Or(undoStatus[policy.Reason(refusal.Reason)], http.StatusConflict), refusal.Reason, refusal.Message)
	} else if err != nil {
		return err
	}
	return httpjson.Data(w, report)
}
