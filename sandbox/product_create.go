package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type productInput struct {
	productFields
	Options  []optionInput  `json:"options"`
	Variants []variantInput `json:"variants"`
	// These three are the short way to give a product its only variant.
	PriceMinor *int64  `json:"price_minor"`
	SKU        *string `json:"sku"`
	Stock      int32   `json:"stock"`
}

type optionInput struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

type variantInput struct {
	variantFields
	Options     []string    `json:"options"`
	StockOnHand int32       `json:"stock_on_hand"`
	Dimensions  *dimensions `json:"dimensions"`
}

func createProduct(c *call) (reply, error) {
	var in productInput
	c.decode(&in)
	p, _ := c.addProduct(in)
	return created(c.withVariants(p)), nil
}

// addProduct makes every check on the input before any on what is taken, so a
// request that is both wrong and a repeat gets the 400.
func (t *tx) addProduct(in productInput) (*product, []*variant) {
	p := &product{
		ID: t.nextID("product"), Status: "draft", Currency: currencyMark,
		Collections: []collection{}, CreatedAt: t.now, UpdatedAt: t.now,
	}
	if isBlank(in.Slug) && in.Title != nil {
		in.Slug = new(slugify(*in.Title))
	}
	if isBlank(in.Status) {
		in.Status = nil
	}
	in.apply(t, p)
	p.Options = t.newOptions(in.Options)
	if len(in.Variants) == 0 {
		if in.PriceMinor == nil {
			t.fail(invalid("a product needs variants or price_minor"))
		}
		in.Variants = []variantInput{{variantFields: variantFields{SKU: in.SKU, PriceMinor: in.PriceMinor}, StockOnHand: in.Stock}}
	}
	if len(in.Variants) > 1 && len(p.Options) == 0 {
		t.fail(invalid("a product with several variants needs options"))
	}
	variants := make([]*variant, len(in.Variants))
	for i, given := range in.Variants {
		variants[i] = t.newVariant(p, given, i)
	}
	t.saveProduct(p)
	for i, v := range variants {
		if anyHasValues(variants[:i], v.Options) {
			t.fail(conflict("two variants have the options %q", v.Label))
		}
		t.stockNewVariant(v, in.Variants[i])
	}
	return p, variants
}

// stockNewVariant saves v with its opening stock. A derived SKU gives way to
// one that is taken; a given one is refused.
func (t *tx) stockNewVariant(v *variant, in variantInput) {
	if isBlank(in.SKU) {
		v.SKU = t.freeSKU(v.SKU)
	}
	t.moveStock(v, defaultLocation, movement{Kind: "opening", OnHandDelta: int64(in.StockOnHand)})
}

func (t *tx) newOptions(given []optionInput) []option {
	options := []option{}
	for i, in := range given {
		o := option{ID: t.nextID("option"), Name: strings.TrimSpace(in.Name), Position: i}
		if o.Name == "" || len(in.Values) == 0 {
			t.fail(invalid("an option needs a name and at least one value"))
		}
		for j, value := range in.Values {
			if value = strings.TrimSpace(value); value == "" || o.has(value) {
				t.fail(invalid("the values of option %q must be distinct and not blank", o.Name))
			}
			o.Values = append(o.Values, optionValue{ID: t.nextID("option value"), Value: value, Position: j})
		}
		options = append(options, o)
	}
	t.fail(checkAxesApart(options))
	return options
}

func (o option) has(value string) bool {
	return slices.ContainsFunc(o.Values, func(v optionValue) bool { return fold(v.Value) == fold(value) })
}

// setValues takes values in any case and order. Like the engine, it does not
// count them: a variant may have none on an option, or two.
func (v *variant) setValues(options []option, values []string) {
	v.Options = []string{}
	for _, o := range options {
		for _, known := range o.Values {
			if slices.ContainsFunc(values, func(value string) bool { return fold(value) == fold(known.Value) }) {
				v.Options = append(v.Options, known.Value)
			}
		}
	}
	v.Label = strings.Join(v.Options, " / ")
}

// newVariant builds a variant of p without saving it.
func (t *tx) newVariant(p *product, in variantInput, position int) *variant {
	v := &variant{
		ID: t.nextID("variant"), ProductID: p.ID, Position: position, Options: []string{},
		Taxable: true, RequiresShipping: true, TrackInventory: true, Active: true,
	}
	if in.StockOnHand < 0 {
		t.fail(invalid("stock cannot be negative"))
	}
	for _, value := range in.Options {
		if !slices.ContainsFunc(p.Options, func(o option) bool { return o.has(value) }) {
			t.fail(invalid("%q is not a value of any of the product's options", value))
		}
	}
	v.setValues(p.Options, in.Options)
	if isBlank(in.SKU) {
		in.SKU = new(cmp.Or(strings.ToUpper(slugify(p.Slug+" "+v.Label)), "SKU"))
	}
	assign(&v.Dimensions, in.Dimensions)
	t.fail(in.apply(v))
	return v
}

func (t *tx) freeSKU(base string) string {
	sku := base
	for n := 2; t.exists(`variants WHERE sku = ?`, sku); n++ {
		sku = fmt.Sprintf("%s-%d", base, n)
	}
	return sku
}

func slugify(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "-")
}

func isBlank(text *string) bool { return text == nil || strings.TrimSpace(*text) == "" }
