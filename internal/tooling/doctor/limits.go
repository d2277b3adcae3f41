package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// limits finds the callers who can write with no limit, and those whose profile is missing.
func (d doctor) limits(set *registry.Set, keys []auth.Key) Check {
	const name = "limits"
	if set == nil {
		return skipped(name, "the tools did not load; see above")
	}
	holders := map[string][]string{d.serverProfile(): nil}
	for _, key := range keys {
		if key.Status() == "active" && !key.ReadOnly {
			profile := cmp.Or(key.Profile, d.serverProfile())
			holders[profile] = append(holders[profile], key.CallerID())
		}
	}
	var warnings []string
	for _, profileName := range slices.Sorted(maps.Keys(holders)) {
		profile, err := set.Profile(profileName)
		who := ""
		if callers := holders[profileName]; callers != nil {
			who = " (" + strings.Join(callers, ", ") + ")"
		}
		if err != nil {
			return failed(name, err.Error()+who, "add that profile to the folder, or revoke its keys")
		}
		if warning := powers.Warning(profile); warning != "" && !d.ReadOnly {
			warnings = append(warnings, warning+who)
		}
	}
	if warnings == nil {
		return passed(name, "nobody can write with no limit")
	}
	return Check{name, Warning, strings.Join(warnings, "\n"), "add limits for what the explain command lists as unbounded, or use another profile"}
}

// serverProfile binds callers who have no other.
func (d doctor) serverProfile() string { return cmp.Or(d.Profile, registry.DefaultProfile) }
