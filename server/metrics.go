package server

import (
	"context"
	"errors"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
)

// metrics counts what happens outside calls, which the dispatcher counts.
// No attribute comes from a client, so the number of series is bounded.
type metrics struct {
	reloads, overloads, refusals metric.Int64Counter
	registration                 metric.Registration
}

func newMetrics(provider metric.MeterProvider, rows *audit.Trail) (*metrics, error) {
	if provider == nil {
		provider = noop.NewMeterProvider()
	}
	meter, m := provider.Meter("github.com/gocommerce-mcp/gocommerce-mcp/server"), &metrics{}
	var errs [5]error
	var dropped metric.Int64ObservableCounter
	m.reloads, errs[0] = meter.Int64Counter("gocommerce_mcp.reloads", metric.WithDescription("Reloads of the tools, by outcome."))
	m.overloads, errs[1] = meter.Int64Counter("gocommerce_mcp.shed_requests", metric.WithDescription("Requests refused under overload."))
	m.refusals, errs[2] = meter.Int64Counter("gocommerce_mcp.refused_requests", metric.WithDescription("Requests whose caller was not let in, by HTTP status."))
	dropped, errs[3] = meter.Int64ObservableCounter("gocommerce_mcp.dropped_read_rows", metric.WithDescription("Rows of reads that did not reach the trail."))
	m.registration, errs[4] = meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		o.ObserveInt64(dropped, rows.DroppedReads())
		return nil
	}, dropped)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	// The series that alerts watch start at 0, since a rise from nothing is not seen.
	ctx := context.Background()
	m.overloads.Add(ctx, 0)
	m.reloads.Add(ctx, 0, withOutcome(audit.Error))
	m.refusals.Add(ctx, 0, withStatus(http.StatusServiceUnavailable))
	return m, nil
}

func withOutcome(outcome audit.Outcome) metric.AddOption {
	return metric.WithAttributes(attribute.String("outcome", outcome))
}

func withStatus(status int) metric.AddOption {
	return metric.WithAttributes(attribute.Int("status", status))
}

func (m *metrics) reload(outcome audit.Outcome) {
	m.reloads.Add(context.Background(), 1, withOutcome(outcome))
}

func (m *metrics) shed() { m.overloads.Add(context.Background(), 1) }

func (m *metrics) refused(status int) { m.refusals.Add(context.Background(), 1, withStatus(status)) }

func (m *metrics) close() error { return m.registration.Unregister() }
