package store

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var settingsRoute = Endpoint{Method: http.MethodGet, Path: "/api/admin/settings"}

// mostPatience bounds how long Patiently waits in all.
const mostPatience = 5 * time.Second

// Patiently repeats a read of the server's own while the store asks it to wait a moment.
func Patiently[T any](ctx context.Context, read func() (T, error)) (T, error) {
	giveUp := time.Now().Add(mostPatience)
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		answer, err := read()
		refusal, refused := errors.AsType[*service.Error](err)
		if !refused || refusal.Status != http.StatusTooManyRequests {
			return answer, err
		}
		wait := max(pause, refusal.RetryAfter)
		if time.Until(giveUp) < wait {
			return answer, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return answer, err
		}
	}
}

// Settings are those that decide which tools are listed, and how.
type Settings struct {
	Currency money.Currency `json:"currency"`
	Modules  []string       `json:"modules"`
}

// Settings asks the store.
func (c *Client) Settings(ctx context.Context) (s Settings, err error) {
	reply, err := Patiently(ctx, func() (service.Reply, error) { return c.Call(ctx, settingsRoute, nil) })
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
