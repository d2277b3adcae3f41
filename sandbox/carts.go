package sandbox

import (
	"time"
)

// cart is only ever seeded. A live one is a basket, which the admin API does not list.
type cart struct {
	ID        int64     `json:"id"`
	State     string    `json:"state"`
	Currency  string    `json:"currency"`
	Email     string    `json:"email,omitempty"`
	ItemCount int64     `json:"item_count"`
	Subtotal  money     `json:"subtotal"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func listCarts(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "carts", order: "id DESC"}
	state := c.query.Get("state")
	if state != "" && state != "live" && state != "abandoned" && state != "converted" {
		return reply{}, invalid("state must be live, abandoned or converted, not %q", state)
	}
	l.filter("doc ->> '$.subtotal.amount_minor' >= ?", c.intParam("min_value_minor", 0, 0))
	l.filterText("doc ->> 'state' = ?", state)
	l.filterFlag("(doc ->> 'email' IS NOT NULL) = ?", c.query.Get("has_email"))
	l.filterFlag("(doc ->> 'item_count' > 0) = ?", c.query.Get("has_lines"))
	c.filterPeriod(l, "updated_at")
	return storedPage(c, l)
}
