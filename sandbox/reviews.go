package sandbox

import (
	"strings"
)

var reviewStatuses = []string{"pending", "approved", "rejected"}

// review is a record of the module reviews. Only the storefront makes one.
type review struct {
	ID        int64  `json:"id"`
	ProductID int64  `json:"product_id"`
	Product   string `json:"product,omitempty"`
	Name      string `json:"name"`
	Email     string `json:"email,omitempty"`
	Rating    int    `json:"rating"`
	Title     string `json:"title,omitempty"`
	Body      string `json:"body"`
	Status    string `json:"status"`
	Verified  bool   `json:"verified"`
	Reply     string `json:"reply,omitempty"`
	stamps
}

// titledReviews is the reviews, each with its product's title of today.
const titledReviews = `(SELECT reviews.id, json_set(reviews.doc, '$.product', products.doc ->> 'title') AS doc
	FROM reviews JOIN products ON products.id = reviews.doc ->> 'product_id')`

func listReviews(c *call) (reply, error) {
	l := &listing{doc: "doc", from: titledReviews, order: "doc ->> 'created_at' DESC, id DESC"}
	c.filterChoice(l, "status", reviewStatuses...)
	c.filterNumber(l, "product_id", "doc ->> 'product_id' = ?", 1)
	l.filterWords(c.query.Get("q"), "name", "email", "title", "body")
	return storedPage(c, l)
}

func patchReview(c *call) (reply, error) {
	var in struct {
		Status *string `json:"status"`
		Reply  *string `json:"reply"`
	}
	r := byID[review](c.tx, titledReviews, "review", c.pathBody(&in))
	assign(&r.Status, in.Status)
	assign(&r.Reply, in.Reply)
	if err := oneOf("status", r.Status, reviewStatuses...); err != nil {
		return reply{}, err
	}
	r.Reply, r.UpdatedAt = strings.TrimSpace(r.Reply), c.now
	c.save("reviews", r.ID, r)
	return record(r), nil
}
