package mask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Query says which fields of a list's rows its input looks into. With those,
// an agent could spell out a concealed value a letter at a time.
type Query struct {
	// Searches gives the fields in which each input finds a part. A * after a
	// field says that only its start is matched.
	Searches map[string][]string
	// Ranges gives the field that each input is a bound on.
	Ranges map[string]string
}

// sortInput names the field to order by, on every list of the admin API.
const sortInput = "sort"

// Check refuses to sort or bound a list by a concealed field.
func (m *Mask) Check(q Query, input map[string]any, row *schema.Type) error {
	if key, _ := input[sortInput].(string); m.concealsAnywhere(row, key) {
		return fmt.Errorf("the list cannot be sorted by %s, which your profile keeps from you", key)
	}
	for name, key := range q.Ranges {
		if input[name] != nil && m.concealsAnywhere(row, key) {
			return fmt.Errorf("the list cannot be narrowed by %s, which your profile keeps from you", key)
		}
	}
	return nil
}

func (m *Mask) concealsAnywhere(t *schema.Type, key string) bool {
	if t.Elem != nil {
		t = t.Elem
	}
	for name, f := range t.Fields {
		if (name == key && m.field(t, name).treatment != Shown) || m.concealsAnywhere(f, key) {
			return true
		}
	}
	return false
}

// Searched returns the concealed fields that a search looks into.
func (m *Mask) Searched(fields []string, row *schema.Type) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		return m.field(row, strings.TrimSuffix(name, "*")).treatment == Shown
	})
}

// Matcher returns nil unless the input searches a concealed field. Then the
// function keeps only the rows that match in a field that the agent sees, or
// whose concealed value the agent gave in full.
func (m *Mask) Matcher(q Query, input map[string]any, row *schema.Type) func(record any) bool {
	var tests []func(map[string]any) bool
	for name, fields := range q.Searches {
		text, _ := input[name].(string)
		text = strings.ToLower(strings.TrimSpace(text))
		concealed := m.Searched(fields, row)
		if text == "" || len(concealed) == 0 {
			continue
		}
		tests = append(tests, func(record map[string]any) bool {
			return slices.ContainsFunc(fields, func(field string) bool { return matches(record, field, text, slices.Contains(concealed, field)) })
		})
	}
	if tests == nil {
		return nil
	}
	return func(record any) bool {
		fields, _ := record.(map[string]any)
		return !slices.ContainsFunc(tests, func(test func(map[string]any) bool) bool { return !test(fields) })
	}
}

func matches(record map[string]any, field, text string, inFull bool) bool {
	field, atStart := strings.CutSuffix(field, "*")
	value, _ := record[field].(string)
	// A match in the tags would show that the store had matched in a concealed field.
	value = strings.ToLower(unmarked(value))
	switch {
	case inFull:
		return value == text
	case atStart:
		return strings.HasPrefix(value, text)
	}
	return strings.Contains(value, text)
}
