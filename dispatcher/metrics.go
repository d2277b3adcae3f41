package dispatcher

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// metrics counts calls. A nil *metrics records nothing.
// No attribute comes from a client, so the number of series is bounded.
type metrics struct {
	calls, holds, limitRefusals, unknowns metric.Int64Counter
	duration                              metric.Float64Histogram
}

func newMetrics(provider metric.MeterProvider) (*metrics, error) {
	if provider == nil {
		return nil, nil
	}
	meter, m := provider.Meter("github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"), &metrics{}
	var errs [5]error
	m.calls, errs[0] = meter.Int64Counter("gocommerce_mcp.calls", metric.WithDescription("Tool calls, by tool and outcome."))
	m.holds, errs[1] = meter.Int64Counter("gocommerce_mcp.holds", metric.WithDescription("Calls that were held for a person."))
	m.limitRefusals, errs[2] = meter.Int64Counter("gocommerce_mcp.limit_refusals", metric.WithDescription("Calls that a profile's limit or a tool's budget refused."))
	m.unknowns, errs[3] = meter.Int64Counter("gocommerce_mcp.unknown_outcomes", metric.WithDescription("Changes that were sent, and may or may not have been made."))
	m.duration, errs[4] = meter.Float64Histogram("mcp.server.operation.duration",
		metric.WithUnit("s"),
		metric.WithDescription("Time of a tools/call."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	return m, errors.Join(errs[:]...)
}

// announce starts at 0 the series that alerts watch, since a rise from nothing is not seen.
func (m *metrics) announce(ctx context.Context, tools *registry.Set) {
	if m == nil {
		return
	}
	for _, counter := range []metric.Int64Counter{m.holds, m.limitRefusals, m.unknowns} {
		counter.Add(ctx, 0)
	}
	for _, tool := range tools.Served() {
		if tool.Mutating {
			m.countCalls(ctx, 0, tool.Name, audit.Unknown)
		}
	}
}

func (m *metrics) countCalls(ctx context.Context, n int64, tool string, outcome audit.Outcome) {
	m.calls.Add(ctx, n, metric.WithAttributes(attribute.String("tool", tool), attribute.String("outcome", outcome)))
}

// change counts a call or an effect of a plan, if nobody knows whether it was made.
func (m *metrics) change(ctx context.Context, outcome audit.Outcome) {
	if m != nil && outcome == audit.Unknown {
		m.unknowns.Add(ctx, 1)
	}
}

func (m *metrics) call(ctx context.Context, row *audit.Row, started time.Time) {
	if m == nil {
		return
	}
	seconds := time.Since(started).Seconds()
	m.countCalls(ctx, 1, row.Tool, row.Outcome)
	operation := []attribute.KeyValue{attribute.String("mcp.method.name", tracing.Method(ctx)), attribute.String("gen_ai.tool.name", row.Tool)}
	if row.Outcome != audit.OK && row.Outcome != audit.DryRun && row.Outcome != audit.Replayed {
		operation = append(operation, attribute.String("error.type", "tool_error"))
	}
	m.duration.Record(ctx, seconds, metric.WithAttributes(operation...))
	switch {
	case row.Outcome == audit.Held:
		m.holds.Add(ctx, 1)
	case row.Reason == string(policy.OverLimit) || row.Reason == string(policy.OverBudget):
		m.limitRefusals.Add(ctx, 1)
	}
}
