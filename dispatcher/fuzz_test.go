package dispatcher_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func builtIn(f *testing.F, tool string) string {
	paths, err := filepath.Glob("../tools.d/*/" + tool + ".yaml")
	must(f, err)
	text, err := os.ReadFile(paths[0])
	must(f, err)
	return string(text)
}

// A batch takes a row only if the tool takes it as a call of its own. Both are dry runs, so nothing is written.
func FuzzBatchRow(f *testing.F) {
	for _, row := range []string{
		`{"sku":"MUG-001","cost_minor":950}`, `{"sku":"MUG-001","price_minor":"12","active":false}`, `{"sku":"NONE"}`,
		`{"sku":"MUG-001","cost":1}`, `{"sku":"MUG-001","cost_minor":1e30}`, `{"sku":null}`, `{"sku":"MUG-001","cost_minor":1,"idempotency_key":"k"}`,
	} {
		f.Add(row)
	}
	b := newBench(f, dispatcher.Config{}, nil, builtIn(f, "batch"), builtIn(f, "update_variant"))
	const runs = `"would":"run"`
	b.expect("batch", `{"tool":"update_variant","rows":[{"sku":"MUG-001","cost_minor":950}],"dry_run":true}`, succeeded, runs)
	f.Fuzz(func(t *testing.T, text string) {
		row, err := jsonvalue.ParseObject([]byte(text))
		if err != nil || row == nil {
			return
		}
		hasControls := row[registry.ArgKey] != nil || row[registry.ArgDryRun] != nil
		batch := map[string]any{"tool": "update_variant", "rows": []any{row}, registry.ArgDryRun: true}
		_, inBatch := b.callWith(t.Context(), "batch", string(jsonvalue.MustEncode(batch)))
		row[registry.ArgDryRun] = true
		_, alone := b.callWith(t.Context(), "update_variant", string(jsonvalue.MustEncode(row)))
		if strings.Contains(inBatch, runs) != (strings.Contains(alone, runs) && !hasControls) {
			t.Errorf("in a batch: %s\nalone: %s", inBatch, alone)
		}
		if writes := b.writes.Load(); writes > 0 {
			t.Errorf("the store got %d writes", writes)
		}
	})
}
