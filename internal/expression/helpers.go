package expression

import (
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
)

// A helper is a function of ours, beside expr's own.
type helper = func(args ...any) (any, error)

var helpers = map[string]helper{
	"null":       func(...any) (any, error) { return explicitNull{}, nil },
	"nextOffset": nextOffset,
	"maskEmail":  masking(mask.Email),
	"maskPhone":  masking(mask.Phone),
	"pick":       selecting(true),
	"omit":       selecting(false),
}

// nextOffset returns where a list's next page starts, or nil on the last page.
func nextOffset(args ...any) (any, error) {
	meta, _ := args[0].(map[string]any)
	offset, hasOffset := meta["offset"].(int)
	limit, hasLimit := meta["limit"].(int)
	total, hasTotal := meta["total"].(int)
	if !hasOffset || !hasLimit || !hasTotal {
		return nil, errors.New("nextOffset needs the meta of a paged list")
	}
	if offset >= total-limit {
		return nil, nil
	}
	return offset + limit, nil
}
