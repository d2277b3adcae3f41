package dispatcher

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A call holds what the steps hand to each other.
type call struct {
	d       *Dispatcher
	tools   *registry.Set
	tool    *registry.Tool
	peer    Peer
	started time.Time

	raw        json.RawMessage
	sent       map[string]any // the arguments as written
	unreadable error          // why there are none
	key        string
	dryRun     bool
	scope      expression.Scope
	subject    string
	input      map[string]any
	claim      audit.Claim
	row        *audit.Row // set once it is durable
	reply      service.Reply
}

// An ending is an answer and what the trail says of it.
type ending struct {
	Answer
	outcome audit.Outcome
	reason  string
}

// A step returns nil to go on.
type step func(*call, context.Context) *ending

// run is the path of a call.
func (c *call) run(ctx context.Context) *ending {
	if end := c.walk(ctx, (*call).permit, (*call).readArguments, (*call).replay); end != nil {
		return end
	}
	for wait := time.Millisecond; ; wait = min(2*wait, 200*time.Millisecond) {
		end := c.walk(ctx, (*call).lookUp, (*call).buildRequest, (*call).checkGuards, (*call).weighPolicy,
			(*call).admit, (*call).callService, (*call).shapeResult)
		if end.reason != reasonBusy || time.Since(c.started) > patience {
			return c.unlessReplayed(ctx, end)
		}
		// Another write got to the looked-up record first, so look again.
		time.Sleep(wait + rand.N(wait))
	}
}

// patience is how long a call waits for others on the same record or key.
const patience = 20 * time.Second

func (c *call) walk(ctx context.Context, steps ...step) *ending {
	for _, s := range steps {
		if end := s(c, ctx); end != nil {
			return end
		}
	}
	return nil
}

// The reason codes of our own refusals. A store's refusal keeps its own code.
const (
	reasonReadOnly     = "read_only"
	reasonMissingRight = "missing_right"
	reasonUnverified   = "unverified_caller"
	reasonRate         = "rate_limited"
	reasonArguments    = "invalid_arguments"
	reasonKeyReused    = "idempotency_conflict"
	reasonRepeat       = "repeat_in_doubt"
	reasonLookup       = "lookup_failed"
	reasonRequest      = "invalid_request"
	reasonGuard        = "guard"
	reasonPolicy       = "policy_failed"
	reasonBudget       = "budget"
	reasonDenied       = "approval_denied"
	reasonBusy         = "busy"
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

func (e *ending) recordedAs(outcome audit.Outcome) *ending {
	e.outcome = outcome
	return e
}

func (c *call) buildRequest(context.Context) *ending {
	var err error
	if c.input, err = c.tool.Request.Build(c.scope, c.sent); err != nil {
		return refuse(reasonRequest, "%v", err)
	}
	return nil
}

// hash names a list of JSON values. Hashes are stored, so the form must not change.
func hash(values ...any) string {
	sum := sha256.Sum256(jsonvalue.MustEncode(values))
	return hex.EncodeToString(sum[:16])
}
