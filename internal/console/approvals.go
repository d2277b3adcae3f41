package console

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type shownApproval struct {
	ledger.Approval
	// CannotDecide says why the viewer may not, if so.
	CannotDecide string `json:"cannot_decide,omitempty"`
}

func (c *Console) listApprovals(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	status := r.URL.Query().Get("status")
	if status != "" && status != "waiting" && status != "all" {
		return httpjson.Invalid(errors.New("status must be waiting or all"))
	}
	approvals, err := c.Ledger.Approvals(r.Context(), status != "all")
	if err != nil {
		return c.TrailDown(err)
	}
	shown := make([]shownApproval, len(approvals))
	for i, a := range approvals {
		shown[i].Approval = a.ShownTo(viewer)
		var refusal *service.Error
		if errors.As(a.MayDecide(viewer), &refusal) {
			shown[i].CannotDecide = refusal.Message
		}
	}
	return httpjson.Data(w, shown)
}

func (c *Console) decide(approve bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		if err != nil {
			return httpjson.Invalid(errors.New("the approval's id must be an integer"))
		}
		var body struct {
			Note string `json:"note"`
		}
		if err := httpjson.Read(w, r, &body); err != nil {
			return err
		}
		decided, err := c.Ledger.Decide(r.Context(), ledger.Answer{ID: id, Approve: approve, Note: body.Note, By: viewer, Transport: "http"})
		var refusal *service.Error
		switch {
		case errors.As(err, &refusal):
			return refusal
		case err != nil:
			return c.TrailDown(err)
		}
		return httpjson.Data(w, decided.ShownTo(viewer))
	}
}
