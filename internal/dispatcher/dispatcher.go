// Package dispatcher is the one path of a tool call, whichever door it came
// through. It knows neither HTTP nor MCP.
package dispatcher

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Config holds the settings that every door shares.
type Config struct {
	Trail    *audit.Trail
	ReadOnly bool
	// IgnoreArguments are dropped from calls to tools that do not declare them.
	IgnoreArguments []string
	// Rights caps every caller's; nil is no cap.
	Rights []string
	// Rate is each caller's calls a minute; 0 or less is no limit.
	Rate int
	// OnHold is told of each new approval. It must not block.
	OnHold func(audit.Approval)
	// OnEnd is told of each call once it is recorded.
	OnEnd  func(ctx context.Context, tool string, outcome audit.Outcome, took time.Duration)
	Logger *slog.Logger
}

// A Dispatcher runs calls. It is safe for concurrent use.
type Dispatcher struct {
	cfg   Config
	tools atomic.Pointer[registry.Set]
	rates rates
	// open is held shared by each running call.
	open   sync.RWMutex
	closed bool
}

// New returns a dispatcher that serves tools.
func New(tools *registry.Set, cfg Config) *Dispatcher {
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	d := &Dispatcher{cfg: cfg, rates: rates{perMinute: cfg.Rate, callers: map[[2]string]*rate.Limiter{}}}
	d.tools.Store(tools)
	return d
}

// A Peer is who is at the other end of a door.
type Peer struct {
	Caller            service.Caller
	Transport, Client string
	// Secret is the credential presented; it is kept off the trail.
	Secret string
	// Unverified says why the caller's rights are not known. It refuses the call.
	Unverified error
	// AllowTools are those of a key.
	AllowTools []string
}

// Anyone is a peer that only the server's own settings hold back.
var Anyone = Peer{Caller: service.Caller{AllRights: true}}

// A Status says how a call ended.
type Status uint8

// The statuses.
const (
	// Succeeded answers carry JSON, all others a message.
	Succeeded Status = iota
	// Failed is for the agent to read and act on.
	Failed
	// Forbidden means a missing right.
	Forbidden
	// NotFound means an unknown tool, or one that read-only mode withholds.
	NotFound
)

// An Answer is the end of a call.
type Answer struct {
	Status  Status
	JSON    json.RawMessage
	Message string
}

// Tools returns the set being served.
func (d *Dispatcher) Tools() *registry.Set { return d.tools.Load() }

// Swap serves another set. Running calls finish on the one they began with.
func (d *Dispatcher) Swap(tools *registry.Set) { d.tools.Store(tools) }

// Visible returns the tools that the caller may call.
func (d *Dispatcher) Visible(peer Peer) []*registry.Tool {
	return slices.DeleteFunc(slices.Clone(d.Tools().Served), func(t *registry.Tool) bool { return d.bar(t, peer) != nil })
}

// Mutates reports whether name is a tool that writes.
func (d *Dispatcher) Mutates(name string) bool {
	tool := d.Tools().Tool(name)
	return tool != nil && tool.Mutating
}

// Close waits for the running calls and refuses later ones.
func (d *Dispatcher) Close() {
	d.open.Lock()
	defer d.open.Unlock()
	d.closed = true
}

// Call runs the named tool.
func (d *Dispatcher) Call(ctx context.Context, peer Peer, name string, arguments json.RawMessage) Answer {
	d.open.RLock()
	defer d.open.RUnlock()
	if d.closed {
		return Answer{Status: Failed, Message: "the server is shutting down; nothing was changed"}
	}
	tools := d.Tools()
	tool := tools.Tool(name)
	if tool == nil {
		return d.unknownTool(name, peer)
	}
	peer.Caller = d.Capped(peer.Caller)
	ctx = service.WithCaller(ctx, peer.Caller)
	if tool.Mutating {
		// A client that hangs up must not cut a write in half.
		ctx = context.WithoutCancel(ctx)
	}
	c := &call{d: d, tools: tools, tool: tool, peer: peer, raw: arguments, started: time.Now()}
	c.sent, c.unreadable = parseArguments(arguments)
	end := c.run(ctx)
	c.record(ctx, end)
	if d.cfg.OnEnd != nil {
		d.cfg.OnEnd(ctx, tool.Name, end.outcome, time.Since(c.started))
	}
	return end.Answer
}

func (d *Dispatcher) unknownTool(name string, peer Peer) Answer {
	names := map[string]bool{}
	for _, t := range d.Visible(peer) {
		names[t.Name] = true
	}
	message := "unknown tool " + jsonvalue.Show(name)
	if near := suggest.Nearest(name, slices.Collect(maps.Keys(names))); near != "" {
		message += fmt.Sprintf("; did you mean %q?", near)
	}
	return Answer{Status: NotFound, Message: message}
}
