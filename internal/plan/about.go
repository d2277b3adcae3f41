package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Subject is a record that an effect is about. Name is such as "order 6", and
// Label is what people call it.
type Subject struct{ Name, Label string }

// Subjects returns the effect's own record with its parts, and the single records
// that were read along with it. after is the service's reply, or nil.
func (e *Effect) Subjects(after any) []Subject {
	if e.subjects == nil || !e.HasBefore() || e.id == nil {
		e.subjects = e.findSubjects(after)
	}
	return e.subjects
}

func (e *Effect) findSubjects(after any) (subjects []Subject) {
	if e.Declared == nil || (len(e.draft.hidden) > 0 && e.Record == "") {
		return nil
	}
	add := func(s Subject) {
		if !slices.ContainsFunc(subjects, func(other Subject) bool { return other.Name == s.Name }) {
			subjects = append(subjects, s)
		}
	}
	findLabelled(e.Before(), e.Declared.BeforeType, true, add)
	for _, r := range e.Declared.Reads {
		findLabelled(e.view()[r.Name], r.Type(), false, add)
	}
	if !e.HasBefore() || e.id == nil {
		findLabelled(after, e.Service.DataType, true, add)
	}
	if e.Record != "" {
		add(Subject{Name: e.Record, Label: e.label})
	}
	return subjects
}

// findLabelled visits a value if its type has a label, and with withParts the records inside it.
func findLabelled(value any, typ *schema.Type, withParts bool, visit func(Subject)) {
	if list, isList := value.([]any); isList && withParts && typ != nil {
		for _, item := range list {
			findLabelled(item, typ.Elem, false, visit)
		}
	}
	record, isRecord := value.(map[string]any)
	if !isRecord || typ == nil {
		return
	}
	var parts []string
	for name, field := range typ.Fields {
		if field.IsLabel && record["id"] != nil && record[name] != nil && record[name] != "" {
			label, _ := record[name].(string)
			visit(Subject{Name: recordName(kindOf(typ), record["id"]), Label: label})
		} else if withParts && field.Kinds&(schema.Object|schema.Array) != 0 {
			parts = append(parts, name)
		}
	}
	slices.Sort(parts)
	for _, name := range parts {
		findLabelled(record[name], typ.Fields[name], true, visit)
	}
}

// kindOf turns the name of a type, such as PriceList, into that of its records, price_list.
func kindOf(typ *schema.Type) string {
	var kind strings.Builder
	for i, letter := range typ.Name {
		if i > 0 && unicode.IsUpper(letter) {
			kind.WriteByte('_')
		}
		kind.WriteRune(unicode.ToLower(letter))
	}
	return kind.String()
}

// Related returns the record of this name that was read along with the effect's
// own, such as a variant's product, or nil.
func (e *Effect) Related(name string) map[string]any {
	record, _ := e.view()[name].(map[string]any)
	return record
}
