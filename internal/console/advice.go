package console

import (
	"encoding/json"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// adviceOnRow says where else than in the store a person must check a write of unknown outcome.
func (w wording) adviceOnRow(row audit.Row) []string {
	if row.ParentID == 0 {
		return w.adviceOnTool(row.Tool)
	}
	var effect struct{ Service string }
	// Arguments that do not fit name no service.
	_ = json.Unmarshal(row.Arguments, &effect)
	sent, err := w.tools.Service(effect.Service)
	if err != nil {
		return nil
	}
	return standingAdvice(sent)
}

func (w wording) adviceOnTool(name string) (advice []string) {
	if tool := w.tools.Enabled(name); tool != nil {
		for _, write := range tool.Writes() {
			advice = append(advice, standingAdvice(write.Service)...)
		}
	}
	return slices.Compact(advice)
}

// standingAdvice is the part of a service's advice that holds whatever the request and the error were.
func standingAdvice(s *registry.Contract) (advice []string) {
	declared, _ := s.CompiledEffect()
	if declared == nil {
		return nil
	}
	for _, check := range declared.Evidence.Advice {
		if len(check.When.Fields()) > 0 || len(check.Message.Programs()) > 0 {
			continue
		}
		if holds, _ := check.When.Test(expression.Scope{}); holds {
			words, _ := check.Message.Fill(sentence.Values{})
			advice = append(advice, words.String())
		}
	}
	return advice
}
