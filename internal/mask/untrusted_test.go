package mask

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func TestASearchDoesNotMatchInTheTags(t *testing.T) {
	record := map[string]any{"subject": Untrusted("Hello")}
	row := &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{"subject": {Kinds: schema.String}}}
	for text, want := range map[string]bool{"ell": true, "rust": false} {
		matches := new(Mask).matcher([]string{"subject"}, row, text)
		if got := matches(record); got != want {
			t.Errorf("%q matches: %t", text, got)
		}
	}
}

func TestKeysAndLongNumbersAreConcealedToo(t *testing.T) {
	m := &Mask{Masked: []string{"email", "phone"}}
	member := &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{
		"friends": {Kinds: schema.Object, Rest: schema.Unknown(), Classes: []string{"email"}},
		"mobile":  {Kinds: schema.Int, Classes: []string{"phone"}},
	}}
	record := map[string]any{"friends": map[string]any{"pal@example.com": "yes"}, "mobile": 4155550107}
	if shown, _ := m.Apply(record, member).(map[string]any); len(shown) > 0 {
		t.Errorf("shown: %v", shown)
	}
	if got := m.Scrub("4155550107 is frozen", m.Concealed(record, member)); got != Dots+" is frozen" {
		t.Errorf("the message: %s", got)
	}
}
