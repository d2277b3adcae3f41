// Package dispatcher runs tool calls, whichever door they came through. Each
// call is planned, decided and applied, and leaves a row on the trail. The
// package knows neither HTTP nor MCP.
package dispatcher

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Config holds the settings that every door shares. Only Trail is required.
// Write it with field names: later releases may add fields.
type Config struct {
	// Trail also holds budgets and approvals. Close it after the dispatcher.
	Trail *audit.Trail
	// ReadOnly withholds every mutating tool.
	ReadOnly bool
	// Rights caps those of every caller. Nil is no cap.
	Rights []string
	// Profile binds every caller who has none of their own. The default is "default",
	// and "unrestricted" writes with no limit.
	Profile string
	// Rate is how many calls a minute each caller may make. 0 or less is no limit.
	Rate int
	// IgnoreArguments are dropped from calls to tools that do not declare them.
	IgnoreArguments []string
	// MaxResult lowers the size of a result, in bytes, from 100,000.
	MaxResult int
	// ApprovalLink returns where a person can decide an approval, or "".
	ApprovalLink func(ctx context.Context, approval int64) string
	// OnHold is told of each new approval. It must not block.
	OnHold func(*HeldError)
	// AsServer gives a context the server's own credential for the store, if there is one. It is used to
	// settle writes of unknown outcome. Nil is for tools that were loaded with a token.
	AsServer func(context.Context) (_ context.Context, hasCredential bool)
	// TracerProvider gets a span for each call. Nil makes none.
	TracerProvider trace.TracerProvider
	// MeterProvider gets the counts and times of calls. Nil records none.
	MeterProvider metric.MeterProvider
	// Logger gets a line for each call. Nil logs nothing.
	Logger *slog.Logger
}

// A Dispatcher is safe for concurrent use.
type Dispatcher struct {
	cfg     Config
	log     *slog.Logger
	trail   *audit.Trail
	ledger  *ledger.Ledger
	keyring *auth.Keyring
	metrics *metrics
	settler *settler
	copies  query.Copies

	served atomic.Pointer[served]
	rates  rates
	shops  shops
	floods floods
	large  *inflight.Pool
	queues queues
	// defaultHint says once how to choose another profile.
	defaultHint sync.Once

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// New returns a dispatcher that serves tools.
func New(ctx context.Context, tools *registry.Set, cfg Config) (*Dispatcher, error) {
	if tools == nil || cfg.Trail == nil {
		return nil, errors.New("a dispatcher needs tools and a trail")
	}
	if cfg.MaxResult = cmp.Or(cfg.MaxResult, maxResult); cfg.MaxResult < minResult || cfg.MaxResult > maxResult {
		return nil, fmt.Errorf("the largest result must be from %d to %d bytes", minResult, maxResult)
	}
	cfg.Profile = cmp.Or(cfg.Profile, registry.DefaultProfile)
	if _, err := tools.Profile(cfg.Profile); err != nil {
		return nil, err
	}
	metrics, err := newMetrics(cfg.MeterProvider)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		cfg:     cfg,
		log:     cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)),
		trail:   cfg.Trail,
		metrics: metrics,
		rates:   rates{perMinute: cfg.Rate},
	}
	d.ledger, d.keyring, d.large = ledger.New(d.trail), auth.NewKeyring(d.trail), inflight.NewPool()
	d.copies.Log = d.log
	d.Swap(ctx, tools)
	d.settler = startSettler(d)
	return d, nil
}

// Call runs a tool for the caller that ctx carries (see service.WithCaller), and
// returns its JSON result. An error's text is for the agent to read, and its
// type says what happened:
//
//   - *HeldError: nothing was changed, and a person must approve the call.
//   - *RefusedError: nothing was changed, because this server said no.
//   - *UnknownOutcomeError: the change may or may not have been made.
//   - *PartialError: some changes of a plan were made, and the rest were not.
//   - Any other, often a *service.Error: the store or a Go service said no.
//
// If ctx ends before a write is sent, it is not sent. After that it is finished.
func (d *Dispatcher) Call(ctx context.Context, tool string, arguments json.RawMessage) (result json.RawMessage, err error) {
	refusal := d.withCall(ctx, tool, arguments, func(ctx context.Context, c call) {
		if c.tool.Mutating {
			defer context.AfterFunc(ctx, func() { d.log.Info("a client hung up during a write", "caller", c.caller.ID) })()
		}
		result, err = d.finish(ctx, c, d.run(ctx, c))
	})
	return result, cmp.Or(refusal, err)
}

