package store

import (
	"context"
	"fmt"
	"net/http"
)

// Document returns the store's OpenAPI document, which needs no credential.
func (c *Client) Document(ctx context.Context) ([]byte, error) {
	res, err := c.exchange(WithToken(ctx, ""), Request{Method: http.MethodGet, Target: "/doc"}, false)
	if err == nil && res.status != http.StatusOK {
		err = fmt.Errorf("the store answered GET /doc with HTTP %d", res.status)
	}
	return res.body, err
}

// Ready asks the store whether it can serve.
func (c *Client) Ready(ctx context.Context) error {
	_, err := c.Call(WithToken(ctx, ""), Endpoint{Method: http.MethodGet, Path: "/health/ready"}, nil)
	return err
}
