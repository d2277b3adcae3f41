package sandbox

import (
	"encoding/json"
	"strings"
)

// variantFields is what both creating and patching a variant accept.
type variantFields struct {
	SKU                 *string         `json:"sku"`
	Barcode             *string         `json:"barcode"`
	PriceMinor          *int64          `json:"price_minor"`
	CompareAtPriceMinor nullable[int64] `json:"compare_at_price_minor"`
	CostMinor           nullable[int64] `json:"cost_minor"`
	Taxable             *bool           `json:"taxable"`
	RequiresShipping    *bool           `json:"requires_shipping"`
	TrackInventory      *bool           `json:"track_inventory"`
	Active              *bool           `json:"active"`
	ContinueSelling     *bool           `json:"continue_selling"`
	OriginCountry       *string         `json:"origin_country"`
	HSCode              *string         `json:"hs_code"`
	Position            *int            `json:"position"`
	Metadata            *metadata       `json:"metadata"`
	measureFields
}

func (in variantFields) apply(v *variant) error {
	for _, amount := range []*int64{in.PriceMinor, in.CompareAtPriceMinor.value, in.CostMinor.value} {
		if amount != nil && *amount < 0 {
			return invalid("a price or cost cannot be negative, and %d is", *amount)
		}
	}
	assign(&v.SKU, in.SKU)
	assign(&v.Barcode, in.Barcode)
	assign(&v.Price, (*money)(in.PriceMinor))
	assign(&v.Taxable, in.Taxable)
	assign(&v.RequiresShipping, in.RequiresShipping)
	assign(&v.TrackInventory, in.TrackInventory)
	assign(&v.Active, in.Active)
	assign(&v.ContinueSelling, in.ContinueSelling)
	assign(&v.OriginCountry, in.OriginCountry)
	assign(&v.HSCode, in.HSCode)
	assign(&v.Position, in.Position)
	assign(&v.Metadata, in.Metadata)
	if in.CompareAtPriceMinor.present {
		v.CompareAtPrice = (*money)(in.CompareAtPriceMinor.value)
	}
	if in.CostMinor.present {
		v.Cost = (*money)(in.CostMinor.value)
	}
	if v.SKU = strings.TrimSpace(v.SKU); v.SKU == "" {
		return invalid("sku cannot be blank")
	}
	return in.measure(&v.measures)
}

// getPublicVariant is the storefront's route, which shows drafts too, but no cost.
func getPublicVariant(c *call) (reply, error) {
	v := c.variant(c.pathID())
	v.Cost = nil
	return record(v), nil
}

// getProductBySKU is the storefront's route, so it hides drafts, archived products and costs.
func getProductBySKU(c *call) (reply, error) {
	p, found := document[product](c.tx,
		`SELECT products.doc FROM products JOIN variants ON product_id = products.id WHERE sku = ? AND status = 'active'`, c.params["sku"])
	if !found {
		return reply{}, notFound("no product on sale has the sku %q", c.params["sku"])
	}
	variants := documents[json.RawMessage](c.tx,
		`SELECT json_remove(doc, '$.cost') FROM variants WHERE product_id = ? ORDER BY position, id`, p.ID)
	return record(fullProduct{p, variants}), nil
}

// removeVariant takes its stock and list prices with it. Its ledger stays, and
// order lines keep their text.
func (t *tx) removeVariant(v *variant) {
	for _, rows := range []string{"variants WHERE id", "stock WHERE variant_id", "prices WHERE variant_id"} {
		t.exec("DELETE FROM "+rows+" = ?", v.ID)
	}
	t.unlinkLines("variant_id", v.ID, func(line *orderLine) *int64 { return &line.VariantID })
}

// unlinkLines clears a field of the order lines that have the id of a deleted record in it.
func (t *tx) unlinkLines(name string, id int64, field func(*orderLine) *int64) {
	orders := documents[*order](t,
		`SELECT DISTINCT doc FROM orders, json_each(doc, '$.line_items') WHERE value ->> ? = ?`, name, id)
	for _, o := range orders {
		for i := range o.Lines {
			if link := field(&o.Lines[i]); *link == id {
				*link = 0
			}
		}
		t.put(`UPDATE orders SET doc = ?2 WHERE id = ?1`, o, o.ID)
	}
}

func patchVariant(c *call) (reply, error) {
	var in variantFields
	v := c.variant(c.pathBody(&in))
	if err := in.apply(v); err != nil {
		return reply{}, err
	}
	if in.ContinueSelling != nil && !v.ContinueSelling && v.Available < 0 {
		return reply{}, conflict("%s is oversold by %d; restock it before turning continue_selling off", v.SKU, -v.Available)
	}
	c.saveVariant(v)
	c.tell("product.variant_update", "", v.ProductID)
	return record(v), nil
}

func createVariant(c *call) (reply, error) {
	var in variantInput
	p := c.product(c.pathBody(&in))
	others := c.variantsOf(p)
	if len(in.Options) == 0 && len(p.Options) > 0 {
		return reply{}, invalid("product %d has options, so a variant needs a value", p.ID)
	}
	v := c.newVariant(p, in, len(others))
	if anyHasValues(others, v.Options) {
		return reply{}, conflict("product %d already has a variant with the options %q", p.ID, v.Label)
	}
	c.stockNewVariant(v, in)
	return created(v), nil
}
