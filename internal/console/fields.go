package console

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// maxFields bounds the fields shown of one request or record.
const maxFields = 100

// A value is one field's, ready to read.
type value struct {
	Text string `json:"text"`
	// Theirs marks words of an agent or a customer, which must not pass for ours.
	Theirs bool `json:"theirs,omitempty"`
}

// A field has Before only if that is known, and differs.
type field struct {
	Label  string `json:"label"`
	Before *value `json:"before,omitempty"`
	Value  value  `json:"value"`
}

// A state, such as paid, is the store's own word.
var (
	stateField = regexp.MustCompile(`(^|_)(status|kind|scope)$`)
	stateWord  = regexp.MustCompile(`^[a-z_]{1,20}$`)
)

func (w wording) value(name string, v any) value {
	switch v := v.(type) {
	case nil:
		return value{Text: "None"}
	case bool:
		return value{Text: map[bool]string{true: "Yes", false: "No"}[v]}
	case int:
		return value{Text: w.number(name, int64(v))}
	case string:
		if words, isTime := w.timeIn(name, v); isTime {
			return value{Text: words}
		}
		switch {
		case v == "cod" && strings.HasPrefix(name, "payment_"):
			return value{Text: "Cash on delivery"}
		case v == "":
			return value{Text: "None"}
		case stateField.MatchString(name) && stateWord.MatchString(v):
			return value{Text: label(v)}
		}
		return value{Text: v, Theirs: true}
	case []any:
		if len(v) == 0 {
			return value{Text: "None"}
		}
		return w.joined(slices.Repeat([]string{name}, len(v)), v, false)
	case map[string]any:
		if minor, isMoney := v["amount_minor"].(int); isMoney && v["currency"] != nil {
			return value{Text: w.currency.Format(int64(minor))}
		}
		return w.object(v)
	}
	return value{Text: sentence.Show(v)}
}

func (w wording) number(name string, n int64) string {
	switch {
	case strings.HasSuffix(name, "_minor"):
		return w.currency.Format(n)
	case strings.HasSuffix(name, "_bp"):
		return measure.Percent.Show(n, w.currency)
	case name == "percent":
		return strconv.FormatInt(n, 10) + " %"
	}
	return strconv.FormatInt(n, 10)
}

var addressParts = []string{"name", "line1", "line2", "city", "state", "postal_code", "country", "phone"}

func (w wording) object(object map[string]any) value {
	if quantity, counted := object["quantity"].(int); counted && object["sku"] != nil && len(object) == 2 {
		goods := w.value("sku", object["sku"])
		return value{fmt.Sprintf("%d × %s", quantity, goods.Text), goods.Theirs}
	}
	names := slices.Sorted(maps.Keys(object))
	isAddress := object["line1"] != nil && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(addressParts, name) })
	if isAddress {
		names = slices.DeleteFunc(slices.Clone(addressParts), func(name string) bool { return object[name] == nil || object[name] == "" })
	}
	if len(names) == 0 {
		return value{Text: "None"}
	}
	var parts []any
	for _, name := range names {
		parts = append(parts, object[name])
	}
	return w.joined(names, parts, !isAddress)
}

// joined writes the parts of a list or an object. A list of objects has one on each line.
func (w wording) joined(names []string, parts []any, labelled bool) (all value) {
	var texts []string
	separator := ", "
	for i, part := range parts[:min(len(parts), maxFields)] {
		shown := w.value(names[i], part)
		if _, isObject := part.(map[string]any); isObject && !labelled {
			separator = "\n"
		}
		if labelled {
			// The names may be an agent's too.
			shown = value{label(names[i]) + ": " + shown.Text, true}
		}
		texts, all.Theirs = append(texts, shown.Text), all.Theirs || shown.Theirs
	}
	if more := len(parts) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	all.Text = strings.Join(texts, separator)
	return all
}

// unshown arguments only say how a call is sent.
var unshown = []string{registry.ArgKey, registry.ArgDryRun}

// inReadingOrder is by name, but with an end after its start.
func inReadingOrder(a, b string) int {
	place := func(name string) string { return strings.Replace(name, "ends_", "starts_~", 1) }
	return strings.Compare(place(a), place(b))
}

// fields lists what a request sets, with what the record held where that is known.
func (w wording) fields(after, before map[string]any, without ...string) []field {
	fields := []field{}
	for _, name := range slices.SortedFunc(maps.Keys(after), inReadingOrder) {
		old, known := before[name]
		if slices.Contains(unshown, name) || slices.Contains(without, name) || (after[name] == nil && !known) {
			continue
		}
		f := field{Label: label(name), Value: w.value(name, after[name])}
		if known && !jsonvalue.Equal(old, after[name]) {
			f.Before = new(w.value(name, old))
		}
		fields = append(fields, f)
	}
	return fields[:min(len(fields), maxFields)]
}

// recordIDs name a request's record, which its summary has in words.
var recordIDs = []string{"id", "product_id", "order_id"}

// objectOf is nil unless data is a JSON object.
func objectOf(data []byte) map[string]any {
	decoded, _ := jsonvalue.Decode(data)
	object, _ := decoded.(map[string]any)
	return object
}

// inputOf returns the input of a stored request, or nil.
func inputOf(request []byte) map[string]any {
	input, _ := objectOf(request)["input"].(map[string]any)
	return input
}
