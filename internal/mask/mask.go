// Package mask makes the copy of a record that an agent gets. It goes by the
// record's type, whose fields are tagged with the classes of data in them.
package mask

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// Classes are the kinds of data that a profile can name.
var Classes = []string{"address", "cost", "email", "metadata", "name", "phone"}

// A Mask lists classes, and single fields as "Record.field". Nil conceals nothing.
type Mask struct {
	Masked []string `json:"masked,omitempty"`
	Hidden []string `json:"hidden,omitempty"`
}

// A Treatment is what becomes of a field. A later one shows less.
type Treatment int

// The treatments.
const (
	Shown Treatment = iota
	Masked
	Hidden
)

// Of returns the strictest treatment of the given classes and fields.
func (m *Mask) Of(names ...string) Treatment {
	treatment := Shown
	for _, name := range names {
		switch {
		case m == nil:
		case slices.Contains(m.Hidden, name):
			return Hidden
		case slices.Contains(m.Masked, name):
			treatment = Masked
		}
	}
	return treatment
}

// Names returns all that is masked or hidden.
func (m *Mask) Names() []string {
	if m == nil {
		return nil
	}
	return slices.Concat(m.Masked, m.Hidden)
}

// Hash is stored with what was made under the mask. It is "" for no mask.
func (m *Mask) Hash() string {
	if m == nil {
		return ""
	}
	return jsonvalue.Hash(m.Masked, m.Hidden)
}

// A field is one of a record's, as a mask sees it.
type field struct {
	// typ is nil if the record is not known to have the field.
	typ       *schema.Type
	classes   []string
	treatment Treatment
}

var untyped = schema.Unknown()

func (m *Mask) field(record *schema.Type, name string) field {
	f := field{typ: record.Fields[name]}
	switch {
	case f.typ != nil:
		f.classes = f.typ.Classes
	case record.Rest != nil || !record.Known():
		f.typ, f.classes = cmp.Or(record.Rest, untyped), classesByName(name)
	default:
		return field{treatment: Hidden}
	}
	f.treatment = max(m.Of(f.classes...), m.ofField(record.Name, name))
	return f
}

// Conceals reports whether a record's field is masked or hidden.
func (m *Mask) Conceals(record *schema.Type, name string) bool {
	return m != nil && m.field(record, name).treatment != Shown
}

// ofField is Of for "record.field", without building that text for every field of a reply.
func (m *Mask) ofField(record, name string) Treatment {
	names := func(entry string) bool {
		return len(entry) == len(record)+1+len(name) && entry[len(record)] == '.' && strings.HasPrefix(entry, record) && strings.HasSuffix(entry, name)
	}
	switch {
	case slices.ContainsFunc(m.Hidden, names):
		return Hidden
	case slices.ContainsFunc(m.Masked, names):
		return Masked
	}
	return Shown
}

// classesByName guesses for a field that nobody has tagged, such as billing_email.
func classesByName(name string) []string {
	name = strings.ToLower(name)
	return slices.DeleteFunc(slices.Clone(Classes), func(class string) bool { return !strings.Contains(name, class) })
}

// TagByName gives classes to the untagged fields of a type that was just made.
func TagByName(t *schema.Type) {
	if t == nil {
		return
	}
	for name, f := range t.Fields {
		if f.Classes == nil {
			f.Classes = classesByName(name)
		}
		TagByName(f)
	}
	TagByName(t.Elem)
	TagByName(t.Rest)
}

// Apply returns the agent's copy of a JSON value of type t.
func (m *Mask) Apply(value any, t *schema.Type) any {
	if m == nil {
		return value
	}
	return m.Overwrite(jsonvalue.Clone(value), t)
}

// Overwrite is Apply for a value that nothing else uses, which saves the copy.
func (m *Mask) Overwrite(value any, t *schema.Type) any {
	if m == nil {
		return value
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = m.Overwrite(item, t.Item())
		}
	case map[string]any:
		for name, content := range value {
			switch f := m.field(t, name); {
			case f.treatment == Masked && hasMaskedForm(content, f.typ) && !hasFreeKeys(content, f):
				value[name] = blank(m.Overwrite(content, f.typ), f.classes)
			case f.treatment != Shown:
				delete(value, name)
			case isBareText(content, f.typ):
				value[name] = Dots
			default:
				m.Overwrite(content, f.typ)
			}
		}
	}
	if isBareText(value, t) {
		return Dots
	}
	return value
}

// Where a record is expected, nothing says what a bare text holds.
func isBareText(value any, t *schema.Type) bool {
	_, isText := value.(string)
	return isText && t.Kinds == schema.Object
}

// hasMaskedForm is false for numbers and money, where dots would be of the wrong type.
func hasMaskedForm(value any, t *schema.Type) bool {
	switch value.(type) {
	case nil, string, []any:
		return true
	case map[string]any:
		return t.Fields["amount_minor"] == nil
	}
	return false
}

// hasFreeKeys is for an object whose keys could be the very emails or names. Those of metadata are a program's.
func hasFreeKeys(value any, f field) bool {
	_, isObject := value.(map[string]any)
	return isObject && (f.typ.Rest != nil || !f.typ.Known()) && len(f.classes) > 0 && !slices.Contains(f.classes, "metadata")
}

func blank(value any, classes []string) any {
	switch value := value.(type) {
	case nil:
		return nil
	case string:
		return maskText(value, classes)
	case []any:
		for i := range value {
			value[i] = blank(value[i], classes)
		}
		return value
	case map[string]any:
		for name := range value {
			value[name] = blank(value[name], nil)
		}
		return value
	}
	return Dots
}

// ConcealsIn reports whether a value of the type can have a declared field that is concealed.
func (m *Mask) ConcealsIn(t *schema.Type) bool {
	if m == nil || t == nil {
		return false
	}
	for name, inner := range t.Fields {
		if m.field(t, name).treatment != Shown || m.ConcealsIn(inner) {
			return true
		}
	}
	return m.ConcealsIn(t.Elem)
}

// Concealed returns the texts of a value that Apply leaves out.
func (m *Mask) Concealed(value any, t *schema.Type) (texts []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			texts = append(texts, m.Concealed(item, t.Item())...)
		}
	case map[string]any:
		for name, content := range value {
			if f := m.field(t, name); f.treatment == Shown {
				texts = append(texts, m.Concealed(content, f.typ)...)
			} else {
				texts = append(texts, textsIn(content)...)
			}
		}
	}
	return texts
}

// Keep returns a request whose objects, which replace those of the record,
// have the parts that the agent could not see and so left out.
func (m *Mask) Keep(request map[string]any, record any, t *schema.Type) map[string]any {
	before, _ := record.(map[string]any)
	kept := maps.Clone(request)
	for name, value := range request {
		replacement, isObject := value.(map[string]any)
		replaced, wasObject := before[name].(map[string]any)
		f := m.field(t, name)
		if !isObject || !wasObject || f.typ == nil {
			continue
		}
		replacement = m.Keep(replacement, replaced, f.typ)
		// A new address must not get the old one's second line, but free-form data has no such ties.
		keepsAll := f.treatment != Shown && (f.typ.Rest != nil || !f.typ.Known())
		for partName, content := range replaced {
			part := m.field(f.typ, partName)
			unseen := part.treatment != Shown || (f.treatment != Shown && len(part.classes) > 0)
			if _, given := replacement[partName]; !given && part.typ != nil && (unseen || keepsAll) {
				replacement[partName] = content
			}
		}
		kept[name] = replacement
	}
	return kept
}
