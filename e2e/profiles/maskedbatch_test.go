package profiles

import (
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestNoToolShowsAMarkThroughABatch(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+conceal+"waive: all\n")
		writers := writersOf(t, agent)
		for _, p := range where(probesFor(t, store), func(p probe) bool { return slices.Contains(writers, p.tool) }) {
			switch p.tool {
			case "batch":
			case "undo_change":
				agent.Call(t, p.tool, newestChange(agent.Call(t, "my_activity", "").OK(t), "batch")).OK(t)
			default:
				probe{"batch", asBatch(call{p.tool, p.real}).args, asBatch(call{p.tool, p.failing}).args}.try(t, agent, true)
			}
		}
		allActivity(t, agent)
	})
}

// A select could otherwise copy a concealed value into a field that is shown, or into a refusal.
func TestASelectCannotCarryAMarkIntoTheOpen(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+conceal)
		const from = " from orders o join variants v on v.id = 1 where o.id = 6"
		for _, column := range []string{"email", "name", "phone", "city", "state", "postal_code", "cost_minor"} {
			for _, c := range slices.Concat(
				bySelect("update_product", "select 2 as product_id, 'Is ' || "+column+" as description"+from),
				bySelect("update_variant", "select 'Is ' || "+column+" as sku, 1 as weight_grams"+from),
			) {
				agent.Call(t, c.tool, with(c.args, `"dry_run":true`))
				agent.Call(t, c.tool, c.args)
			}
			wantNoMark(t, "the description", store.Admin.Data(t, "/api/admin/products/2").Get("description"))
		}
		open := bySelect("update_product", "select 2 as product_id, number as description"+from)[0]
		agent.Call(t, open.tool, open.args).OK(t)
		store.Admin.Data(t, "/api/admin/products/2").Want(t, `{"description":"GC-000006"}`)
		allActivity(t, agent)
	})
}
