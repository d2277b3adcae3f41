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
