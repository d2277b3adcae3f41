package dispatcher

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A call holds what the steps hand to each other.
type call struct {
	d       *Dispatcher
	tool    *registry.Tool
	peer    Peer
	started time.Time

	raw        json.RawMessage
	sent       map[string]any // the arguments as written
	unreadable error          // why there are none
	scope      expression.Scope
	input      map[string]any
	row        *audit.Row // set once a pending row is durable
	reply      service.Reply
}

// An ending is an answer and what the trail says of it.
type ending struct {
	Answer
	outcome audit.Outcome
	reason  string
}

// steps is the path of a call. A step returns nil to go on.
var steps = []func(*call, context.Context) *ending{
	(*call).permit,
	(*call).readArguments,
	(*call).buildRequest,
	(*call).openRow,
	(*call).callService,
	(*call).shapeResult,
}

func (c *call) run(ctx context.Context) (end *ending) {
	for i := 0; end == nil; i++ {
		end = steps[i](c, ctx)
	}
	return end
}

// The reason codes of our own refusals. A store's refusal keeps its own code.
const (
	reasonReadOnly     = "read_only"
	reasonMissingRight = "missing_right"
	reasonUnverified   = "unverified_caller"
	reasonArguments    = "invalid_arguments"
	reasonRequest      = "invalid_request"
	reasonNoTrail      = "trail_unavailable"
	reasonService      = "service_error"
	reasonPanic        = "panic"
	reasonNoAnswer     = "no_answer"
	reasonResult       = "result_failed"
	reasonTooLarge     = "result_too_large"
)

func refuse(reason, format string, args ...any) *ending {
	return &ending{Answer{Status: Failed, Message: fmt.Sprintf(format, args...)}, audit.Error, reason}
}

func (e *ending) as(status Status) *ending {
	e.Status = status
	return e
}

// bar is the one place that decides whether a caller may see and call a tool.
func (d *Dispatcher) bar(tool *registry.Tool, caller service.Caller) *ending {
	if tool.Mutating && d.cfg.ReadOnly {
		return refuse(reasonReadOnly, "the tool %s is not available: it writes, and this server is read-only", tool.Name).as(NotFound)
	}
	for _, right := range tool.Rights {
		if !caller.Has(right) {
			return refuse(reasonMissingRight, "%s lacks the right %s, which the tool %s needs", caller.ID, right, tool.Name).as(Forbidden)
		}
	}
	return nil
}

func (c *call) permit(context.Context) *ending {
	barred := c.d.bar(c.tool, c.peer.Caller)
	if c.peer.Unverified != nil && (barred == nil || barred.reason != reasonReadOnly) {
		return refuse(reasonUnverified, "%v", c.peer.Unverified)
	}
	return barred
}

func (c *call) buildRequest(context.Context) *ending {
	var err error
	if c.input, err = c.tool.Request.Build(c.scope, c.sent); err != nil {
		return refuse(reasonRequest, "%v", err)
	}
	return nil
}
