package store

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The routes of an operator's session.
const (
	SignInPath  = "/api/admin/auth-with-password"
	SignOutPath = "/api/admin/auth-logout"
)

// SignIn returns the token of a new session.
func (c *Client) SignIn(ctx context.Context, identity, password string) (string, error) {
	reply, err := c.Call(ctx, Endpoint{Method: http.MethodPost, Path: SignInPath}, map[string]any{"identity": identity, "password": password})
	if err != nil {
		return "", err
	}
	var session struct {
		Token string `json:"token"`
	}
	if json.Unmarshal(reply.Data, &session) != nil || session.Token == "" {
		return "", &service.Error{Code: CodeBadReply, Message: "the store gave no session"}
	}
	return session.Token, nil
}

// SignOut ends the session of the context's token.
func (c *Client) SignOut(ctx context.Context) error {
	_, err := c.Call(ctx, Endpoint{Method: http.MethodPost, Path: SignOutPath}, nil)
	return err
}

// ExtendSession pushes the end of the context's session out again.
func (c *Client) ExtendSession(ctx context.Context) error {
	_, err := c.Call(ctx, Endpoint{Method: http.MethodPost, Path: "/api/admin/auth-refresh"}, nil)
	return err
}
