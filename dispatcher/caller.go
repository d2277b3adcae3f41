package dispatcher

import (
	"cmp"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A boundCaller is a caller under the server's settings and one set of profiles.
type boundCaller struct {
	auth.Caller
	// profile has no tool if the caller's own is missing, which isMissing then says.
	profile   *registry.Profile
	isMissing bool
}

func (d *Dispatcher) bind(tools *registry.Set, caller auth.Caller) boundCaller {
	caller.Caller = auth.Limit(caller.Caller, d.cfg.Rights)
	caller.Profile = cmp.Or(caller.Profile, d.cfg.Profile)
	profile, err := tools.Profile(caller.Profile)
	if err != nil {
		return boundCaller{Caller: caller, profile: &registry.Profile{Name: caller.Profile}, isMissing: true}
	}
	if !profile.AllTools {
		caller.Caller = auth.Limit(caller.Caller, profile.Rights)
	}
	return boundCaller{Caller: caller, profile: profile}
}

// find returns the tool that a call names, or nil. A profile that names its tools reaches into every toolset.
func (c boundCaller) find(tools *registry.Set, name string) *registry.Tool {
	if c.profile.AllTools {
		return tools.Tool(name)
	}
	return tools.Enabled(name)
}

// permit is the one place that decides whether a caller may see and call a tool.
func (d *Dispatcher) permit(tool *registry.Tool, caller boundCaller) *policy.Refusal {
	switch {
	case tool.Mutating && d.cfg.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "the tool %s is not available: it writes, and this server is read-only", tool.Name)
	case caller.Unverified != nil:
		return policy.Refusef(policy.UnverifiedCaller, "%v", caller.Unverified)
	case caller.isMissing:
		return policy.Refusef(policy.NoProfile, "%s is bound to the profile %s, which this server does not have; tell a person", caller.ID, caller.Profile)
	case !caller.profile.Has(tool.Name):
		return policy.Refusef(policy.NotInProfile, "the tool %s is not available: the profile %s does not have it", tool.Name, caller.Profile)
	case tool.Mutating && caller.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "the tool %s is not available: it writes, and %s is read-only", tool.Name, caller.ID)
	}
	for _, right := range tool.Rights {
		switch {
		case d.cfg.Rights != nil && !slices.Contains(d.cfg.Rights, right):
			return policy.Refusef(policy.MissingRight, "this server grants nobody the right %s, which the tool %s needs", right, tool.Name)
		case !caller.Has(right):
			return policy.Refusef(policy.MissingRight, "%s lacks the right %s, which the tool %s needs", caller.ID, right, tool.Name)
		}
	}
	// The store sees the admin token, so only the file vouches for such a route's rights. Somebody must have chosen it for this key.
	key := caller.Key
	if key != nil && (key.Profile == "" || caller.profile.AllTools) && tool.Uncatalogued() && !slices.Contains(key.AllowTools, tool.Name) {
		return policy.Refusef(policy.MissingRight,
			"the tool %s calls a route outside the catalogue, so %s needs to be made with --allow-tool %[1]s", tool.Name, caller.ID)
	}
	return nil
}
