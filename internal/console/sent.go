package console

import (
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// sentFields lists what a row asked for. The headline names its own record, so that needs no id.
func (w wording) sentFields(sent map[string]any, row audit.Row) []field {
	labels := map[string]string{}
	for _, record := range row.Records {
		labels[record.Name] = record.Label
	}
	named, _ := withLabels(withNotes(sent), labels).(map[string]any)
	if summary := row.Values.Summary; summary != nil && summary.Target != "" && row.ParentID == 0 {
		// The headline has the title of a batch's tool.
		return w.fields(named, nil, "tool")
	}
	if row.Record != "" || row.Records != nil {
		return w.fields(named, nil, "id")
	}
	return w.fields(named, nil)
}

// withLabels replaces a field such as order_id by what people call that record.
func withLabels(v any, labels map[string]string) any {
	switch v := v.(type) {
	case []any:
		named := make([]any, len(v))
		for i, item := range v {
			named[i] = withLabels(item, labels)
		}
		return named
	case map[string]any:
		named := map[string]any{}
		for name, part := range v {
			kind, isID := strings.CutSuffix(name, "_id")
			if _, taken := v[kind]; isID && !taken && labels[kind+" "+sentence.Show(part)] != "" {
				named[kind] = labels[kind+" "+sentence.Show(part)]
			} else {
				named[name] = withLabels(part, labels)
			}
		}
		return named
	}
	return v
}

// withNotes makes a field of the notes, which the store keeps in a record's metadata.
func withNotes(fields map[string]any) map[string]any {
	metadata, isObject := fields["metadata"].(map[string]any)
	if _, taken := fields["notes"]; taken || !isObject {
		return fields
	}
	fields, metadata = maps.Clone(fields), maps.Clone(metadata)
	fields["notes"], fields["metadata"] = metadata["notes"], metadata
	delete(metadata, "notes")
	return fields
}

// soleRecord names the record that a job is about. It is "" if the job has several of that kind.
func soleRecord(records []audit.Record) string {
	if len(records) == 0 || records[0].Label == "" {
		return ""
	}
	kind, _, _ := strings.Cut(records[0].Name, " ")
	if slices.ContainsFunc(records[1:], func(r audit.Record) bool { return strings.HasPrefix(r.Name, kind+" ") }) {
		return ""
	}
	return ", about " + sentence.Word(records[0].Label)
}
