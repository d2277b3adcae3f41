package store

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var settingsRoute = Endpoint{Method: http.MethodGet, Path: "/api/admin/settings"}

// Settings are those that decide which tools are listed, and how.
type Settings struct {
	Currency money.Currency `json:"currency"`
	Modules  []string       `json:"modules"`
}

// Settings asks the store.
func (c *Client) Settings(ctx context.Context) (s Settings, err error) {
	reply, err := c.Call(ctx, settingsRoute, nil)
	if err != nil {
		return s, err
	}
	if json.Unmarshal(reply.Data, &s) != nil || s.Currency == "" {
		return s, &service.Error{Code: CodeBadReply, Message: "the store's settings cannot be read"}
	}
	return s, nil
}

// HasModule reports whether the store runs a module named mcp, and so knows
// RightDispatch and RightAudit.
func (c *Client) HasModule(ctx context.Context) (bool, error) {
	s, err := c.Settings(ctx)
	return slices.Contains(s.Modules, "mcp"), err
}
