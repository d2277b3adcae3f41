package mask

import "testing"

func TestASearchDoesNotMatchInTheTags(t *testing.T) {
	record := map[string]any{"subject": Untrusted("Hello")}
	for text, want := range map[string]bool{"ell": true, "rust": false} {
		if got := matches(record, "subject", text, false); got != want {
			t.Errorf("%q matches: %t", text, got)
		}
	}
}
