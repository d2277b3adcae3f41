package store

import (
	"context"
	"encoding/json"
)

// Email returns that of the operator whose token the context has.
func (c *Client) Email(ctx context.Context) (string, error) {
	reply, err := c.Call(ctx, me, nil)
	if err != nil {
		return "", err
	}
	var who struct {
		Superuser struct {
			Email string `json:"email"`
		} `json:"superuser"`
	}
	err = json.Unmarshal(reply.Data, &who)
	return who.Superuser.Email, err
}

// ShopName returns what the shop calls itself.
func (c *Client) ShopName(ctx context.Context) (string, error) {
	profile, err := c.get(ctx, "store.profile", nil)
	return textOf(profile, "name"), err
}
