// Package wire pins what agents see: each built-in tool's definition, and
// whole conversations in each protocol revision. After a deliberate change,
// run "go test ./wire -update" and review the difference.
package wire

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestMain(m *testing.M) { kit.Main(m) }

// canonical sorts the keys, whose order means nothing to a client.
func canonical(t *testing.T, text kit.JSON) string {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	var value any
	kit.Check(t, decoder.Decode(&value))
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	kit.Check(t, encoder.Encode(value))
	return out.String()
}

func wantFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		kit.WriteFile(t, path, got)
	}
	want, err := os.ReadFile(path)
	kit.Check(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-pinned +now):\n%s", path, diff)
	}
}
