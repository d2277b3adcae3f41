package console

import (
	"context"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// search also finds the order or the variant in the store, since the summary
// of a write that did not read its record has only the id.
func search(ctx context.Context, tools *registry.Set, viewer service.Caller, typed string) (text string, records []string) {
	if text = strings.TrimPrefix(strings.TrimSpace(typed), "#"); text == "" {
		return "", nil
	}
	for _, by := range []struct{ service, input, record string }{{"orders.find", "number", "order"}, {"variants.find", "sku", "variant"}} {
		finder, err := tools.Service(by.service, false)
		if err != nil || !holds(viewer, finder.Rights) {
			continue
		}
		if reply, err := finder.Call(ctx, map[string]any{by.input: text}); err == nil {
			records = append(records, fmt.Sprint(by.record, " ", objectOf(reply.Data)["id"]))
		}
	}
	return text, records
}
