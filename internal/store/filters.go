package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// This file makes a list's filters mean what a person means by them.

// A call is that of a service.
type call = func(ctx context.Context, input map[string]any) (service.Reply, error)

// inShopDays takes a bare from and to as the first and the last day, in the zone of tz or else the
// shop's. The store would cut them in UTC, and leave the last one out.
func (c *Client) inShopDays(list call, takesZone bool) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		input = maps.Clone(input)
		zone := sync.OnceValues(func() (*time.Location, error) { return c.zoneOf(ctx, input) })
		if err := checkOrderOfDays(textOf(input, "from"), textOf(input, "to")); err != nil {
			return service.Reply{}, err
		}
		for name, daysOn := range map[string]int{"from": 0, "to": 1} {
			day, err := time.Parse(time.DateOnly, strings.TrimSpace(textOf(input, name)))
			if err != nil {
				continue
			}
			in, err := zone()
			if err != nil {
				return service.Reply{}, err
			}
			input[name] = startOf(day.AddDate(0, 0, daysOn), in).Format(time.RFC3339)
		}
		if takesZone && input["tz"] == nil {
			in, err := zone()
			if err != nil {
				return service.Reply{}, err
			}
			input["tz"] = in.String()
		}
		return list(ctx, input)
	}
}

// checkOrderOfDays matters because the store would answer that there is nothing.
func checkOrderOfDays(from, to string) error {
	first, firstErr := time.Parse(time.DateOnly, strings.TrimSpace(from))
	last, lastErr := time.Parse(time.DateOnly, strings.TrimSpace(to))
	if firstErr == nil && lastErr == nil && last.Before(first) {
		return &service.Error{Code: "invalid_request", Message: "from is later than to; swap them"}
	}
	return nil
}

func (c *Client) zoneOf(ctx context.Context, input map[string]any) (*time.Location, error) {
	name := textOf(input, "tz")
	if name == "" {
		return c.TimeZone(ctx)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, &service.Error{Code: "invalid_request", Message: "tz: " + jsonvalue.Show(name) + " is not a time zone such as Europe/Paris"}
	}
	return zone, nil
}

// withLooseSearch lets a search find any style of the quotes and dashes in it.
func withLooseSearch(list call, q mask.Query) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		input = maps.Clone(input)
		for name := range q.Searches {
			if text, given := input[name].(string); given {
				input[name] = names.Pattern(text)
			}
		}
		return list(ctx, input)
	}
}

// withSpellings is for filters that the store matches letter for letter. fields gives the field
// of a row that each looks at. If they find nothing, it tries them as the rows spell them.
func (c *Client) withSpellings(e Entry, list paging.List, fields map[string]string) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		reply, err := list.Call(ctx, input)
		wider := maps.Clone(input)
		maps.DeleteFunc(wider, func(name string, _ any) bool { return fields[name] != "" })
		if err != nil || len(wider) == len(input) || string(reply.Data) != "[]" {
			return reply, err
		}
		var rows []any
		if e.Name == "products.list" && e.Changed == "" {
			rows, err = c.productsSpelling(ctx, wider, input)
		} else {
			rows, err = list.All(ctx, wider)
		}
		// The store's own answer stands if there is no way to look for another spelling.
		if paging.IsTooMany(err) || codeOf(err) == errNoCopy.Code {
			return reply, nil
		} else if err != nil {
			return reply, err
		}
		respelt := maps.Clone(input)
		for name, field := range fields {
			if typed, given := input[name].(string); given {
				if respelt[name], err = spelling(rows, field, typed); err != nil {
					return reply, err
				}
			}
		}
		return list.Call(ctx, respelt)
	}
}

// spelling returns typed itself if no row has anything like it.
func spelling(rows []any, field, typed string) (string, error) {
	var known []string
	for _, row := range rows {
		known = append(known, valuesOf(row, field)...)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	var index names.Index
	for i, name := range known {
		index.Add(i, name)
	}
	switch found := index.Find(typed); {
	case len(found) == 0 || slices.Contains(known, typed):
		return typed, nil
	case len(found) > 1:
		message := fmt.Sprintf("%s fits both %s and %s; spell it as one of them", jsonvalue.Show(typed), jsonvalue.Show(known[found[0]]), jsonvalue.Show(known[found[1]]))
		return "", &service.Error{Code: "ambiguous", Message: message}
	default:
		return known[found[0]], nil
	}
}
