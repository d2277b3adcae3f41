package sandbox

import (
	"encoding/json"
	"time"
)

// product is stored without its variants, which have rows of their own.
type product struct {
	ID             int64        `json:"id"`
	Slug           string       `json:"slug"`
	Title          string       `json:"title"`
	Description    string       `json:"description"`
	Status         string       `json:"status"`
	Currency       string       `json:"currency"`
	Sample         bool         `json:"sample"`
	ProductType    string       `json:"product_type"`
	Vendor         string       `json:"vendor"`
	Tags           []string     `json:"tags"`
	Category       *category    `json:"category,omitempty"`
	SEOTitle       string       `json:"seo_title"`
	SEODescription string       `json:"seo_description"`
	ImageURL       string       `json:"image_url,omitempty"`
	MediaCount     int          `json:"media_count,omitempty"`
	Options        []option     `json:"options"`
	Collections    []collection `json:"collections"`
	Metadata       metadata     `json:"metadata"`
	CreatedAt      time.Time    `json:"created_at"`
	UpdatedAt      time.Time    `json:"updated_at"`
}

// fullProduct is a product as the API shows it.
type fullProduct struct {
	product
	Variants []json.RawMessage `json:"variants"`
}

type category struct {
	ID       int64  `json:"id"`
	Slug     string `json:"slug"`
	Title    string `json:"title"`
	FullName string `json:"full_name"`
}

type collection struct {
	ID    int64  `json:"id"`
	Slug  string `json:"slug"`
	Title string `json:"title"`
}

type option struct {
	ID       int64         `json:"id"`
	Name     string        `json:"name"`
	Position int           `json:"position"`
	Values   []optionValue `json:"values"`
}

type optionValue struct {
	ID       int64  `json:"id"`
	Value    string `json:"value"`
	Position int    `json:"position"`
}

// variant's stock figures are the sums of its rows in the stock table, and
// change only through moveStock.
type variant struct {
	ID               int64         `json:"id"`
	ProductID        int64         `json:"product_id"`
	SKU              string        `json:"sku"`
	Barcode          string        `json:"barcode,omitempty"`
	Price            money         `json:"price"`
	CompareAtPrice   *money        `json:"compare_at_price,omitempty"`
	Cost             *money        `json:"cost,omitempty"`
	Taxable          bool          `json:"taxable"`
	RequiresShipping bool          `json:"requires_shipping"`
	Options          []string      `json:"options"`
	Label            string        `json:"label"`
	StockOnHand      int64         `json:"stock_on_hand"`
	StockReserved    int64         `json:"stock_reserved"`
	Available        int64         `json:"available"`
	AtLocation       *variantStock `json:"at_location,omitempty"`
	TrackInventory   bool          `json:"track_inventory"`
	ContinueSelling  bool          `json:"continue_selling"`
	Active           bool          `json:"active"`
	OriginCountry    string        `json:"origin_country,omitempty"`
	HSCode           string        `json:"hs_code,omitempty"`
	measures
	Position int      `json:"position"`
	Metadata metadata `json:"metadata"`
}

func (t *tx) product(id int64) *product { return byID[product](t, "products", "product", id) }
func (t *tx) variant(id int64) *variant { return byID[variant](t, "variants", "variant", id) }

func (t *tx) withVariants(p *product) fullProduct {
	variants := documents[json.RawMessage](t, `SELECT doc FROM variants WHERE product_id = ? ORDER BY position, id`, p.ID)
	return fullProduct{*p, orEmpty(variants)}
}

func (t *tx) variantsOf(p *product) []*variant {
	return documents[*variant](t, `SELECT doc FROM variants WHERE product_id = ? ORDER BY position, id`, p.ID)
}

// saveProduct refuses a slug that another product has.
func (t *tx) saveProduct(p *product) {
	if t.exists(`products WHERE slug = ? AND id != ?`, p.Slug, p.ID) {
		t.fail(conflict("a product with slug %q already exists", p.Slug))
	}
	t.put(`REPLACE INTO products VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, p,
		p.ID, p.Slug, p.Status, fold(p.Title), fold(p.Description), p.CreatedAt.UnixMicro(), p.UpdatedAt.UnixMicro())
}

// saveVariant refuses a SKU that another variant has.
func (t *tx) saveVariant(v *variant) {
	if t.exists(`variants WHERE sku = ? AND id != ?`, v.SKU, v.ID) {
		t.fail(conflict("a variant with sku %q already exists", v.SKU))
	}
	t.put(`REPLACE INTO variants VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, v,
		v.ID, v.ProductID, v.Position, v.SKU, int64(v.Price), v.TrackInventory, v.Available)
}
