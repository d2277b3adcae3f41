package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// customRole names the role of callers made by NewSession and NewKey, whose
// rights are stored with their credential.
const customRole = "custom"

// Each list is what a role holds beyond the one before it.
var (
	staffRights = []string{
		"catalog.read", "inventory.read", "discounts.read", "collections.read", "categories.read",
		"media.read", "pricing.read", "groups.read", "taxes.read", "locations.read",
		"orders.read", "orders.write", "orders.fulfill",
		"customers.read", "reports.read", "carts.read", "payouts.read",
	}
	managerRights = []string{
		"catalog.write", "inventory.write", "discounts.write", "collections.write", "categories.write",
		"media.write", "pricing.write", "groups.write", "orders.refund",
	}
	ownerRights = []string{
		"taxes.write", "locations.write", "team.read", "team.write", "shipping.read", "shipping.write",
		"channels.read", "channels.write", "plugins.read", "plugins.write",
		"notifications.read", "notifications.write", "roles.write", "data.export", "data.import",
		"store.operate", "store.write", "apikeys.read", "apikeys.write", "vendors.read",
	}
	// The rights that the modules in shopModules declare.
	staffModuleRights   = []string{"reviews.read", "contact.read", "abandonment.read"}
	managerModuleRights = []string{"reviews.moderate", "contact.reply", "abandonment.contact", "abandonment.suppress"}
	moduleRights        = slices.Concat(staffModuleRights, managerModuleRights, []string{"contact.write", "abandonment.automate"})

	mcpRights = []string{"agent.dispatch", "agent.read"}
)

func (s *Store) allRights() []string {
	all := slices.Concat(staffRights, managerRights, ownerRights)
	if !s.withoutModules {
		all = append(all, moduleRights...)
	}
	if s.mcpModule {
		all = append(all, mcpRights...)
	}
	return all
}

// rightsOf is worked out on each request, because the same file may be opened
// with and without modules.
func (s *Store) rightsOf(who superuser) []string {
	held := who.Rights
	switch who.Role {
	case "owner":
		held = s.allRights()
	case "manager":
		held = slices.Concat(staffRights, managerRights, staffModuleRights, managerModuleRights)
	case "staff":
		held = slices.Concat(staffRights, staffModuleRights)
	}
	all := s.allRights()
	held = slices.DeleteFunc(append([]string{}, held...), func(right string) bool { return !slices.Contains(all, right) })
	slices.Sort(held)
	return held
}

// checkRights returns the rights sorted and without repeats.
func (s *Store) checkRights(rights []string) ([]string, error) {
	all := s.allRights()
	for _, right := range rights {
		switch {
		case slices.Contains(all, right):
		case slices.Contains(mcpRights, right):
			return nil, fmt.Errorf("the sandbox has the right %q only with Config.MCPModule", right)
		default:
			slices.Sort(all)
			return nil, fmt.Errorf("the sandbox has no right %q; it has %s", right, strings.Join(all, ", "))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rights))), nil
}
