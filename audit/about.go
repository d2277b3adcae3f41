package audit

import (
	"encoding/json"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A Record is one that a row is about. Name is such as "order 6", and Label
// is what people call it, such as its number or SKU.
type Record struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
}

// maxRecords bounds those that one row names.
const maxRecords = 1000

// encodeRecords writes a line for each, with a tab before the label, so that SQL can search them.
func encodeRecords(records []Record) string {
	var text strings.Builder
	for _, r := range records[:min(len(records), maxRecords)] {
		text.WriteString("\n" + sentence.Line(r.Name) + "\t" + sentence.Line(r.Label))
	}
	return text.String()
}

// DecodeRecords reads the column records.
func DecodeRecords(text string) (records []Record) {
	for line := range strings.SplitSeq(text, "\n") {
		if name, label, found := strings.Cut(line, "\t"); found {
			records = append(records, Record{name, label})
		}
	}
	return records
}

// Values are what a row's Summary and Detail were worded from, for a reader
// who words them in another way. It is a stored format.
type Values struct {
	// Summary is nil if the row's own is one plain sentence.
	Summary *sentence.Summary `json:"summary,omitempty"`
	// Said is the message of the store, or of a rule, that stopped the call.
	Said string `json:"said,omitempty"`
	// Permanent is a code for why the write cannot be taken back, and Stays the sentence on what remains.
	Permanent string `json:"permanent,omitempty"`
	Stays     string `json:"stays,omitempty"`
}

func (v Values) encode() string {
	if v == (Values{}) {
		return ""
	}
	return string(jsonvalue.MustEncode(v))
}

// DecodeValues reads the column parts. Verify reports one that has been garbled.
func DecodeValues(text string) (v Values) {
	if text != "" && json.Unmarshal([]byte(text), &v) != nil {
		return Values{}
	}
	return v
}

// Describe gives the row its summary.
func (r *Row) Describe(summary sentence.Summary) {
	r.Summary, r.Values.Summary = summary.String(), nil
	if summary.Changes != 1 || !summary.First[0].IsPlain() {
		r.Values.Summary = &summary
	}
}
