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
	// profile is nil if Profile names none, or one that is missing.
	profile *registry.Profile
}

func (d *Dispatcher) bind(tools *registry.Set, caller auth.Caller) boundCaller {
	caller.Caller = auth.Limit(caller.Caller, d.cfg.Rights)
	caller.Profile = cmp.Or(caller.Profile, d.cfg.Profile)
	bound := boundCaller{Caller: caller}
	if caller.Profile == "" {
		return bound
	}
	// permit refuses a caller whose profile is missing.
	if bound.profile, _ = tools.Profile(caller.Profile); bound.profile != nil {
		bound.Caller.Caller = auth.Limit(caller.Caller, bound.profile.Rights)
	}
	return bound
}

// find returns the tool that a call names, or nil. A profile reaches into every toolset.
func (c boundCaller) find(tools *registry.Set, name string) *registry.Tool {
	if c.Profile != "" {
		return tools.Enabled(name)
	}
	return tools.Tool(name)
}

// permit is the one place that decides whether a caller may see and call a tool.
func (d *Dispatcher) permit(tool *registry.Tool, caller boundCaller) *policy.Refusal {
	switch {
	case tool.Mutating && d.cfg.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "the tool %s is not available: it writes, and this server is read-only", tool.Name)
	case caller.Unverified != nil:
		return policy.Refusef(policy.UnverifiedCaller, "%v", caller.Unverified)
	case caller.Profile != "" && caller.profile == nil:
		return policy.Refusef(policy.NoProfile, "%s is bound to the profile %s, which this server does not have; tell a person", caller.ID, caller.Profile)
	case caller.profile != nil && !caller.profile.Has(tool.Name):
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
	// The store sees the bootstrap credential, so only the file vouches for such a route's rights.
	if caller.Key != nil && caller.Key.Profile == "" && tool.Uncatalogued() && !slices.Contains(caller.Key.AllowTools, tool.Name) {
		return policy.Refusef(policy.MissingRight,
			"the tool %s calls a route outside the catalogue, so %s needs to be made with --allow-tool %[1]s", tool.Name, caller.ID)
	}
	return nil
}
