package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Query says which fields of a list's rows its input looks into. With those,
// an agent could spell out a concealed value a letter at a time.
type Query struct {
	// Searches gives the fields in which each input finds a part. A * after a
	// field says that only its start is matched.
	Searches map[string][]string
	// Matches gives the field that each input must be the whole of.
	Matches map[string]string
	// Ranges gives the field that each input is a bound on.
	Ranges map[string]string
}

// sortInput names the field to order by, on every list of the admin API.
const sortInput = "sort"

// Check refuses to sort or bound a list by a concealed field, or to search it by a hidden one.
// wasRead reports whether a text comes from a record that the call has read, and so is not the agent's guess.
func (m *Mask) Check(q Query, input map[string]any, row *schema.Type, wasRead func(string) bool) error {
	if key, _ := input[sortInput].(string); m.concealsAnywhere(row, key) {
		return fmt.Errorf("the list cannot be sorted by %s, which your profile keeps from you", key)
	}
	for name, key := range q.Ranges {
		if input[name] != nil && m.concealsAnywhere(row, key) {
			return fmt.Errorf("the list cannot be narrowed by %s, which your profile keeps from you", key)
		}
	}
	searched := map[string][]string{}
	maps.Copy(searched, q.Searches)
	for name, field := range q.Matches {
		searched[name] = []string{field}
	}
	for name, fields := range searched {
		text, _ := input[name].(string)
		isOpen := func(field string) bool { return m.ofSearched(row, field) != Hidden }
		if text != "" && !slices.ContainsFunc(fields, isOpen) && !wasRead(text) {
			return fmt.Errorf("the list cannot be searched by %s, which your profile hides", strings.Join(fields, " or "))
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

func (m *Mask) ofSearched(row *schema.Type, field string) Treatment {
	return m.field(row, strings.TrimSuffix(field, "*")).treatment
}

// Searched returns the concealed fields that a search looks into.
func (m *Mask) Searched(fields []string, row *schema.Type) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return m.ofSearched(row, field) == Shown })
}

// A Search is one that the store must not see: how long it takes would tell whether a concealed value has the text in it.
type Search struct {
	// Input is the request without it.
	Input map[string]any
	// Matches keeps the rows that have the text in a field that the agent sees, or as the whole of a masked one.
	Matches func(record any) bool
	// Shown are the fields that the agent sees, and Text is folded. Shown is nil unless they alone decide which rows match.
	Shown []string
	Text  string
}

// Search returns nil if the store may search by itself.
func (m *Mask) Search(q Query, input map[string]any, row *schema.Type, wasRead func(string) bool) *Search {
	rest := maps.Clone(input)
	var tests []func(record any) bool
	var search Search
	for name, fields := range q.Searches {
		text, _ := input[name].(string)
		if names.Fold(text) == "" || len(m.Searched(fields, row)) == 0 {
			continue
		}
		if !wasRead(text) {
			delete(rest, name)
			m.narrowByEmail(q, rest, row, text)
			search.Shown, search.Text = m.deciding(fields, row, text), names.Fold(text)
		}
		tests = append(tests, m.matcher(fields, row, names.Fold(text)))
	}
	if tests == nil {
		return nil
	}
	isMatched := func(name string) bool { return rest[name] != nil }
	if len(tests) > 1 || slices.ContainsFunc(slices.Collect(maps.Keys(q.Matches)), isMatched) {
		search.Shown = nil
	}
	search.Input = rest
	search.Matches = func(record any) bool {
		return !slices.ContainsFunc(tests, func(test func(any) bool) bool { return !test(record) })
	}
	return &search
}

// deciding returns the fields that the agent sees, or nil if the text may be the whole of a masked one.
func (m *Mask) deciding(fields []string, row *schema.Type, text string) []string {
	shown := []string{}
	for _, name := range fields {
		f := m.field(row, strings.TrimSuffix(name, "*"))
		if f.treatment == Shown {
			shown = append(shown, name)
		} else if f.treatment == Masked && (!slices.Contains(f.classes, "email") || strings.Contains(text, "@")) {
			return nil
		}
	}
	return shown
}

// narrowByEmail spares reading a whole list for an address, if the store can match one whole.
func (m *Mask) narrowByEmail(q Query, input map[string]any, row *schema.Type, text string) {
	for name, field := range q.Matches {
		f := m.field(row, field)
		if anyEmail.MatchString(text) && slices.Contains(f.classes, "email") && f.treatment == Masked && input[name] == nil {
			input[name] = names.Plain(text)
		}
	}
}

func (m *Mask) matcher(fields []string, row *schema.Type, text string) func(record any) bool {
	return func(record any) bool {
		values, _ := record.(map[string]any)
		return slices.ContainsFunc(fields, func(field string) bool {
			name, atStart := strings.CutSuffix(field, "*")
			value, _ := values[name].(string)
			switch treatment := m.ofSearched(row, field); {
			case treatment == Hidden:
				return false
			case treatment == Masked:
				return names.Fold(unmarked(value)) == text
			case atStart:
				return strings.HasPrefix(names.Fold(unmarked(value)), text)
			}
			return strings.Contains(names.Fold(unmarked(value)), text)
		})
	}
}
