package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

const categoryLevels = 8

type categoryInput struct {
	Title    *string         `json:"title"`
	Slug     *string         `json:"slug"`
	ParentID nullable[int64] `json:"parent_id"`
	Position *int            `json:"position"`
	HSNCode  *string         `json:"hsn_code"`
	Metadata *metadata       `json:"metadata"`
}

func (t *tx) category(id int64) *fullCategory {
	return byID[fullCategory](t, "categories", "category", id)
}

func getCategory(c *call) (reply, error) { return record(c.category(c.pathID())), nil }

func createCategory(c *call) (reply, error) {
	var in categoryInput
	c.decode(&in)
	made := &fullCategory{category: category{ID: c.nextID("category")}, stamps: c.stamps()}
	assign(&made.Title, in.Title)
	made.Slug = slugify(made.Title)
	made.Position = int(c.count(`SELECT count(*) FROM categories WHERE doc ->> 'parent_id' IS ?`, in.ParentID.value))
	return created(c.changeCategory(made, in)), nil
}

func patchCategory(c *call) (reply, error) {
	var in categoryInput
	found := c.category(c.pathBody(&in))
	return record(c.changeCategory(found, in)), nil
}

func (t *tx) changeCategory(node *fullCategory, in categoryInput) *fullCategory {
	assign(&node.Title, in.Title)
	assign(&node.Slug, in.Slug)
	assign(&node.Position, in.Position)
	assign(&node.HSNCode, in.HSNCode)
	assign(&node.Metadata, in.Metadata)
	in.ParentID.assignTo(&node.ParentID)
	node.Title, node.Slug, node.UpdatedAt = strings.TrimSpace(node.Title), strings.TrimSpace(node.Slug), t.now
	var parent fullCategory
	if node.ParentID != nil {
		parent = *t.category(*node.ParentID)
	}
	switch {
	case node.Title == "" || node.Slug == "":
		t.fail(invalid("title and slug cannot be blank"))
	case slices.Contains(t.lineage(parent.ID), node.ID):
		t.fail(invalid("a category cannot be under itself"))
	case t.exists(`categories WHERE doc ->> 'slug' = ? AND id != ?`, node.Slug, node.ID):
		t.fail(conflict("a category with slug %q already exists", node.Slug))
	}
	t.placeCategory(node, &parent)
	t.exec(`UPDATE categories SET doc = json_set(doc, '$.child_count',
		(SELECT count(*) FROM categories AS child WHERE child.doc ->> 'parent_id' = categories.id))`)
	return node
}

// placeCategory saves a category under its parent, which is blank at the root.
// Its descendants and its products repeat its name, so they follow.
func (t *tx) placeCategory(node, parent *fullCategory) {
	node.Depth, node.FullName = 0, node.Title
	if parent.ID != 0 {
		node.Depth, node.FullName = parent.Depth+1, parent.FullName+" / "+node.Title
	}
	if node.Depth >= categoryLevels {
		t.fail(invalid("categories go at most %d levels deep", categoryLevels))
	}
	t.save("categories", node.ID, node)
	t.put(`UPDATE products SET doc = json_set(doc, '$.category', json(?2)) WHERE doc ->> '$.category.id' = ?1`, node.category, node.ID)
	for _, child := range documents[*fullCategory](t, `SELECT doc FROM categories WHERE doc ->> 'parent_id' = ?`, node.ID) {
		t.placeCategory(child, node)
	}
}

// lineage returns a category's id and those of its ancestors, nearest first. It is empty for 0.
func (t *tx) lineage(id int64) (ids []int64) {
	for id != 0 {
		ids = append(ids, id)
		id = *cmp.Or(t.category(id).ParentID, new(int64))
	}
	return ids
}

// categoriesOf returns the lineage of a product's category.
func (t *tx) categoriesOf(p *product) []int64 {
	if p.Category == nil {
		return nil
	}
	return t.lineage(p.Category.ID)
}
