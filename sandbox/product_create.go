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
	p, _, err := c.addProduct(in)
	if err != nil {
		return reply{}, err
	}
	return created(c.withVariants(p)), nil
}

// addProduct makes every check on the input before any on what is taken, so a
// request that is both wrong and a repeat gets the 400.
func (t *tx) addProduct(in productInput) (*product, []*variant, error) {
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
	err := in.apply(t, p)
	if err != nil {
		return nil, nil, err
	}
	if p.Options, err = t.newOptions(in.Options); err != nil {
		return nil, nil, err
	}
	if len(in.Variants) == 0 {
		if in.PriceMinor == nil {
			return nil, nil, invalid("a product needs variants or price_minor")
		}
		in.Variants = []variantInput{{variantFields: variantFields{SKU: in.SKU, PriceMinor: in.PriceMinor}, StockOnHand: in.Stock}}
	}
	if len(in.Variants) > 1 && len(p.Options) == 0 {
		return nil, nil, invalid("a product with several variants needs options")
	}
	variants := make([]*variant, len(in.Variants))
	for i, given := range in.Variants {
		if variants[i], err = t.newVariant(p, given, i); err != nil {
			return nil, nil, err
		}
	}

	t.saveProduct(p)
	for i, v := range variants {
		if anyHasValues(variants[:i], v.Options) {
			return nil, nil, conflict("two variants have the options %q", v.Label)
		}
		t.stockNewVariant(v, in.Variants[i])
	}
	return p, variants, nil
}

// stockNewVariant saves v with its opening stock. A derived SKU gives way to
// one that is taken; a given one is refused.
func (t *tx) stockNewVariant(v *variant, in variantInput) {
	if isBlank(in.SKU) {
		v.SKU = t.freeSKU(v.SKU)
	}
	t.moveStock(v, defaultLocation, movement{Kind: "opening", OnHandDelta: int64(in.StockOnHand)})
}

func (t *tx) newOptions(given []optionInput) ([]option, error) {
	options := []option{}
	for i, in := range given {
		o := option{ID: t.nextID("option"), Name: strings.TrimSpace(in.Name), Position: i}
		if o.Name == "" || len(in.Values) == 0 {
			return nil, invalid("an option needs a name and at least one value")
		}
		for j, value := range in.Values {
			if value = strings.TrimSpace(value); value == "" || o.has(value) {
				return nil, invalid("the values of option %q must be distinct and not blank", o.Name)
			}
			o.Values = append(o.Values, optionValue{ID: t.nextID("option value"), Value: value, Position: j})
		}
		options = append(options, o)
	}
	return options, checkAxesApart(options)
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
func (t *tx) newVariant(p *product, in variantInput, position int) (*variant, error) {
	v := &variant{
		ID: t.nextID("variant"), ProductID: p.ID, Position: position, Options: []string{},
		Taxable: true, RequiresShipping: true, TrackInventory: true, Active: true,
	}
	if in.StockOnHand < 0 {
		return nil, invalid("stock cannot be negative")
	}
	for _, value := range in.Options {
		if !slices.ContainsFunc(p.Options, func(o option) bool { return o.has(value) }) {
			return nil, invalid("%q is not a value of any of the product's options", value)
		}
	}
	v.setValues(p.Options, in.Options)
	if isBlank(in.SKU) {
		in.SKU = new(cmp.Or(strings.ToUpper(slugify(p.Slug+" "+v.Label)), "SKU"))
	}
	assign(&v.Dimensions, in.Dimensions)
	return v, in.apply(v)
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
