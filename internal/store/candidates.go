package store

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
)

// This file fetches the rows that each finder chooses from.

func listing(name string) func(context.Context, *Client, string) ([]any, error) {
	return func(ctx context.Context, c *Client, _ string) ([]any, error) {
		return c.rows(ctx, name, map[string]any{})
	}
}

func searching(name string) func(context.Context, *Client, string) ([]any, error) {
	return func(ctx context.Context, c *Client, text string) ([]any, error) {
		if idIn(text) != 0 {
			return c.rows(ctx, name, map[string]any{})
		}
		return c.rows(ctx, name, map[string]any{"q": text})
	}
}

// customersNear reads a customer who was found by name again by email, since
// the store sums up only the orders that match the search.
func customersNear(ctx context.Context, c *Client, text string) ([]any, error) {
	rows, err := c.rows(ctx, "customers.list", map[string]any{"q": text})
	named := matching(rows, text, []string{"name"})
	if err != nil || len(named) != 1 || len(matching(rows, text, []string{"email"})) > 0 {
		return rows, err
	}
	email := textOf(named[0], "email")
	rows, err = c.rows(ctx, "customers.list", map[string]any{"q": email})
	whole := matching(rows, email, []string{"email"})
	for _, row := range whole {
		// Their newest order may be under another name than the one that was asked for.
		fields, _ := row.(map[string]any)
		fields["name"] = textOf(named[0], "name")
	}
	return whole, err
}

// orderNumber splits one into what precedes its last digits, its leading zeros, and the rest.
var orderNumber = regexp.MustCompile(`^(?:order )?(?:no\. ?|# ?)?(.*?)(0*)(\d+)$`)

// isShortNumber reports whether people write an order's number so, as in #431 or gc431 for GC-000431.
func isShortNumber(typed string, order any) bool {
	number := textOf(order, "number")
	short, whole := orderNumber.FindStringSubmatch(names.Fold(typed)), orderNumber.FindStringSubmatch(names.Fold(number))
	if short == nil || whole == nil {
		return strings.TrimPrefix(names.Fold(typed), "#") == names.Fold(number)
	}
	prefix := strings.Trim(short[1], " -")
	return short[3] == whole[3] && (prefix == "" || prefix == strings.Trim(whole[1], " -"))
}

// ordersNear asks for a number as it was typed, and then as the shop's newest order shows that they are written.
func ordersNear(ctx context.Context, c *Client, text string) ([]any, error) {
	// The store matches the start of a number, and the whole one sorts first.
	search := func(ctx context.Context, number string) ([]any, error) {
		return c.firstRows(ctx, "orders.list", map[string]any{"q": number, "sort": "number", "limit": 50})
	}
	asTyped := strings.TrimPrefix(names.Plain(text), "#")
	isWanted := func(row any) bool { return isShortNumber(text, row) }
	if !isGuarded(ctx) {
		if rows, err := search(ctx, asTyped); err != nil || matching(rows, asTyped, []string{"number"}) != nil {
			return rows, err
		}
	}
	newest, err := c.firstRows(ctx, "orders.list", map[string]any{"limit": 1})
	if err != nil || len(newest) == 0 {
		return nil, err
	}
	short, model := orderNumber.FindStringSubmatch(names.Fold(text)), orderNumber.FindStringSubmatch(textOf(newest[0], "number"))
	if short != nil && model != nil {
		padding := strings.Repeat("0", max(0, len(model[2]+model[3])-len(short[3])))
		// This is a whole number of the shop's, so the search can spell out no email or name.
		rows, err := search(Guarded(ctx, nil), model[1]+padding+short[3])
		if err != nil || slices.ContainsFunc(rows, isWanted) {
			return rows, err
		}
	}
	if !isGuarded(ctx) {
		return nil, nil
	}
	rows, err := search(ctx, asTyped)
	if paging.IsTooMany(err) {
		return nil, nil
	}
	return rows, err
}

func categoriesNear(ctx context.Context, c *Client, text string) ([]any, error) {
	// The store searches titles, and the last part of a full name is one.
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '>' || r == '/' })
	if len(parts) > 0 && idIn(text) == 0 {
		rows, err := c.rows(ctx, "categories.list", map[string]any{"q": names.Pattern(parts[len(parts)-1]), "limit": 200})
		if len(rows) > 0 || err != nil {
			return rows, err
		}
	}
	return c.rows(ctx, "categories.list", map[string]any{"flat": 1})
}

// variantsNear looks further only for a SKU that the storefront does not know, such as a draft's.
func variantsNear(ctx context.Context, c *Client, sku string) ([]any, error) {
	if product, err := c.get(ctx, "products.by_sku", map[string]any{"sku": sku}); err == nil {
		return variantsOf([]any{product}), nil
	}
	wanted := bySKUs([]any{sku})
	if id := idIn(sku); id != 0 {
		wanted.sql, wanted.parameters = "SELECT product_id FROM variants WHERE id = :id", map[string]any{"id": id}
		wanted.hasAll = func(products []any) bool { return len(products) > 0 }
	}
	products, err := c.productsFor(ctx, wanted)
	return variantsOf(products), err
}

// productsNear tries the text both as a title and as a SKU, since it may be one product's title and another's SKU.
func productsNear(ctx context.Context, c *Client, text string) ([]any, error) {
	if id := idIn(text); id != 0 {
		product, err := c.get(ctx, "products.get", map[string]any{"id": id})
		return []any{product}, err
	}
	wanted := pick{
		filter: map[string]any{"q": text},
		sql: `SELECT id FROM products WHERE fold(:text) IN (fold(title), fold(slug))
			UNION SELECT product_id FROM variants WHERE fold(sku) = fold(:text)`,
		parameters: map[string]any{"text": text},
		hasAll:     func(products []any) bool { return matching(products, text, productNames) != nil },
	}
	rows, err := c.productsFor(ctx, wanted)
	if err != nil {
		return nil, err
	}
	onSale, _ := c.get(ctx, "products.by_sku", map[string]any{"sku": text})
	if onSale != nil && !slices.ContainsFunc(rows, func(row any) bool { return idOf(row) == idOf(onSale) }) {
		// The storefront leaves the costs out.
		product, err := c.get(ctx, "products.get", map[string]any{"id": idOf(onSale)})
		return append(rows, product), err
	}
	if onSale != nil || matching(rows, text, []string{"title"}) != nil {
		return rows, nil
	}
	wanted.filter = map[string]any{}
	return c.productsFor(ctx, wanted)
}

// productsSpelling returns a product for each way in which the catalogue spells some filters.
func (c *Client) productsSpelling(ctx context.Context, wider, input map[string]any) ([]any, error) {
	return c.productsFor(ctx, pick{
		filter: wider,
		sql: `SELECT min(id) FROM products WHERE fold(vendor) = fold(:vendor) GROUP BY vendor
			UNION SELECT min(id) FROM products WHERE fold(product_type) = fold(:product_type) GROUP BY product_type
			UNION SELECT min(product_id) FROM product_tags WHERE fold(tag) = fold(:tag) GROUP BY tag`,
		parameters: map[string]any{"vendor": input["vendor"], "product_type": input["product_type"], "tag": input["tag"]},
		hasAll:     func(products []any) bool { return len(products) > 0 },
	})
}
