package store

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// This file finds what the store cannot be asked for. The copy only names records, which are then read from the store.

// A Copy runs a statement on the caller's copy of the shop. isCurrent says that it has caught up with the store in this call.
type Copy func(ctx context.Context, sql string, parameters map[string]any) (rows [][]any, isCurrent bool, err error)

type copyKey struct{}

// WithCopy returns a context whose services may ask a copy.
func WithCopy(ctx context.Context, ask Copy) context.Context {
	return context.WithValue(ctx, copyKey{}, ask)
}

// codeLoading is that of a copy which will answer in a moment.
const codeLoading = "still_loading"

var errNoCopy = &service.Error{Code: "copy_unavailable", Message: "the list is too long to search without a copy of the shop"}

func askCopy(ctx context.Context, sql string, parameters map[string]any) (rows [][]any, isCurrent bool, err error) {
	ask, _ := ctx.Value(copyKey{}).(Copy)
	if ask == nil {
		return nil, false, errNoCopy
	}
	// A copy outlives the call that first asks for it.
	return ask(Guarded(WithCopy(ctx, nil), nil), sql, parameters)
}

// firstColumn returns it for each row.
func firstColumn(rows [][]any) (values []any) {
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values
}

// A pick says which products are wanted.
type pick struct {
	// filter is what the store itself can narrow them by.
	filter map[string]any
	// sql selects their ids.
	sql        string
	parameters map[string]any
	// hasAll reports whether some products have all that is wanted.
	hasAll func(products []any) bool
}

// glance is how many rows are read to learn a list's length.
const glance = 20

// productsFor returns products among which the wanted ones are. It reads a short list whole, and
// so it does a longer one if the copy cannot answer, or may be too old to know them.
func (c *Client) productsFor(ctx context.Context, p pick) ([]any, error) {
	list := c.list("products.list")
	rows, total, err := list.Head(ctx, p.filter, glance)
	if err != nil || total <= len(rows) {
		return rows, err
	}
	if total <= paging.PageSize {
		return list.All(ctx, p.filter)
	}
	ids, isCurrent, copyErr := askCopy(ctx, p.sql, p.parameters)
	if len(ids) > paging.MaxRows {
		return nil, paging.ErrTooMany
	}
	if copyErr == nil {
		rows, err = c.getEach(ctx, "products.get", "id", firstColumn(ids))
		if err != nil || isCurrent || p.hasAll(rows) || total > paging.MaxRows {
			return rows, err
		}
	} else if total > paging.MaxRows {
		return nil, copyErr
	}
	return list.All(ctx, p.filter)
}

// getEach reads a record for each value of one input, in order. It leaves out those that do not exist.
func (c *Client) getEach(ctx context.Context, name, input string, values []any) ([]any, error) {
	const concurrency = 4
	records := make([]any, len(values))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, value := range values {
		group.Go(func() (err error) {
			records[i], err = c.get(ctx, name, map[string]any{input: value})
			if codeOf(err) == "not_found" {
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(records, func(record any) bool { return record == nil }), err
}
