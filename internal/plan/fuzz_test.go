package plan_test

import (
	"io"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/zipped"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func zip(text string) string {
	return zipped.Write(true, func(w io.Writer) { _, _ = io.WriteString(w, text) })
}

// requestsOf lists what a plan would send.
func requestsOf(p *plan.Plan) string {
	var lines []string
	for _, e := range p.Effects {
		lines = append(lines, e.Service.Name+string(jsonvalue.MustEncode(e.Request)))
	}
	return strings.Join(lines, "\n")
}

func encode(t testing.TB, p *plan.Plan) string {
	t.Helper()
	content, err := p.Encode()
	testkit.Check(t, err)
	return content()
}

// A stored plan is refused, or has the same requests when it is zipped and when it is stored again.
func FuzzStoredPlan(f *testing.F) {
	s := newShop(f, registry.Options{})
	callOf := func(tool string, args map[string]any) plan.Call {
		return plan.Call{Tool: s.tools.Tool(tool), Args: args, Sent: args, Profile: new(registry.Profile), MayRead: func([]string) bool { return true }}
	}
	single := callOf("reprice", map[string]any{"skus": []any{"MUG-001"}, "percent": 5})
	batch, target := callOf("batch", map[string]any{"tool": "update_variant"}), s.tools.Tool("update_variant")
	row := map[string]any{"sku": "MUG-001", "cost_minor": 950}
	ofSteps, err := plan.Make(f.Context(), s, single)
	testkit.Check(f, err)
	ofRows, err := plan.MakeBatch(f.Context(), s, batch, target, []plan.RowCall{{Row: plan.Row{Number: 1}, Args: row, Sent: row}}, func(error) bool { return false })
	testkit.Check(f, err)
	for _, p := range []*plan.Plan{ofSteps, ofRows} {
		testkit.Equal(f, "effects of a seed", len(p.Effects), 1)
		f.Add(encode(f, p), p.Batch != nil)
		f.Add(zip(encode(f, p)), p.Batch != nil)
	}
	f.Add(`{"effects":[{"step":-1}]}`, false)
	f.Add(`{"effects":[{"step":0,"service":"variants.update"}],"reads":{"a":null}}`, false)
	f.Fuzz(func(t *testing.T, text string, isBatch bool) {
		resume := func(text string) (*plan.Plan, error) {
			if isBatch {
				return plan.Resume(t.Context(), s, batch, target, []byte(text))
			}
			return plan.Resume(t.Context(), s, single, nil, []byte(text))
		}
		p, err := resume(text)
		if err != nil {
			return
		}
		copies := []string{encode(t, p)}
		if strings.HasPrefix(text, "{") {
			copies = append(copies, zip(text))
		}
		for _, stored := range copies {
			again, err := resume(stored)
			testkit.Check(t, err)
			testkit.Equal(t, "the requests", requestsOf(again), requestsOf(p))
		}
	})
}
