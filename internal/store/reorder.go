package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
)

// reorderService is a list, and not a tool's result, so that its pages lose no row while stock is entered.
var reorderService = derivation{
	name: "reports.reorder", output: "Reorder[]", order: &paging.Order{Key: []string{"variant_id"}, Reorders: []string{"*"}},
	about:  "The variants whose stock will not last for so many days at the pace of the last 30, most urgent first.",
	rights: []string{"catalog.read", "reports.read"}, reads: []string{"store.profile", "reports.top_products", "products.list"},
	input: map[string]any{"days": map[string]any{"type": "integer", "minimum": 1, "maximum": 36500}, "vendor": nonBlank}, required: []string{"days"},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		sold, err := c.soldLately(ctx)
		if err != nil {
			return nil, err
		}
		filter := map[string]any{"status": "active"}
		if vendor := input["vendor"]; vendor != nil {
			filter["vendor"] = vendor
		}
		products, err := c.rows(ctx, "products.list", filter)
		days, _ := input["days"].(int)
		return shortfalls(variantsOf(products), sold, days), err
	},
}

const paceDays = 30

// soldLately returns units by variant.
func (c *Client) soldLately(ctx context.Context) (map[any]int, error) {
	zone, err := c.TimeZone(ctx)
	if err != nil {
		return nil, err
	}
	month := namedPeriod("last_30_days", time.Now().In(zone))
	rows, err := c.rows(ctx, "reports.top_products", map[string]any{"by": "variant", "from": month.From, "to": month.To, "tz": month.TimeZone})
	sold := map[any]int{}
	for _, row := range rows {
		fields, _ := row.(map[string]any)
		units, _ := fields["units"].(int)
		sold[fields["variant_id"]] += units
	}
	return sold, err
}

type shortfall struct {
	VariantID int    `json:"variant_id"`
	SKU       string `json:"sku"`
	Available int    `json:"available"`
	Sold      int    `json:"sold_in_30_days"`
	Reorder   int    `json:"reorder"`
}

func shortfalls(variants []any, sold map[any]int, days int) []any {
	var short []shortfall
	for _, variant := range variants {
		fields, _ := variant.(map[string]any)
		s := shortfall{VariantID: idOf(variant), SKU: textOf(variant, "sku"), Sold: sold[fields["id"]]}
		s.Available, _ = fields["available"].(int)
		s.Reorder = (s.Sold*days+paceDays-1)/paceDays - s.Available
		if s.Reorder > 0 && fields["active"] == true && fields["track_inventory"] == true {
			short = append(short, s)
		}
	}
	slices.SortStableFunc(short, func(a, b shortfall) int { return cmp.Compare(a.Available*max(1, b.Sold), b.Available*max(1, a.Sold)) })
	rows := []any{}
	for _, s := range short {
		rows = append(rows, s)
	}
	return rows
}
