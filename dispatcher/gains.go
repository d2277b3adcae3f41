package dispatcher

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// gains says what each profile in use can do that it could not when it was last
// served. An upgrade widens an included profile without any edit.
func (d *Dispatcher) gains(ctx context.Context, tools *registry.Set) (lines []string, err error) {
	if tools.IsVisiting() {
		return nil, nil
	}
	now, texts := map[string]powers.Powers{}, map[string]string{}
	for _, profile := range tools.Profiles() {
		now[profile.Name] = powers.Of(tools, profile)
		texts[profile.Name] = string(jsonvalue.MustEncode(now[profile.Name]))
	}
	earlier, err := d.ledger.SwapPowers(ctx, texts)
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	keys, err := d.keyring.Keys(ctx)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		isHeld := slices.ContainsFunc(keys, func(k auth.Key) bool { return k.Profile == name && k.Status() == "active" })
		var old powers.Powers
		if (!isHeld && name != d.cfg.Profile) || json.Unmarshal([]byte(earlier[name]), &old) != nil {
			continue
		}
		for _, change := range powers.Diff(old, now[name]) {
			if change.Wider {
				lines = append(lines, "a profile in use is wider than when it was last served: "+change.String())
			}
		}
	}
	return lines, err
}
