package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
)

// reorderService is a list, and not a tool's SQL, so that its pages lose no row while stock is entered.
// Nor must its callers have the right to read orders.
var reorderService = derivation{
	name: "reports.reorder", output: "Reorder[]", order: &paging.Order{Key: []string{"variant_id"}, Reorders: []string{"*"}},
	about:  "The variants whose stock will not last for so many days at the pace of the last 30, most urgent first.",
	rights: []string{"catalog.read", "reports.read"}, reads: []string{"store.profile", "reports.top_products", "products.list"},
	input: map[string]any{"days": map[string]any{"type": "integer", "minimum": 1, "maximum": 36500}, "vendor": nonBlank}, required: []string{"days"},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		_, products, err := c.list("products.list").Head(ctx, map[string]any{}, 1)
		if err != nil {
			return nil, err
		}
		if products <= paging.PageSize {
			// A small shop is read in a few requests.
			ctx = WithCopy(ctx, nil)
		}
		sold, err := c.soldLately(ctx)
		if err != nil {
			return nil, err
		}
		days, _ := input["days"].(int)
		var short []shortfall
		err = c.eachStocked(ctx, textOf(input, "vendor"), func(s shortfall) {
			s.Sold = sold[s.VariantID]
			if s.Reorder = (s.Sold*days+paceDays-1)/paceDays - s.Available; s.Reorder > 0 {
				short = append(short, s)
			}
		})
		return mostUrgentFirst(short), err
	},
}

const paceDays = 30

const soldSQL = `SELECT l.variant_id, sum(l.quantity) FROM sales s JOIN order_lines l ON l.order_id = s.id
	WHERE s.day BETWEEN :first_day AND :last_day GROUP BY 1`

// soldLately returns units by variant. It prefers the copy, since the store works its report out anew for each page.
func (c *Client) soldLately(ctx context.Context) (map[any]int, error) {
	zone, err := c.TimeZone(ctx)
	if err != nil {
		return nil, err
	}
	month := namedPeriod("last_30_days", time.Now().In(zone))
	sold := map[any]int{}
	rows, _, err := askCopy(ctx, soldSQL, map[string]any{"first_day": month.FirstDay, "last_day": month.LastDay})
	if err == nil || codeOf(err) == codeLoading {
		for _, row := range rows {
			sold[row[0]] = asInt(row[1])
		}
		return sold, err
	}
	filter := map[string]any{"by": "variant", "from": month.From, "to": month.To, "tz": month.TimeZone}
	// The period has ended, so the rows keep their places and one pass has them all.
	err = c.list("reports.top_products").Each(ctx, filter, func(rows []any, _ int) {
		for _, row := range rows {
			fields, _ := row.(map[string]any)
			sold[fields["variant_id"]] += asInt(fields["units"])
		}
	})
	return sold, err
}

type shortfall struct {
	VariantID int    `json:"variant_id"`
	SKU       string `json:"sku"`
	Available int    `json:"available"`
	Sold      int    `json:"sold_in_30_days"`
	Reorder   int    `json:"reorder"`
}

const stockedSQL = `SELECT v.id, v.sku, v.available FROM variants v JOIN products p ON p.id = v.product_id
	WHERE p.status = 'active' AND v.active AND v.track_inventory ORDER BY p.id DESC, v.rowid`

// eachStocked visits the variants that are on sale and tracked. They come from the copy, if that is current.
func (c *Client) eachStocked(ctx context.Context, vendor string, visit func(shortfall)) error {
	filter := map[string]any{"status": "active"}
	if vendor != "" {
		filter["vendor"] = vendor
	} else if rows, isCurrent, err := askCopy(ctx, stockedSQL, nil); isCurrent || codeOf(err) == codeLoading {
		for _, row := range rows {
			visit(shortfall{VariantID: asInt(row[0]), SKU: asText(row[1]), Available: asInt(row[2])})
		}
		return err
	}
	return c.list("products.list").Each(ctx, filter, func(products []any, _ int) {
		for _, variant := range variantsOf(products) {
			if fields, _ := variant.(map[string]any); fields["active"] == true && fields["track_inventory"] == true {
				visit(shortfall{VariantID: idOf(variant), SKU: textOf(variant, "sku"), Available: asInt(fields["available"])})
			}
		}
	})
}

func mostUrgentFirst(short []shortfall) []any {
	slices.SortStableFunc(short, func(a, b shortfall) int { return cmp.Compare(a.Available*max(1, b.Sold), b.Available*max(1, a.Sold)) })
	rows := []any{}
	for _, s := range short {
		rows = append(rows, s)
	}
	return rows
}
