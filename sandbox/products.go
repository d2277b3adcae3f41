package sandbox

import (
	"slices"
	"strings"
)

func listProducts(c *call) (reply, error) {
	l, err := productListing(c)
	if err != nil {
		return reply{}, err
	}
	products, meta, err := page[product](c, l)
	if err != nil {
		return reply{}, err
	}
	var rows []fullProduct
	for i := range products {
		row, err := c.withVariants(&products[i])
		if err != nil {
			return reply{}, err
		}
		rows = append(rows, row)
	}
	return list(rows, meta), nil
}

func productListing(c *call) (*listing, error) {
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
	for _, by := range []struct{ param, condition string }{
		{"category_id", "doc ->> '$.category.id' = ?"},
		{"collection_id", "? IN (SELECT value ->> 'id' FROM json_each(doc, '$.collections'))"},
	} {
		id, err := c.intParam(by.param, 0, 1)
		if err != nil {
			return nil, err
		}
		if id != 0 {
			l.filter(by.condition, id)
		}
	}
	if c.query.Get("collection_id") != "" && c.query.Get("sort") != "" {
		return nil, invalid("a collection has its own order, so sort cannot be used with collection_id")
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
