package store

import (
	"context"
	"errors"
	"strings"
)

func cleanPanelURL(raw string) (string, error) {
	if raw == "" {
		return "", nil
	}
	base, err := CleanURL(raw)
	if err != nil {
		return "", errors.New("the panel's URL must look like https://shop.example.com, with no password, query or fragment")
	}
	return strings.TrimSuffix(base, "/dash") + "/dash", nil
}

// Panel returns, for each kind of record, its page's address up to the id. It is nil without a panel.
func (c *Client) Panel() map[string]string {
	if c == nil || c.panel == "" {
		return nil
	}
	return map[string]string{"orders": c.panel + "/orders/", "products": c.panel + "/products/", "collections": c.panel + "/collections/"}
}

var panelService = derivation{
	name: "store.panel", output: "Panel?",
	about: "The addresses of the admin panel's pages, each up to the record's id. It is null unless the server knows the panel.",
	run:   func(_ context.Context, c *Client, _ map[string]any) (any, error) { return c.Panel(), nil },
}
