package docgen

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

func TestTheToolReferenceIsCurrent(t *testing.T) {
	const page = "../../../docs/tools.md"
	want, err := Tools()
	if err == nil && *update {
		err = os.WriteFile(page, []byte(want), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("docs/tools.md is stale; run %q\n%s", updateCommand, diff)
	}
}
