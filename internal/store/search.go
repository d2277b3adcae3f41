package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// search answers one that the store must not see, with a page of the entry's list.
func (c *Client) search(ctx context.Context, e *Entry, s *mask.Search) (service.Reply, error) {
	list := paging.List{Call: e.Call, Order: e.Order}
	if e.Name == "orders.list" && e.Changed == "" && s.Shown != nil {
		if reply, isAnswered, err := c.searchManyOrders(ctx, list, s); isAnswered || err != nil {
			return reply, err
		}
	}
	found, err := list.Where(ctx, s.Input, s.Matches)
	return paging.Page(found, s.Input), err
}

// searchManyOrders leaves the search to its caller if the orders are few, or can be read when the copy falls short.
func (c *Client) searchManyOrders(ctx context.Context, list paging.List, s *mask.Search) (reply service.Reply, isAnswered bool, err error) {
	const few = 1000
	_, total, err := list.Head(ctx, s.Input, 1)
	if err != nil || total <= few {
		return reply, false, err
	}
	_, isCurrent, err := askCopy(ctx, "SELECT id FROM orders LIMIT 1", nil)
	if !isCurrent && total <= paging.MaxRows {
		return reply, false, nil
	} else if err != nil {
		return reply, false, err
	}
	inCopy := func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return c.ordersInCopy(ctx, s, input)
	}
	reply, err = c.inShopDays(entryNamed("orders.list").declared.Unions.over(inCopy), false)(ctx, s.Input)
	return reply, true, err
}

// ordersInCopy stands in for the store's list. It reads only the orders of the page.
func (c *Client) ordersInCopy(ctx context.Context, s *mask.Search, input map[string]any) (service.Reply, error) {
	finds := []string{"FALSE"}
	for _, field := range s.Shown {
		column, atStart := strings.CutSuffix(field, "*")
		place := "> 0"
		if atStart {
			place = "= 1"
		}
		finds = append(finds, fmt.Sprintf("instr(fold(%q), :text) %s", column, place))
	}
	order := "id DESC"
	if key := textOf(input, "sort"); key != "" {
		direction := "ASC"
		if input["order"] == "desc" {
			direction = "DESC"
		}
		order = fmt.Sprintf("%q %s, id %[2]s", cmp.Or(map[string]string{"total": "total_minor"}[key], key), direction)
	}
	limit, offset := paging.Bounds(input)
	matches := `FROM orders WHERE (` + strings.Join(finds, " OR ") + `)
		AND status = coalesce(:status, status) AND payment_status = coalesce(:payment_status, payment_status)
		AND (:since IS NULL OR julianday(created_at) >= julianday(:since)) AND (:until IS NULL OR julianday(created_at) < julianday(:until))`
	// The first row has the total, also of a page that is empty.
	sql := `SELECT count(*) ` + matches + ` UNION ALL SELECT * FROM (SELECT id ` + matches + ` ORDER BY ` + order + ` LIMIT :most OFFSET :skipped)`
	rows, _, err := askCopy(ctx, sql, map[string]any{
		"text": s.Text, "status": input["status"], "payment_status": input["payment_status"],
		"since": nonEmpty(input["from"]), "until": nonEmpty(input["to"]), "most": min(limit, paging.PageSize), "skipped": offset,
	})
	if err != nil {
		return service.Reply{}, err
	}
	total := asInt(rows[0][0])
	orders, err := c.getEach(ctx, "orders.get", "id", firstColumn(rows[1:]))
	return paging.PageOf(slices.DeleteFunc(orders, func(order any) bool { return !s.Matches(order) }), input, total), err
}

func nonEmpty(value any) any {
	if value == "" {
		return nil
	}
	return value
}