// Review judges a held call again, for the person who is deciding on it. It is a
// dry run that leaves no row, and takes nothing from the agent's rate.
func (d *Dispatcher) Review(ctx context.Context, tool string, arguments json.RawMessage) *ledger.Review {
	review := new(ledger.Review)
	refusal := d.withCall(ctx, tool, arguments, func(ctx context.Context, c call) {
		c.dryRun, c.reviewed = true, true
		end := d.run(ctx, c)
		if review = cmp.Or(end.review, review); review.Judged.Refusal != nil {
			end.err = review.Judged.Refusal
		}
		review.Refusal = c.publicError(end.err)
	})
	review.Refusal = cmp.Or(refusal, review.Refusal)
	return review
}

// withCall runs do for a call of a tool that exists, while the dispatcher is open.
func (d *Dispatcher) withCall(ctx context.Context, tool string, arguments json.RawMessage, do func(context.Context, call)) error {
	if !d.enter() {
		return exported(errShuttingDown)
	}
	defer d.running.Done()
	served := d.served.Load()
	caller := d.bind(served.tools, auth.From(ctx))
	found := caller.find(served.tools, tool)
	if found == nil && caller.Unverified != nil {
		// Its own profile, which is not known, may have the tool.
		return exported(policy.Refusef(policy.UnverifiedCaller, "%v", caller.Unverified))
	} else if found == nil {
		return exported(d.unknownTool(ctx, tool))
	}
	ctx = service.WithCaller(ctx, caller.Caller.Caller)
	if d.cfg.TracerProvider != nil && caller.Unverified == nil {
		var span trace.Span
		ctx, span = tracing.StartCall(ctx, d.cfg.TracerProvider, found.Name, caller.Transport)
		defer span.End()
	}
	ctx, lease := d.large.Lease(ctx, caller.ID)
	defer lease.Release()
	do(ctx, d.newCall(served, caller, found, arguments))
	return nil
}

// run is the path of every call: plan, decide, apply. A read is a plan with no
// effect, and a dry run and a review stop after the decision.
func (d *Dispatcher) run(ctx context.Context, c call) outcome {
	if end, ended := d.admit(ctx, c); ended {
		return end
	}
	w := &waiter{d: d, c: c}
	defer w.leave()
	for {
		j, err := d.plan(ctx, c, w)
		if err != nil {
			return d.unplanned(ctx, c, err)
		}
		made, err := j.decide(ctx, w)
		switch {
		case err != nil:
			return failure(err).of(j.plan)
		case made.Verdict == policy.Run && !c.dryRun:
			return j.apply(ctx, made)
		case w.settleObstacle(ctx, made):
		case made.Verdict == policy.Wait:
			if err := w.awaitRecords(ctx, made.attempt.Claim.Locks); err != nil {
				return failure(err).of(j.plan)
			}
		case made.Verdict == policy.Replay:
			if end, answered := d.replay(ctx, c, made.Earlier); answered {
				return end
			}
		default:
			return j.notApplied(ctx, made).of(j.plan)
		}
	}
}

var errShuttingDown = policy.Refusef(policy.ShuttingDown, "the server is shutting down")

func (d *Dispatcher) enter() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.running.Add(1)
	}
	return !d.closed
}

func (d *Dispatcher) isClosed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.closed
}

// Close stops plans between two effects, waits for the running calls and refuses later ones.
func (d *Dispatcher) Close() {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	d.running.Wait()
	d.settler.close()
	d.copies.Close()
	d.reportFloods()
}
