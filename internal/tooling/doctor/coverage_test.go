package doctor

import (
	"slices"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func asManager(c *Config) { c.Profile = "manager" }

func TestEveryReadIsCalledWithASample(t *testing.T) {
	t.Parallel()
	report := examine(t, kit.StoreConfig{}, nil, asManager)
	for _, s := range store.Builtin().Services(nil) {
		if s.Mutating {
			continue
		}
		// The customer who is the sample need not be in a group, and the sandbox starts without zones and translations.
		mayBeEmpty := slices.Contains([]string{"customers.groups", "shipping.zones", "translations.get"}, s.Name)
		if check := report.named(t, "reply "+s.Name); check.Status != OK && (!mayBeEmpty || check.Detail != "the store has no row to compare") {
			t.Errorf("%+v", check)
		}
	}
}

func TestAMissingModuleIsSkipped(t *testing.T) {
	t.Parallel()
	report := examine(t, kit.StoreConfig{WithoutModules: true}, nil, asManager)
	kit.Equal(t, "failures", report.Count(Failed), 0)
	kit.Equal(t, "tools", report.named(t, "tools").Detail, "45 would be served")
	for _, e := range store.Builtin().Entries {
		if e.Module != "" && !e.Mutating {
			kit.Equal(t, e.Name, report.named(t, "reply "+e.Name), skipped("reply "+e.Name, "the store does not name the module "+e.Module))
		}
	}
}

func TestRoutesThatAToolReachesIndirectlyCount(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ route, tool string }{
		"a period": {"/api/admin/store", "daily_briefing"},
		"a finder": {"/api/products/sku/{sku}", "take_order"},
		"find":     {"/api/admin/categories", "update_product"},
		"a record": {"/api/admin/products/{id}/media", "launch_product"},
		"a module": {"/api/admin/x/reviews", "list_reviews"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := examine(t, kit.StoreConfig{Wrap: rewrite(`"`+c.route+`"`, `"/gone"`)}, []string{"store.operate"}, asManager).named(t, "routes")
			kit.Equal(t, got.Detail, got.Status, Failed)
			kit.Contains(t, got.Detail+got.Fix, "GET "+c.route, c.tool)
		})
	}
}

func TestAnUnknownTimeZoneFails(t *testing.T) {
	t.Parallel()
	got := examine(t, kit.StoreConfig{Wrap: rewrite(`"timezone":"`, `"timezone":"Mars/`)}, []string{"store.operate"}, nil).named(t, "reply store.period")
	kit.Equal(t, got.Detail, got.Status, Failed)
}
