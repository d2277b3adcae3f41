package store

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A finder reads one record by what a person calls it. It matches only whole
// values, so that under a mask it spells nothing out, and it never guesses.
type finder struct {
	name, noun, input, output, rowsOf string
	// fields are compared in order, and the first is what a hint lists.
	fields []string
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
		rights: []string{"orders.read"}, reads: []string{"orders.list"}, candidates: firstOrders},
	{name: "customers.find", noun: "customer", input: "customer", output: "Customer", fields: []string{"email", "name"}, private: true,
		rights: []string{"customers.read"}, reads: []string{"customers.list"}, candidates: searching("customers.list")},
	{name: "variants.find", noun: "variant", input: "sku", output: "Variant", fields: []string{"sku"},
		rights: []string{"catalog.read"}, reads: []string{"products.by_sku", "products.list"}, candidates: variantsNear},
	{name: "products.find", noun: "product", input: "product", output: "Product", rowsOf: "products.get", fields: []string{"title", skuOfProduct, "slug", "id"},
		rights: []string{"catalog.read"}, reads: []string{"products.by_sku", "products.get", "products.list"}, candidates: productsNear},
	{name: "collections.find", noun: "collection", input: "collection", output: "Collection", fields: []string{"title", "slug", "id"},
		rights: []string{"collections.read"}, reads: []string{"collections.list"}, candidates: listing("collections.list")},
	{name: "categories.find", noun: "category", input: "category", output: "Category", fields: []string{"full_name", "title"},
		rights: []string{"categories.read"}, reads: []string{"categories.list"}, candidates: categoriesNear},
	{name: "locations.find", noun: "location", input: "location", output: "Location", fields: []string{"code", "name", "id"},
		rights: []string{"locations.read"}, reads: []string{"locations.list"}, candidates: listing("locations.list")},
	{name: "discounts.find", noun: "discount", input: "code", output: "Discount", fields: []string{"code"},
		rights: []string{"discounts.read"}, reads: []string{"discounts.list"}, candidates: searching("discounts.list")},
	{name: "groups.find", noun: "group", input: "group", output: "Group", fields: []string{"name", "code"},
		rights: []string{"groups.read"}, reads: []string{"groups.list"}, candidates: listing("groups.list")},
	{name: "price_lists.find", noun: "price list", input: "name", output: "PriceList", fields: []string{"name", "id"},
		rights: []string{"pricing.read"}, reads: []string{"price_lists.list"}, candidates: listing("price_lists.list")},
}

// skuOfProduct stands for the SKU of any of a product's variants.
const skuOfProduct = "SKU"

func (f finder) derivation() derivation {
	return derivation{
		name: f.name, about: fmt.Sprintf("One %s, by its whole %s, in any letter case.", f.noun, f.describeFields()),
		output: f.output, rowsOf: f.rowsOf, rights: f.rights, reads: f.reads, input: map[string]any{f.input: nonBlank}, required: []string{f.input},
		run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
			text := strings.TrimSpace(textOf(input, f.input))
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

func (f finder) pick(rows []any, text string) (any, error) {
	found := matching(rows, text, f.fields)
	if len(found) == 0 {
		// People write order numbers so.
		found = matching(rows, strings.TrimPrefix(text, "#"), f.fields)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, &service.Error{Code: "ambiguous", Message: fmt.Sprintf("%s fits more than one %s; name it by another of its %s", jsonvalue.Show(text), f.noun, f.describeFields())}
	}
	var names []string
	for i := 0; i < len(rows) && !f.private; i++ {
		names = append(names, sentence.Line(textOf(rows[i], f.fields[0])))
	}
	message := fmt.Sprintf("no %s has the %s %s", f.noun, f.describeFields(), jsonvalue.Show(text))
	if names != nil {
		message += suggest.Hint(text, names)
	}
	return nil, &service.Error{Code: "not_found", Status: http.StatusNotFound, Message: message}
}

// matching returns the rows that have the text in the first field where any has it. The same letter case wins.
func matching(rows []any, text string, fields []string) []any {
	for _, field := range fields {
		for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
			differs := func(row any) bool {
				return !slices.ContainsFunc(valuesOf(row, field), func(value string) bool { return equal(value, text) })
			}
			if found := slices.DeleteFunc(slices.Clone(rows), differs); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func valuesOf(row any, field string) (values []string) {
	if field != skuOfProduct {
		return []string{textOf(row, field)}
	}
	for _, variant := range variantsOf([]any{row}) {
		values = append(values, textOf(variant, "sku"))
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

func listing(name string) func(context.Context, *Client, string) ([]any, error) {
	return func(ctx context.Context, c *Client, _ string) ([]any, error) {
		return c.rows(ctx, name, map[string]any{})
	}
}

func searching(name string) func(context.Context, *Client, string) ([]any, error) {
	return func(ctx context.Context, c *Client, text string) ([]any, error) {
		return c.rows(ctx, name, map[string]any{"q": text})
	}
}

// firstOrders reads one page: the store matches the start of a number, and the whole one sorts first.
func firstOrders(ctx context.Context, c *Client, text string) ([]any, error) {
	value, err := c.get(ctx, "orders.list", map[string]any{"q": strings.TrimPrefix(text, "#"), "sort": "number", "limit": 50})
	rows, _ := value.([]any)
	return rows, err
}

func categoriesNear(ctx context.Context, c *Client, text string) ([]any, error) {
	rows, err := c.rows(ctx, "categories.list", map[string]any{"q": text, "limit": 200})
	if len(rows) > 0 || err != nil {
		return rows, err
	}
	return c.rows(ctx, "categories.list", map[string]any{"flat": 1})
}

// variantsNear reads the whole catalogue only for a SKU that the storefront does not know, such as a draft's.
func variantsNear(ctx context.Context, c *Client, sku string) ([]any, error) {
	if product, err := c.get(ctx, "products.by_sku", map[string]any{"sku": sku}); err == nil {
		return variantsOf([]any{product}), nil
	}
	products, err := c.rows(ctx, "products.list", map[string]any{})
	return variantsOf(products), err
}

// productsNear takes a number for an id only when no product, not even a draft, has it as a SKU.
func productsNear(ctx context.Context, c *Client, text string) ([]any, error) {
	rows, err := c.rows(ctx, "products.list", map[string]any{"q": text})
	if err != nil || len(matching(rows, text, []string{"title"})) > 0 {
		return rows, err
	}
	id, _ := strconv.Atoi(text)
	if onSale, err := c.get(ctx, "products.by_sku", map[string]any{"sku": text}); err == nil {
		id = idOf(onSale)
	} else if all, err := c.rows(ctx, "products.list", map[string]any{}); id < 1 || codeOf(err) != "too_many_rows" {
		return all, err
	}
	product, err := c.get(ctx, "products.get", map[string]any{"id": id})
	return []any{product}, err
}
