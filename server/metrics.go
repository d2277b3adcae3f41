package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

// metrics records to OpenTelemetry. A nil *metrics records nothing.
// No attribute comes from a client, so the number of series is bounded.
type metrics struct {
	calls, reloads, overloads, refusals metric.Int64Counter
	holds, limitRefusals, unknowns      metric.Int64Counter
	duration, operations                metric.Float64Histogram
	registration                        metric.Registration
}

func newMetrics(provider metric.MeterProvider, rows *trail.Trail) (*metrics, error) {
	if provider == nil {
		return nil, nil
	}
	meter, m := provider.Meter("github.com/gocommerce-mcp/gocommerce-mcp/server"), &metrics{}
	var errs [11]error
	var dropped metric.Int64ObservableCounter
	m.calls, errs[0] = meter.Int64Counter("gocommerce_mcp.calls", metric.WithDescription("Tool calls, by tool and outcome."))
	m.reloads, errs[1] = meter.Int64Counter("gocommerce_mcp.reloads", metric.WithDescription("Reloads of the tools, by outcome."))
	m.overloads, errs[2] = meter.Int64Counter("gocommerce_mcp.shed_requests", metric.WithDescription("Requests refused under overload."))
	m.duration, errs[3] = meter.Float64Histogram("gocommerce_mcp.call.duration", metric.WithUnit("s"),
		metric.WithDescription("Time of a tool call, with its row on the trail."),
		metric.WithExplicitBucketBoundaries(0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30))
	dropped, errs[4] = meter.Int64ObservableCounter("gocommerce_mcp.dropped_read_rows", metric.WithDescription("Rows of reads that did not reach the trail."))
	m.refusals, errs[5] = meter.Int64Counter("gocommerce_mcp.refused_requests", metric.WithDescription("Requests whose caller was not let in, by HTTP status."))
	m.holds, errs[7] = meter.Int64Counter("gocommerce_mcp.holds", metric.WithDescription("Calls that were held for a person."))
	m.limitRefusals, errs[8] = meter.Int64Counter("gocommerce_mcp.limit_refusals", metric.WithDescription("Calls that a profile's limit or a tool's budget refused."))
	m.unknowns, errs[9] = meter.Int64Counter("gocommerce_mcp.unknown_outcomes", metric.WithDescription("Changes that were sent, and may or may not have been made."))
	m.operations, errs[10] = meter.Float64Histogram("mcp.server.operation.duration", metric.WithUnit("s"), metric.WithDescription("Time of a tools/call."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	m.registration, errs[6] = meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		o.ObserveInt64(dropped, rows.DroppedReads())
		return nil
	}, dropped)
	return m, errors.Join(errs[:]...)
}

// announce starts at 0 the series that alerts watch, since a rise from nothing is not seen.
func (m *metrics) announce(tools *registry.Set) {
	if m == nil {
		return
	}
	ctx := context.Background()
	for _, counter := range []metric.Int64Counter{m.overloads, m.holds, m.limitRefusals, m.unknowns} {
		counter.Add(ctx, 0)
	}
	m.reloads.Add(ctx, 0, metric.WithAttributes(outcomeLabel(trail.Error)))
	m.refusals.Add(ctx, 0, metric.WithAttributes(attribute.Int("status", http.StatusServiceUnavailable)))
	for _, tool := range tools.Served() {
		if tool.Mutating {
			m.calls.Add(ctx, 0, metric.WithAttributes(attribute.String("tool", tool.Name), outcomeLabel(trail.Unknown)))
		}
	}
}

func outcomeLabel(outcome trail.Outcome) attribute.KeyValue {
	return attribute.String("outcome", string(outcome))
}

func (m *metrics) unknown(ctx context.Context) {
	if m != nil {
		m.unknowns.Add(ctx, 1)
	}
}

func (m *metrics) call(ctx context.Context, tool, outcome, reason string, took time.Duration) {
	if m == nil {
		return
	}
	ended := trail.Outcome(outcome)
	m.calls.Add(ctx, 1, metric.WithAttributes(attribute.String("tool", tool), outcomeLabel(ended)))
	m.duration.Record(ctx, took.Seconds(), metric.WithAttributes(attribute.String("tool", tool)))
	operation := []attribute.KeyValue{attribute.String("mcp.method.name", "tools/call"), attribute.String("gen_ai.tool.name", tool)}
	if ended != trail.OK && ended != trail.DryRun && ended != trail.Replayed {
		operation = append(operation, attribute.String("error.type", "tool_error"))
	}
	m.operations.Record(ctx, took.Seconds(), metric.WithAttributes(operation...))
	switch {
	case ended == trail.Held:
		m.holds.Add(ctx, 1)
	case reason == string(policy.OverLimit) || reason == string(policy.OverBudget):
		m.limitRefusals.Add(ctx, 1)
	}
}

func (m *metrics) reload(outcome trail.Outcome) {
	if m != nil {
		m.reloads.Add(context.Background(), 1, metric.WithAttributes(outcomeLabel(outcome)))
	}
}

func (m *metrics) shed() {
	if m != nil {
		m.overloads.Add(context.Background(), 1)
	}
}

func (m *metrics) refused(status int) {
	if m != nil {
		m.refusals.Add(context.Background(), 1, metric.WithAttributes(attribute.Int("status", status)))
	}
}

func (m *metrics) close() error {
	if m == nil {
		return nil
	}
	return m.registration.Unregister()
}
