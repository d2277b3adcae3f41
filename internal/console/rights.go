package console

import (
	"cmp"
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func isPerson(viewer service.Caller) bool { return viewer.Kind == service.KindUser }

func actorOf(viewer service.Caller) audit.Actor { return audit.Actor{ID: viewer.ID, Transport: "http"} }

func require(viewer service.Caller, rights []string, what string) error {
	for _, right := range rights {
		if !viewer.Has(right) {
			return auth.Forbidden("%s lacks the right %s, which %s needs", viewer.ID, right, what)
		}
	}
	return nil
}

func holds(viewer service.Caller, rights []string) bool { return require(viewer, rights, "") == nil }

// anyone has every right, so that only the server's own settings hold tools back.
var anyone = service.Caller{ID: "anyone", AllRights: true}

// tools returns those on offer. Their Shop is that of the store which it is asked in.
func (c *Console) tools(ctx context.Context) *registry.Set { return c.toolsFor(ctx, anyone, "") }

func (c *Console) toolsFor(ctx context.Context, caller service.Caller, profile string) *registry.Set {
	return c.Dispatcher.Tools(auth.With(ctx, auth.Caller{Caller: caller, Profile: profile}))
}

// usable returns the tools that a holder of the profile could call in this store.
func (c *Console) usable(ctx context.Context, caller service.Caller, profile string) []*registry.Tool {
	return c.toolsFor(ctx, caller, profile).InStore(ctx).Served()
}

func (c *Console) usableByKey(ctx context.Context, key ledger.Key) []*registry.Tool {
	return c.usable(ctx, holderOf(key), key.Profile)
}

func holderOf(key ledger.Key) service.Caller {
	holder := anyone
	holder.ReadOnly = key.ReadOnly
	if key.Profile == "" || len(key.Rights) > 0 {
		holder = auth.Limit(holder, append([]string{}, key.Rights...))
	}
	return holder
}

// everyTool returns those that are served or that a profile offers, by name.
func (c *Console) everyTool(ctx context.Context) []*registry.Tool {
	tools := c.usable(ctx, anyone, "")
	for _, profile := range c.tools(ctx).Profiles() {
		tools = append(tools, c.usable(ctx, anyone, profile.Name)...)
	}
	slices.SortFunc(tools, func(a, b *registry.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(tools)
}

// rightsAtStake returns those of the picked tools, of all that could run on this store. It ignores
// this server's --read-only, --rights and --disable, since other servers may share the trail.
func rightsAtStake(ctx context.Context, tools *registry.Set, pick func(*registry.Tool) bool) []string {
	atStake := func(t *registry.Tool) bool { return isOffered(tools, t) && pick(t) }
	return rightsOf(tools.Everything().InStore(ctx).Only(atStake).Served())
}

// isOffered reports whether the tool's toolset is on, or a profile has it.
func isOffered(tools *registry.Set, t *registry.Tool) bool {
	return !slices.Contains(tools.Off(), t.Toolset) || slices.ContainsFunc(tools.Profiles(), func(p *registry.Profile) bool { return p.Has(t.Name) })
}

func (c *Console) rightsOfAllWriters(ctx context.Context) []string {
	return rightsAtStake(ctx, c.tools(ctx), func(t *registry.Tool) bool { return t.Mutating })
}

// rightsOfKey takes a profile that this server lacks to have every tool.
func (c *Console) rightsOfKey(ctx context.Context, key ledger.Key) []string {
	tools := c.tools(ctx)
	profile, _ := tools.Profile(key.Profile)
	holder := holderOf(key)
	return rightsAtStake(ctx, tools, func(t *registry.Tool) bool {
		has := profile == nil || profile.Has(t.Name)
		return has && holds(holder, t.Rights) && (!t.Mutating || !holder.ReadOnly)
	})
}

func rightsOf(tools []*registry.Tool) (rights []string) {
	for _, tool := range tools {
		rights = append(rights, tool.Rights...)
	}
	slices.Sort(rights)
	return slices.Compact(rights)
}

// writes leaves an undo out, since that can only take back what another tool did.
func writes(tools []*registry.Tool) bool {
	return slices.ContainsFunc(tools, func(t *registry.Tool) bool { return t.Mutating && !t.Undoes() })
}
