package dispatcher

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A client in strict mode must fill in every argument, and its model then often
// gives a blank where it means to give nothing.

const sendNull = "To leave an argument out, send null for it, not 0 or an empty value"

func isBlank(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == "" || value == 0
}

// checkBlanks refuses a write that may erase by mistake.
func checkBlanks(c call) *policy.Refusal {
	if !c.tool.Mutating {
		return nil
	}
	var blank []string
	for _, name := range c.tool.OptionalArguments() {
		if c.sent[name] == nil {
			// It knows how to leave one out, so its blanks are meant.
			return nil
		}
		if isBlank(c.sent[name]) {
			blank = append(blank, name)
		}
	}
	if len(blank) < 2 {
		return nil
	}
	return policy.Refusef(policy.InvalidArguments, "every optional argument is given and %s are blank, which could erase what you meant to keep, so nothing was changed. "+
		"%s. To erase on purpose, send the blank for that argument and null for the unused ones", sentence.List(blank), sendNull)
}

// hasBlank also looks into the objects of a list, such as the lines of an order.
func (c call) hasBlank() bool {
	optional := append(c.tool.OptionalArguments(), registry.ArgKey)
	return slices.ContainsFunc(optional, func(name string) bool { return isBlank(c.sent[name]) }) || hasBlankInside(c.sent, false)
}

func hasBlankInside(value any, nested bool) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasBlankInside(item, true) })
	case map[string]any:
		for _, field := range value {
			if (nested && isBlank(field)) || hasBlankInside(field, true) {
				return true
			}
		}
	}
	return false
}
