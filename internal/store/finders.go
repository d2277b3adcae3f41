package store

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A finder reads one record by what a person calls it. It matches only whole
// values, so that under a mask it spells nothing out, and it never guesses.
type finder struct {
	name, noun, input, output, rowsOf string
	// fields are those that a name can be in. The first is what a hint lists.
	fields []string
	// inOrder lets a match in an earlier field win, where it would else be ambiguous.
	inOrder bool
	// isShort reports whether a text is a short form of a row's name. It may be nil.
	isShort func(typed string, row any) bool
	// private says that no hint may name another record.
	private bool
	rights  []string
	// reads names the services that candidates may call.
	reads []string
	// candidates returns rows among which the record is, if it exists.
	candidates func(ctx context.Context, c *Client, text string) ([]any, error)
}

var finders = []finder{
	{name: "orders.find", noun: "order", input: "number", output: "Order", rowsOf: "orders.get", fields: []string{"number"}, private: true,
		rights: []string{"orders.read"}, reads: []string{"orders.list"}, candidates: ordersNear, isShort: isShortNumber},
	{name: "customers.find", noun: "customer", input: "customer", output: "Customer", fields: []string{"email", "name"}, private: true,
		rights: []string{"customers.read"}, reads: []string{"customers.list"}, candidates: customersNear},
	{name: "variants.find", noun: "variant", input: "sku", output: "Variant", fields: []string{"sku"},
		rights: []string{"catalog.read"}, reads: []string{"products.by_sku", "products.get", "products.list"}, candidates: variantsNear},
	{name: "products.find", noun: "product", input: "product", output: "Product", rowsOf: "products.get", fields: productNames,
		rights: []string{"catalog.read"}, reads: []string{"products.by_sku", "products.get", "products.list"}, candidates: productsNear},
	{name: "collections.find", noun: "collection", input: "collection", output: "Collection", fields: []string{"title", "slug"},
		rights: []string{"collections.read"}, reads: []string{"collections.list"}, candidates: listing("collections.list")},
	{name: "categories.find", noun: "category", input: "category", output: "Category", fields: []string{"full_name", "title"}, inOrder: true,
		rights: []string{"categories.read"}, reads: []string{"categories.list"}, candidates: categoriesNear},
	{name: "locations.find", noun: "location", input: "location", output: "Location", fields: []string{"code", "name"},
		rights: []string{"locations.read"}, reads: []string{"locations.list"}, candidates: listing("locations.list")},
	{name: "discounts.find", noun: "discount", input: "code", output: "Discount", fields: []string{"code"},
		rights: []string{"discounts.read"}, reads: []string{"discounts.list"}, candidates: searching("discounts.list")},
	{name: "groups.find", noun: "group", input: "group", output: "Group", fields: []string{"name", "code"},
		rights: []string{"groups.read"}, reads: []string{"groups.list"}, candidates: listing("groups.list")},
	{name: "price_lists.find", noun: "price list", input: "name", output: "PriceList", fields: []string{"name"},
		rights: []string{"pricing.read"}, reads: []string{"price_lists.list"}, candidates: listing("price_lists.list")},
}

// skuOfProduct stands for the SKU of any of a product's variants.
const skuOfProduct = "SKU"

var productNames = []string{"title", skuOfProduct, "slug"}

func (f finder) derivation() derivation {
	return derivation{
		name: f.name, about: fmt.Sprintf("One %s, by its whole %s, however that is typed.", f.noun, f.describeFields()),
		output: f.output, rowsOf: f.rowsOf, rights: f.rights, reads: f.reads, input: map[string]any{f.input: nonBlank}, required: []string{f.input},
		run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
			text := names.Trim(textOf(input, f.input))
			rows, err := f.candidates(ctx, c, text)
			if err != nil {
				return nil, err
			}
			return f.pick(rows, text)
		},
	}
}

func (f finder) describeFields() string {
	return strings.NewReplacer(" and ", " or ", "_", " ").Replace(sentence.List(f.fields))
}

// explicitID is how an id is given in place of a name. Bare digits may be a SKU that has lost its zeros.
var explicitID = regexp.MustCompile(`^(?i:id): ?(\d{1,15})$`)

// idIn returns 0 unless the text is an explicit id.
func idIn(text string) (id int) {
	if m := explicitID.FindStringSubmatch(text); m != nil {
		id, _ = strconv.Atoi(m[1])
	}
	return id
}

func (f finder) pick(rows []any, text string) (any, error) {
	found := f.matching(rows, text)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, &service.Error{Code: "ambiguous", Message: fmt.Sprintf("%s fits more than one %s; %s", jsonvalue.Show(text), f.noun, f.otherWays(found))}
	}
	var known []string
	for i := 0; i < len(rows) && !f.private; i++ {
		known = append(known, sentence.Line(textOf(rows[i], f.fields[0])))
	}
	message := fmt.Sprintf("no %s has the %s %s", f.noun, f.describeFields(), jsonvalue.Show(text))
	if _, err := strconv.Atoi(text); err == nil && !f.private {
		message += "; digits alone are never taken for an id, and a spreadsheet may have dropped leading zeros"
	} else if known != nil {
		message += suggest.Hint(text, known)
	}
	return nil, &service.Error{Code: "not_found", Status: http.StatusNotFound, Message: message}
}

// otherWays says how to tell several records apart.
func (f finder) otherWays(found []any) string {
	if f.private {
		return "name it by its whole " + f.fields[0]
	}
	const most = 5
	var choices []string
	for _, row := range found {
		choices = append(choices, fmt.Sprintf(`"id:%d" for %s`, idOf(row), jsonvalue.Show(textOf(row, f.fields[0]))))
	}
	return "write " + sentence.Briefly(choices, most)
}

func (f finder) matching(rows []any, text string) []any {
	if id := idIn(text); id != 0 {
		return slices.DeleteFunc(slices.Clone(rows), func(row any) bool { return idOf(row) != id })
	}
	if f.inOrder {
		if found := matching(rows, text, f.fields[:1]); found != nil {
			return found
		}
	}
	found := matching(rows, text, f.fields)
	if found == nil && f.isShort != nil {
		found = slices.DeleteFunc(slices.Clone(rows), func(row any) bool { return !f.isShort(text, row) })
	}
	return found
}

// matching returns the rows that have the name in one of the fields.
func matching(rows []any, name string, fields []string) (found []any) {
	var index names.Index
	for i, row := range rows {
		for _, field := range fields {
			for _, value := range valuesOf(row, field) {
				index.Add(i, value)
			}
		}
	}
	for _, at := range index.Find(name) {
		found = append(found, rows[at])
	}
	return found
}

func valuesOf(row any, field string) (values []string) {
	fields, _ := row.(map[string]any)
	if field == skuOfProduct {
		for _, variant := range variantsOf([]any{row}) {
			values = append(values, textOf(variant, "sku"))
		}
		return values
	}
	list, isList := fields[field].([]any)
	if !isList {
		list = []any{fields[field]}
	}
	for _, item := range list {
		if text, isText := item.(string); isText {
			values = append(values, text)
		}
	}
	return values
}

func variantsOf(products []any) (variants []any) {
	for _, product := range products {
		fields, _ := product.(map[string]any)
		own, _ := fields["variants"].([]any)
		variants = append(variants, own...)
	}
	return variants
}
