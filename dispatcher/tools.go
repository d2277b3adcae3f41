package dispatcher

import (
	"context"
	"fmt"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// served is one set of tools, for as long as it is served.
type served struct {
	tools, previous *registry.Set
	// replaced closes when another set takes its place.
	replaced chan struct{}
	// adopted holds the stores whose ledger is in line with the tools.
	adopted sync.Map
}

// Swap serves another set. Running calls finish on the one they began with.
// The approvals of a tool whose file has changed end for good.
func (d *Dispatcher) Swap(ctx context.Context, tools *registry.Set) {
	next := &served{tools: tools, replaced: make(chan struct{})}
	d.mu.Lock()
	if old := d.served.Load(); old != nil {
		next.previous = old.tools
		defer close(old.replaced)
	}
	d.served.Store(next)
	d.mu.Unlock()
	d.metrics.announce(ctx, next.tools)

	database := d.trail.DB()
	for _, store := range database.Stores() {
		if err := d.adopt(database.Within(ctx, store), next); err != nil {
			d.log.Warn("the ledger was not brought in line with the tools; the next write tries again", "error", err)
		}
	}
}

// adopt does its work once for each set and store. Inside an app, a store is
// first seen when it calls.
func (d *Dispatcher) adopt(ctx context.Context, s *served) error {
	store, err := d.trail.DB().StoreOf(ctx)
	if _, done := s.adopted.Load(store); done || err != nil {
		return err
	}
	warnings, err := d.ledger.Adopt(context.WithoutCancel(ctx), s.tools, s.previous)
	if err != nil {
		return err
	}
	gains, err := d.gains(context.WithoutCancel(ctx), s.tools)
	if err != nil {
		return err
	}
	if _, done := s.adopted.LoadOrStore(store, true); !done {
		for _, warning := range append(warnings, gains...) {
			d.log.Warn(warning)
		}
	}
	return nil
}

// Swapped returns a channel that closes at the next Swap.
func (d *Dispatcher) Swapped() <-chan struct{} { return d.served.Load().replaced }

// Registry returns the whole set that is being served.
func (d *Dispatcher) Registry() *registry.Set { return d.served.Load().tools }

// Tools returns those that the context's caller may call.
func (d *Dispatcher) Tools(ctx context.Context) *registry.Set {
	tools := d.served.Load().tools
	caller := d.bind(tools, auth.From(ctx))
	offered := tools.For(caller.profile).ForCaller(caller.Caller.Caller).Asking(func(ctx context.Context) (registry.Shop, error) { return d.shop(ctx, tools), nil })
	return offered.Only(func(tool *registry.Tool) bool { return d.permit(tool, caller) == nil })
}

// Listings returns the caller's tools, each described with the limits that bind it now.
func (d *Dispatcher) Listings(ctx context.Context) []registry.Listing {
	// The tools stay listed while the trail is down, with the figures of their files.
	briefly, cancel := context.WithTimeout(ctx, shopTimeout)
	defer cancel()
	adjustments, _ := d.ledger.Adjustments(briefly)
	return d.Tools(ctx).Adjusted(ctx, adjustments).List(ctx)
}

// Writes reports whether name is a tool that changes something.
func (d *Dispatcher) Writes(name string) bool {
	tool := d.served.Load().tools.Enabled(name)
	return tool != nil && tool.Mutating
}

func (d *Dispatcher) unknownTool(ctx context.Context, name string) *policy.Refusal {
	message := "unknown tool " + jsonvalue.Show(name)
	if tool := d.served.Load().tools.Enabled(name); tool != nil {
		message += fmt.Sprintf("; it is in the toolset %q, which is not served unless --toolsets names it", tool.Toolset)
	} else if near := suggest.Nearest(name, d.Tools(ctx).Names()); near != "" {
		message += fmt.Sprintf("; did you mean %q?", near)
	}
	return &policy.Refusal{Reason: policy.UnknownTool, Message: message}
}
