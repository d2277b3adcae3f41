package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const serviceTimeout = 30 * time.Second

var errPanic = errors.New("the service panicked; the server's log has the details")

// invoke calls a service, and turns its panic into an error.
func (c *call) invoke(ctx context.Context, s *registry.Contract, input map[string]any) (reply service.Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	defer func() {
		if r := recover(); r != nil {
			c.d.cfg.Logger.Error("a service panicked", "tool", c.tool.Name, "panic", c.private(fmt.Sprint(r)), "stack", string(debug.Stack()))
			err = errPanic
		}
	}()
	return s.Call(ctx, input)
}

func (c *call) callService(ctx context.Context) *ending {
	var err error
	c.reply, err = c.invoke(ctx, c.tool.Request.Service, c.input)
	if err == nil {
		return nil
	}
	var refusal *service.Error
	unanswered := errors.Is(err, service.ErrOutcomeUnknown) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
	switch {
	case errors.Is(err, errPanic):
		return c.inDoubt(reasonPanic, err)
	case unanswered:
		return c.inDoubt(reasonNoAnswer, err)
	case errors.As(err, &refusal):
		return refuse(refusal.Code, "%v", refusal)
	}
	return refuse(reasonService, "%v", err)
}

// inDoubt ends a call that may have taken effect.
func (c *call) inDoubt(reason string, err error) *ending {
	if !c.tool.Mutating {
		return refuse(reason, "%v", err)
	}
	if !errors.Is(err, service.ErrOutcomeUnknown) {
		err = fmt.Errorf("%w: %w", service.ErrOutcomeUnknown, err)
	}
	end := refuse(reason, "%v. The change may or may not have been made, and it was not retried. "+
		"Read the record to check before you repeat it. This call is row %d of the trail.", err, c.row.ID)
	end.outcome = audit.Unknown
	return end
}
