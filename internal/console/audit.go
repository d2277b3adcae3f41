package console

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func (c *Console) listRows(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	filter, err := audit.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	rows, err := c.Trail.List(r.Context(), filter)
	if err != nil {
		return c.TrailDown(err)
	}
	return httpjson.Write(w, http.StatusOK, rows)
}

func (c *Console) histogram(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	filter, err := audit.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	counts, err := c.Trail.Histogram(r.Context(), filter)
	if err != nil {
		return c.TrailDown(err)
	}
	return httpjson.Data(w, counts)
}

func (c *Console) settle(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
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
	entry, err := c.Ledger.Entry(r.Context(), id)
	if err != nil {
		return c.ledgerError(err)
	}
	if err := require(viewer, c.rightsToSettle(r.Context(), entry), "settling this row"); err != nil {
		return err
	}
	if err := c.Ledger.Resolve(r.Context(), id, body.Outcome, actorOf(viewer)); err != nil {
		return c.ledgerError(err)
	}
	return c.showEntry(w, r, viewer)
}

// rightsToSettle are those of making the write. If nothing says what those were, they are every writer's.
func (c *Console) rightsToSettle(ctx context.Context, entry ledger.EntryInFull) []string {
	tools := c.tools(ctx)
	var effect struct{ Service string }
	if entry.Undoes != 0 && json.Unmarshal(entry.Row.Arguments, &effect) == nil {
		if sent, err := tools.Service(effect.Service, false); err == nil {
			return sent.Rights
		}
	} else if tool := tools.Enabled(entry.Tool); tool != nil {
		return tool.Rights
	}
	return c.rightsOfAllWriters(ctx)
}
