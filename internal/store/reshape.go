package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// reshape does what the route's declaration asks of each reply.
func (e Endpoint) reshape(data json.RawMessage) json.RawMessage {
	isGiftCard := strings.Contains(e.Path, "/gift-cards")
	if data == nil || (e.rowsAs == "" && e.untrusted == nil && !isGiftCard) {
		return data
	}
	// The client has validated it.
	value, _ := jsonvalue.Decode(data)
	if isGiftCard {
		dropSecrets(value, inGiftCard)
	}
	rows, isList := value.([]any)
	if !isList {
		rows = []any{value}
	}
	for i, row := range rows {
		if e.rowsAs != "" {
			rows[i] = map[string]any{e.rowsAs: row}
		}
		fields, _ := row.(map[string]any)
		for _, name := range e.untrusted {
			if text, _ := fields[name].(string); text != "" {
				fields[name] = mask.Untrusted(text)
			}
		}
	}
	return jsonvalue.MustEncode(value)
}

// unions gives, for an input and its value, the filters whose rows together answer it.
type unions map[string]map[string][]map[string]any

func (u unions) over(list call) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		for name, byValue := range u {
			if value, given := input[name].(string); given {
				return readUnion(ctx, list, input, name, byValue[value])
			}
		}
		return list(ctx, input)
	}
}

// readUnion returns a page of the rows of all the filters, newest first.
func readUnion(ctx context.Context, list call, input map[string]any, name string, filters []map[string]any) (service.Reply, error) {
	for field := range input {
		if field == "sort" || field == "order" || slices.ContainsFunc(filters, func(f map[string]any) bool { return f[field] != nil }) {
			return service.Reply{}, &service.Error{Code: "invalid_request", Message: fmt.Sprintf("%s cannot be combined with %s", name, field)}
		}
	}
	var rows []any
	later := 0
	for _, filter := range filters {
		narrowed := maps.Clone(input)
		delete(narrowed, name)
		maps.Copy(narrowed, filter)
		found, left, err := paging.List{Call: list}.Through(ctx, narrowed)
		if err != nil {
			return service.Reply{}, err
		}
		rows, later = append(rows, found...), later+left
	}
	// A record that moves on between two of the reads is in both.
	rows = newestFirst(rows)
	limit, offset := paging.Bounds(input)
	rest := rows[min(offset, len(rows)):]
	return paging.PageOf(rest[:min(limit, len(rest))], input, len(rows)+later), nil
}

func idOf(record any) int {
	fields, _ := record.(map[string]any)
	id, _ := fields["id"].(int)
	return id
}

const (
	linesOffset  = "lines_offset"
	linesPerPage = 100
	// An order up to this size comes whole.
	largeOrder = 50_000
)

// withLinesInPages cuts the lines of a very large order, for a request that has an offset.
func withLinesInPages(get call) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		reply, err := get(ctx, input)
		offset, paged := input[linesOffset].(int)
		if err != nil || !paged || (offset == 0 && len(reply.Data) <= largeOrder) {
			return reply, err
		}
		decoded, err := jsonvalue.Decode(reply.Data)
		order, isRecord := decoded.(map[string]any)
		if !isRecord {
			return reply, err
		}
		keepPageOfLines(order, offset)
		return service.Reply{Data: jsonvalue.MustEncode(order)}, nil
	}
}

// keepPageOfLines also cuts the lines of parcels and returns, to those that are on the page.
func keepPageOfLines(order map[string]any, offset int) {
	lines, _ := order["line_items"].([]any)
	start := min(offset, len(lines))
	page := lines[start:min(start+linesPerPage, len(lines))]
	order["line_items"], order["lines_total"] = page, len(lines)
	if start+len(page) < len(lines) {
		order["next_lines_offset"] = start + len(page)
	}
	offPage := func(line any) bool {
		fields, _ := line.(map[string]any)
		return !slices.ContainsFunc(page, func(shown any) bool { return idOf(shown) == fields["order_line_id"] })
	}
	for _, name := range []string{"fulfillments", "returns"} {
		records, _ := order[name].([]any)
		for _, record := range records {
			fields, _ := record.(map[string]any)
			if own, isList := fields["lines"].([]any); isList {
				fields["lines"] = slices.DeleteFunc(own, offPage)
			}
		}
	}
}
