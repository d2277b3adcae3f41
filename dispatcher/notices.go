package dispatcher

import (
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func noticesOf(e *plan.Effect, reply service.Reply) []string {
	if e.Declared == nil || len(e.Declared.Notices) == 0 {
		return nil
	}
	// A reply that cannot be read gives no notice.
	after, _ := jsonvalue.Decode(reply.Data)
	return e.AddNotices(nil, after)
}

// addNotices leaves a result alone if the field is taken, or its shape is promised.
func (end *outcome) addNotices(tool *registry.Tool, notices []string) {
	if len(notices) == 0 || tool.Output != nil {
		return
	}
	decoded, _ := jsonvalue.Decode(end.result)
	if result, isObject := decoded.(map[string]any); isObject && result[registry.NoticeField] == nil {
		result[registry.NoticeField] = strings.Join(notices, " ")
		end.result = jsonvalue.AppendValue(nil, result)
	}
}
