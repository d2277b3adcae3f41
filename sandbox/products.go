package sandbox

import (
	"slices"
	"strings"
)

func listProducts(c *call) (reply, error) {
	collectionID, err := c.intParam("collection_id", 0, 1)
	if err != nil {
		return reply{}, err
	}
	rows, meta, err := productPage(c, collectionID)
	return list(rows, meta), err
}

// productPage is of the whole catalogue if collectionID is 0.
func productPage(c *call, collectionID int64) ([]fullProduct, *listMeta, error) {
	l, err := productListing(c, collectionID)
	if err != nil {
		return nil, nil, err
	}
	products, meta, err := page[product](c, l)
	if err != nil {
		return nil, nil, err
	}
	var rows []fullProduct
	for i := range products {
		row, err := c.withVariants(&products[i])
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, row)
	}
	return rows, meta, nil
}

func productListing(c *call, collectionID int64) (*listing, error) {
	l := &listing{doc: "doc", from: "products", order: "id DESC", tiebreak: "id", sorts: map[string]string{
		"title": "title", "status": "status", "created_at": "created_at", "updated_at": "updated_at", "id": "id",
		"price":     "(SELECT min(price) FROM variants WHERE product_id = products.id)",
		"available": "(SELECT sum(available) FROM variants WHERE product_id = products.id)",
	}}
	if status := c.query.Get("status"); status != "" {
		if err := checkProductStatus(status); err != nil {
			return nil, err
		}
		l.filter("status = ?", status)
	}
	l.filterText("instr(title, ?) OR instr(description, ?)", fold(c.query.Get("q")))
	l.filterText("doc ->> 'vendor' = ?", c.query.Get("vendor"))
	l.filterText("doc ->> 'product_type' = ?", c.query.Get("product_type"))
	l.filterText("? IN (SELECT value FROM json_each(doc, '$.tags'))", c.query.Get("tag"))
	if err := c.filterNumber(l, "category_id", "doc ->> '$.category.id' = ?", 1); err != nil {
		return nil, err
	}
	if collectionID != 0 {
		if c.query.Get("sort") != "" {
			return nil, invalid("a collection has its own order, so sort cannot be used with collection_id")
		}
		l.from, l.order = "products JOIN collection_products ON product_id = id", "place"
		l.filter("collection_id = ?", collectionID)
	}
	for _, attr := range c.query["attr"] {
		if !strings.Contains(attr, ":") {
			return nil, invalid("attr must be handle:value, not %q", attr)
		}
		l.filter("FALSE", nil) // no product here has attributes
	}
	return l, nil
}

func getProduct(c *call) (reply, error) {
	id, err := c.pathID()
	if err != nil {
		return reply{}, err
	}
	p, err := c.product(id)
	if err != nil {
		return reply{}, err
	}
	full, err := c.withVariants(p)
	return record(full), err
}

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

func (in productFields) apply(t *tx, p *product) (err error) {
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
		return invalid("title is required")
	}
	if p.Slug == "" {
		return invalid("slug cannot be blank")
	}
	if err := checkProductStatus(p.Status); err != nil {
		return err
	}
	if in.CategoryID.present {
		p.Category = nil
		if id := in.CategoryID.value; id != nil {
			p.Category, err = byID[category](t, "categories", "category", *id)
		}
	}
	return err
}

func patchProduct(c *call) (reply, error) {
	id, err := c.pathID()
	if err != nil {
		return reply{}, err
	}
	var in productFields
	if err := c.decode(&in); err != nil {
		return reply{}, err
	}
	p, err := c.product(id)
	if err != nil {
		return reply{}, err
	}
	if in != (productFields{}) {
		if err := in.apply(c.tx, p); err != nil {
			return reply{}, err
		}
		p.UpdatedAt = c.now
		if err := c.saveProduct(p); err != nil {
			return reply{}, err
		}
	}
	full, err := c.withVariants(p)
	return record(full), err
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
