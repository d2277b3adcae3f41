package console

import (
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

func (c *Console) listRows(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	filter, err := audit.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	rows, err := c.Admin.Trail.List(r.Context(), filter)
	if err != nil {
		return err
	}
	return httpjson.Write(w, http.StatusOK, rows)
}

func (c *Console) settle(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	id, err := pathID(r)
	if err != nil {
		return err
	}
	var body struct {
		Outcome audit.Outcome `json:"outcome"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	if err := c.Admin.Settle(r.Context(), viewer, id, body.Outcome); err != nil {
		return err
	}
	return c.worded(c.showEntry)(w, r, viewer)
}
