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
	stamps
}

type collectionInput struct {
	Title       string   `json:"title"`
	Slug        string   `json:"slug"`
	Description string   `json:"description"`
	Position    int      `json:"position"`
	Metadata    metadata `json:"metadata"`
}

func listCollections(c *call) (reply, error) {
	return list(page[fullCollection](c, &listing{doc: "doc", from: "collections", order: "doc ->> 'position', id"})), nil
}

func (t *tx) collection(id int64) *fullCollection {
	return byID[fullCollection](t, "collections", "collection", id)
}

func getCollection(c *call) (reply, error) { return record(c.collection(c.pathID())), nil }

func createCollection(c *call) (reply, error) {
	var in collectionInput
	c.decode(&in)
	return created(c.addCollection(in)), nil
}

func (t *tx) addCollection(in collectionInput) *fullCollection {
	title, slug := strings.TrimSpace(in.Title), cmp.Or(strings.TrimSpace(in.Slug), slugify(in.Title))
	if title == "" || slug == "" {
		t.fail(invalid("a collection needs a title, and a slug if the title gives none"))
	}
	made := &fullCollection{collection{t.nextID("collection"), slug, title}, in.Description, in.Position, in.Metadata, t.stamps()}
	t.saveCollection(made)
	return made
}

// saveCollection refuses a slug that another collection has.
func (t *tx) saveCollection(shelf *fullCollection) {
	if t.exists(`collections WHERE doc ->> 'slug' = ? AND id != ?`, shelf.Slug, shelf.ID) {
		t.fail(conflict("a collection with slug %q already exists", shelf.Slug))
	}
	t.save("collections", shelf.ID, shelf)
}

type collectionPatch struct {
	Title       *string   `json:"title"`
	Slug        *string   `json:"slug"`
	Description *string   `json:"description"`
	Position    *int      `json:"position"`
	Metadata    *metadata `json:"metadata"`
}

func patchCollection(c *call) (reply, error) {
	var in collectionPatch
	shelf := c.collection(c.pathBody(&in))
	if in == (collectionPatch{}) {
		return record(shelf), nil
	}
	assign(&shelf.Title, in.Title)
	assign(&shelf.Slug, in.Slug)
	assign(&shelf.Description, in.Description)
	assign(&shelf.Position, in.Position)
	assign(&shelf.Metadata, in.Metadata)
	shelf.Title, shelf.Slug, shelf.UpdatedAt = strings.TrimSpace(shelf.Title), strings.TrimSpace(shelf.Slug), c.now
	if shelf.Title == "" || shelf.Slug == "" {
		return reply{}, invalid("title and slug cannot be blank")
	}
	c.saveCollection(shelf)
	c.curate(shelf.collection, c.curated(shelf.ID)) // the products hold its title
	return record(shelf), nil
}

func listCollectionProducts(c *call) (reply, error) {
	shelf := c.collection(c.pathID())
	if c.query.Get("collection_id") != "" {
		return reply{}, invalid("the path names the collection, so collection_id cannot be given")
	}
	rows, meta := productPage(c, shelf.ID)
	return list(orEmpty(rows), meta), nil
}

func setCollectionProducts(c *call) (reply, error) {
	var in struct {
		IDs []int64 `json:"product_ids"`
	}
	shelf := c.collection(c.pathBody(&in))
	if in.IDs == nil {
		return reply{}, invalid("product_ids is required; [] empties the collection")
	}
	c.curate(shelf.collection, distinct(in.IDs))
	return noContent, nil
}

// curated returns the ids of a collection's products, in its order.
func (t *tx) curated(collectionID int64) []int64 {
	return column[int64](t, `SELECT product_id FROM collection_products WHERE collection_id = ? ORDER BY place`, collectionID)
}

// curate makes these the collection's only products, in this order.
func (t *tx) curate(shelf collection, ids []int64) {
	former := t.curated(shelf.ID)
	t.exec(`DELETE FROM collection_products WHERE collection_id = ?`, shelf.ID)
	for _, id := range distinct(slices.Concat(ids, former)) {
		p := t.product(id)
		switch i := slices.IndexFunc(p.Collections, func(c collection) bool { return c.ID == shelf.ID }); {
		case i < 0:
			p.Collections = append(p.Collections, shelf)
		case slices.Contains(ids, id):
			p.Collections[i] = shelf
		default:
			p.Collections = slices.Delete(p.Collections, i, i+1)
		}
		t.saveMemberships(p)
	}
}

// saveMemberships saves p with its collections. It keeps its place in those it
// was in, and goes last in the others.
func (t *tx) saveMemberships(p *product) {
	t.saveProduct(p)
	t.put(`DELETE FROM collection_products WHERE product_id = ?
		AND collection_id NOT IN (SELECT value ->> 'id' FROM json_each(?))`, p.Collections, p.ID)
	t.put(`INSERT OR IGNORE INTO collection_products
		SELECT value ->> 'id', ?, (SELECT coalesce(max(place), 0) + 1 FROM collection_products) FROM json_each(?)`, p.Collections, p.ID)
}

// placeNewestFirst gives its first order to every collection that products name.
const placeNewestFirst = `INSERT INTO collection_products
	SELECT value ->> 'id', products.id, -products.id FROM products, json_each(doc, '$.collections');`

// setProductCollections takes an absent list for an empty one, as the engine does.
func setProductCollections(c *call) (reply, error) {
	var in struct {
		IDs []int64 `json:"collection_ids"`
	}
	p := c.product(c.pathBody(&in))
	p.Collections = []collection{}
	for _, id := range distinct(in.IDs) {
		p.Collections = append(p.Collections, c.collection(id).collection)
	}
	c.saveMemberships(p)
	return record(c.withVariants(p)), nil
}
