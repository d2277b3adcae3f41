package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

// fullCollection is a collection's own record; a product holds the short form.
type fullCollection struct {
	collection
	Description string   `json:"description"`
	Position    int      `json:"position"`
	Metadata    metadata `json:"metadata"`
}

type collectionInput struct {
	Title       string   `json:"title"`
	Slug        string   `json:"slug"`
	Description string   `json:"description"`
	Position    int      `json:"position"`
	Metadata    metadata `json:"metadata"`
}

func listCollections(c *call) (reply, error) {
	rows, meta, err := page[fullCollection](c, &listing{doc: "doc", from: "collections", order: "doc ->> 'position', id"})
	return list(rows, meta), err
}

func createCollection(c *call) (reply, error) {
	var in collectionInput
	if err := c.decode(&in); err != nil {
		return reply{}, err
	}
	made, err := c.addCollection(in)
	return created(made), err
}

func (t *tx) addCollection(in collectionInput) (*fullCollection, error) {
	title, slug := strings.TrimSpace(in.Title), cmp.Or(strings.TrimSpace(in.Slug), slugify(in.Title))
	if title == "" || slug == "" {
		return nil, invalid("a collection needs a title, and a slug if the title gives none")
	}
	taken, err := t.count(`SELECT count(*) FROM collections WHERE doc ->> 'slug' = ?`, slug)
	if err != nil {
		return nil, err
	}
	if taken > 0 {
		return nil, conflict("a collection with slug %q already exists", slug)
	}
	made := &fullCollection{collection{t.nextID("collection"), slug, title}, in.Description, in.Position, in.Metadata}
	return made, t.put(`INSERT INTO collections VALUES (?, ?)`, made, made.ID)
}

// setProductCollections takes an absent list for an empty one, as the engine does.
func setProductCollections(c *call) (reply, error) {
	var in struct {
		IDs []int64 `json:"collection_ids"`
	}
	id, err := c.pathBody(&in)
	if err != nil {
		return reply{}, err
	}
	p, err := c.product(id)
	if err != nil {
		return reply{}, err
	}
	p.Collections = []collection{}
	for _, id := range in.IDs {
		member, err := byID[collection](c.tx, "collections", "collection", id)
		if err != nil {
			return reply{}, err
		}
		if !slices.Contains(p.Collections, *member) {
			p.Collections = append(p.Collections, *member)
		}
	}
	if err := c.saveProduct(p); err != nil {
		return reply{}, err
	}
	full, err := c.withVariants(p)
	return record(full), err
}
