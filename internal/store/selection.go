package store

import (
	"context"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
)

var anID = map[string]any{"type": "integer", "minimum": 1}

// selectionService chooses the products of a bulk tool, at a cost that follows their number and not the shop's size.
var selectionService = derivation{
	name: "products.select", output: "Product[]", rowsOf: "products.get",
	about:  "The products that pass the filters, newest first. With skus or ids, only those that have one of them.",
	rights: []string{"catalog.read"}, reads: []string{"products.by_sku", "products.get", "products.list"},
	input: map[string]any{
		"skus":          map[string]any{"type": "array", "items": map[string]any{"type": "string"}},
		"ids":           map[string]any{"type": "array", "items": anID},
		"collection_id": anID,
		"vendor":        map[string]any{"type": "string"},
		"tag":           map[string]any{"type": "string"},
		"status":        map[string]any{"type": "string", "enum": []string{"draft", "active", "archived"}},
	},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		skus, hasSKUs := input["skus"].([]any)
		ids, hasIDs := input["ids"].([]any)
		filter := maps.Clone(input)
		delete(filter, "skus")
		delete(filter, "ids")
		if !hasSKUs && !hasIDs {
			return c.rows(ctx, "products.list", filter)
		}
		products, err := c.productsAmong(ctx, skus, ids)
		products = passing(products, filter)
		wanted := map[string]bool{}
		for _, sku := range skus {
			wanted[names.Fold(asText(sku))] = true
		}
		products = slices.DeleteFunc(products, func(product any) bool {
			isWanted := func(sku string) bool { return wanted[names.Fold(sku)] }
			return !slices.Contains(ids, any(idOf(product))) && !slices.ContainsFunc(valuesOf(product, skuOfProduct), isWanted)
		})
		return newestFirst(products), err
	},
}

// productsAmong returns at least the products that have the SKUs or the ids.
func (c *Client) productsAmong(ctx context.Context, skus, ids []any) ([]any, error) {
	const few, rowsPerRequest = 5, 10
	if n := len(skus) + len(ids); n > few {
		list := c.list("products.list")
		_, total, err := list.Head(ctx, map[string]any{}, 1)
		if err != nil {
			return nil, err
		}
		if total <= min(max(paging.PageSize, n*rowsPerRequest), paging.MaxRows) {
			return list.All(ctx, map[string]any{})
		}
	}
	onSale := c.onSale(ctx, skus)
	ids = slices.Clone(ids)
	for _, product := range newestFirst(onSale) {
		ids = append(ids, idOf(product))
	}
	// The storefront leaves the costs out.
	products, err := c.getEach(ctx, "products.get", "id", ids)
	missing := missingSKUs(products, skus, names.Plain)
	if err != nil || len(missing) == 0 {
		return products, err
	}
	others, err := c.productsFor(ctx, bySKUs(missing))
	return append(products, others...), err
}

// onSale asks the storefront. What it does not answer is looked for in another way, which reports its own failure.
func (c *Client) onSale(ctx context.Context, skus []any) []any {
	products, _ := c.getEach(ctx, "products.by_sku", "sku", skus)
	return products
}

func bySKUs(skus []any) pick {
	return pick{
		filter:     map[string]any{},
		sql:        "SELECT DISTINCT product_id FROM variants WHERE fold(sku) IN (SELECT fold(value) FROM json_each(:skus))",
		parameters: map[string]any{"skus": skus},
		hasAll:     func(products []any) bool { return len(missingSKUs(products, skus, names.Fold)) == 0 },
	}
}

// missingSKUs returns those that no product has, when both are spelt in one way.
func missingSKUs(products, skus []any, spell func(string) string) []any {
	known := map[string]bool{}
	for _, variant := range variantsOf(products) {
		known[spell(textOf(variant, "sku"))] = true
	}
	return slices.DeleteFunc(slices.Clone(skus), func(sku any) bool { return known[spell(asText(sku))] })
}

// passing does what the store's list would with the filters.
func passing(products []any, filter map[string]any) []any {
	for name, field := range map[string]string{"vendor": "vendor", "tag": "tags", "status": "status"} {
		if text := textOf(filter, name); text != "" {
			products = slices.DeleteFunc(products, func(product any) bool { return matching([]any{product}, text, []string{field}) == nil })
		}
	}
	return slices.DeleteFunc(products, func(product any) bool {
		fields, _ := product.(map[string]any)
		collections, _ := fields["collections"].([]any)
		isWanted := func(collection any) bool { return idOf(collection) == filter["collection_id"] }
		return filter["collection_id"] != nil && !slices.ContainsFunc(collections, isWanted)
	})
}

// newestFirst has each record once.
func newestFirst(records []any) []any {
	sorted := append([]any{}, records...)
	slices.SortStableFunc(sorted, func(a, b any) int { return idOf(b) - idOf(a) })
	return slices.CompactFunc(sorted, func(a, b any) bool { return idOf(a) == idOf(b) })
}

func asText(value any) string {
	text, _ := value.(string)
	return text
}

func asInt(value any) int {
	number, _ := value.(int)
	return number
}
