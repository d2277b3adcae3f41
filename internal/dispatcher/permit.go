package dispatcher

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// bar is the one place that decides whether a peer may see and call a tool.
func (d *Dispatcher) bar(tool *registry.Tool, peer Peer) *ending {
	caller := peer.Caller
	switch {
	case tool.Mutating && d.cfg.ReadOnly:
		return refuse(reasonReadOnly, "the tool %s is not available: it writes, and this server is read-only", tool.Name).as(NotFound)
	case peer.Unverified != nil:
		return refuse(reasonUnverified, "%v", peer.Unverified)
	case tool.Mutating && caller.ReadOnly:
		return refuse(reasonReadOnly, "the tool %s is not available: it writes, and %s is read-only", tool.Name, caller.ID).as(NotFound)
	}
	for _, right := range tool.Rights {
		switch {
		case d.cfg.Rights != nil && !slices.Contains(d.cfg.Rights, right):
			return refuse(reasonMissingRight, "this server grants nobody the right %s, which the tool %s needs", right, tool.Name).as(Forbidden)
		case !caller.Has(right):
			return refuse(reasonMissingRight, "%s lacks the right %s, which the tool %s needs", caller.ID, right, tool.Name).as(Forbidden)
		}
	}
	// The store sees the bootstrap credential, so only the file vouches for such a route's rights.
	if caller.Kind == service.KindKey && tool.Uncatalogued() && !slices.Contains(peer.AllowTools, tool.Name) {
		return refuse(reasonMissingRight, "the tool %s calls a route outside the catalogue, so %s needs to be made with --allow-tool %[1]s", tool.Name, caller.ID).as(Forbidden)
	}
	return nil
}

func (c *call) permit(ctx context.Context) *ending {
	// An error here fails the call at the trail, with a better message.
	store, _ := c.d.cfg.Trail.StoreOf(ctx)
	if wait := c.d.rates.take(store, c.peer.Caller.ID); wait > 0 {
		return refuse(reasonRate, "rate_limited: %s may make %d calls a minute; nothing was changed, retry after %s", c.peer.Caller.ID, c.d.cfg.Rate, wait)
	}
	return c.d.bar(c.tool, c.peer)
}

// Capped returns the caller with only those rights that the server grants anyone.
func (d *Dispatcher) Capped(caller service.Caller) service.Caller {
	if d.cfg.Rights == nil {
		return caller
	}
	return Limit(caller, d.cfg.Rights)
}

// Limit returns the caller with those of the rights that it holds.
func Limit(caller service.Caller, rights []string) service.Caller {
	held := slices.DeleteFunc(slices.Clone(rights), func(right string) bool { return !caller.Has(right) })
	caller.Rights, caller.AllRights = held, false
	return caller
}
