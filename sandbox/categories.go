package sandbox

import "strings"

// fullCategory is a category's own record; a product holds the short form.
type fullCategory struct {
	category
	ParentID   *int64   `json:"parent_id"`
	Position   int      `json:"position"`
	Depth      int      `json:"depth"`
	ChildCount int      `json:"child_count"`
	HSNCode    string   `json:"hsn_code"`
	Metadata   metadata `json:"metadata"`
	stamps
}

// listCategories pages and sorts only a search.
func listCategories(c *call) (reply, error) {
	const byPosition = "doc ->> 'position', id"
	if q := strings.TrimSpace(c.query.Get("q")); q != "" {
		l := &listing{doc: "doc", from: "categories", order: byPosition, tiebreak: "id", sorts: map[string]string{
			"title": "doc ->> 'title'", "full_name": "doc ->> 'full_name'", "created_at": "doc ->> 'created_at'", "id": "id",
		}}
		l.filterWords(q, "full_name")
		return storedPage(c, l)
	}
	if c.query.Get("sort") != "" {
		return reply{}, invalid("sort needs q, since a tree has its own order")
	}
	if c.query.Get("flat") == "1" {
		return wholeList(documents[fullCategory](c.tx, `SELECT doc FROM categories ORDER BY doc ->> 'depth', `+byPosition)), nil
	}
	var parent int64
	if c.query.Get("parent") != "root" {
		parent = c.intParam("parent", 0, 1)
	}
	rows := documents[fullCategory](c.tx, `SELECT doc FROM categories WHERE coalesce(doc ->> 'parent_id', 0) = ? ORDER BY `+byPosition, parent)
	return wholeList(rows), nil
}
