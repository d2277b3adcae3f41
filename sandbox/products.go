package sandbox

import (
	"slices"
	"strings"
)

func listProducts(c *call) (reply, error) {
	return list(productPage(c, c.intParam("collection_id", 0, 1))), nil
}

// productPage is of the whole catalogue if collectionID is 0.
func productPage(c *call, collectionID int64) (rows []fullProduct, meta *listMeta) {
	products, meta := page[*product](c, productListing(c, collectionID))
	for _, p := range products {
		rows = append(rows, c.withVariants(p))
	}
	return rows, meta
}

func productListing(c *call, collectionID int64) *listing {
	l := &listing{doc: "doc", from: "products", order: "id DESC", tiebreak: "id", sorts: map[string]string{
		"title": "title", "status": "status", "created_at": "created_at", "updated_at": "updated_at", "id": "id",
		"price":     "(SELECT min(price) FROM variants WHERE product_id = products.id)",
		"available": "(SELECT sum(available) FROM variants WHERE product_id = products.id)",
	}}
	if status := c.query.Get("status"); status != "" {
		c.fail(checkProductStatus(status))
		l.filter("status = ?", status)
	}
	l.filterText(has("title")+" OR "+has("description"), fold(c.query.Get("q")))
	l.filterText("doc ->> 'vendor' = ?", c.query.Get("vendor"))
	l.filterText("doc ->> 'product_type' = ?", c.query.Get("product_type"))
	l.filterText("? IN (SELECT value FROM json_each(doc, '$.tags'))", c.query.Get("tag"))
	c.filterNumber(l, "category_id", "doc ->> '$.category.id' = ?", 1)
	if collectionID != 0 {
		if c.query.Get("sort") != "" {
			c.fail(invalid("a collection has its own order, so sort cannot be used with collection_id"))
		}
		l.from, l.order = "products JOIN collection_products ON product_id = id", "place"
		l.filter("collection_id = ?", collectionID)
	}
	for _, attr := range c.query["attr"] {
		if !strings.Contains(attr, ":") {
			c.fail(invalid("attr must be handle:value, not %q", attr))
		}
		l.filter("FALSE", nil) // no product here has attributes
	}
	return l
}

func getProduct(c *call) (reply, error) { return record(c.withVariants(c.product(c.pathID()))), nil }

// productFields is what both creating and patching a product accept.
type productFields struct {
	Slug           *string         `json:"slug"`
	Title          *string         `json:"title"`
	Description    *string         `json:"description"`
	Status         *string         `json:"status"`
	ProductType    *string         `json:"product_type"`
	Vendor         *string         `json:"vendor"`
	Tags           *[]string       `json:"tags"`
	CategoryID     nullable[int64] `json:"category_id"`
	SEOTitle       *string         `json:"seo_title"`
	SEODescription *string         `json:"seo_description"`
	Metadata       *metadata       `json:"metadata"`
}

func (in productFields) apply(t *tx, p *product) {
	assign(&p.Slug, in.Slug)
	assign(&p.Title, in.Title)
	assign(&p.Description, in.Description)
	assign(&p.Status, in.Status)
	assign(&p.ProductType, in.ProductType)
	assign(&p.Vendor, in.Vendor)
	assign(&p.Tags, in.Tags)
	assign(&p.SEOTitle, in.SEOTitle)
	assign(&p.SEODescription, in.SEODescription)
	assign(&p.Metadata, in.Metadata)
	p.Slug, p.Title, p.Tags = strings.TrimSpace(p.Slug), strings.TrimSpace(p.Title), tidyTags(p.Tags)
	if p.Title == "" {
		t.fail(invalid("title is required"))
	}
	if p.Slug == "" {
		t.fail(invalid("slug cannot be blank"))
	}
	t.fail(checkProductStatus(p.Status))
	if in.CategoryID.present {
		p.Category = nil
		if id := in.CategoryID.value; id != nil {
			p.Category = byID[category](t, "categories", "category", *id)
		}
	}
}

func patchProduct(c *call) (reply, error) {
	var in productFields
	p := c.product(c.pathBody(&in))
	if in != (productFields{}) {
		in.apply(c.tx, p)
		p.UpdatedAt = c.now
		c.saveProduct(p)
	}
	return record(c.withVariants(p)), nil
}

// deleteProduct looks at neither stock nor open orders, as in the engine.
func deleteProduct(c *call) (reply, error) {
	p := c.product(c.pathID())
	for _, v := range c.variantsOf(p) {
		c.removeVariant(v)
	}
	for _, rows := range []string{"products WHERE id", "collection_products WHERE product_id", "product_media WHERE product_id"} {
		c.exec("DELETE FROM "+rows+" = ?", p.ID)
	}
	c.unlinkLines("product_id", p.ID, func(line *orderLine) *int64 { return &line.ProductID })
	return noContent, nil
}

func checkProductStatus(status string) error {
	if status != "draft" && status != "active" && status != "archived" {
		return invalid("status must be draft, active or archived, not %q", status)
	}
	return nil
}

// tidyTags keeps the first spelling of each tag.
func tidyTags(tags []string) []string {
	tidy := []string{}
	for _, tag := range tags {
		if tag = strings.TrimSpace(tag); tag != "" {
			tidy = append(tidy, tag)
		}
	}
	slices.SortStableFunc(tidy, func(a, b string) int { return strings.Compare(fold(a), fold(b)) })
	return slices.CompactFunc(tidy, strings.EqualFold)
}
