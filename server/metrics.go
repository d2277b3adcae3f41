package server

import (
	"context"
	"errors"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
)

// metrics counts what happens outside calls, which the dispatcher counts. A nil *metrics
// records nothing. No attribute comes from a client, so the number of series is bounded.
type metrics struct {
	reloads, overloads, refusals metric.Int64Counter
	registration                 metric.Registration
}

func newMetrics(provider metric.MeterProvider, rows *audit.Trail) (*metrics, error) {
	if provider == nil {
		return nil, nil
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
	m.announce()
	return m, nil
}

// announce starts at 0 the series that alerts watch, since a rise from nothing is not seen.
func (m *metrics) announce() {
	ctx := context.Background()
	m.overloads.Add(ctx, 0)
	m.reloads.Add(ctx, 0, metric.WithAttributes(outcomeLabel(audit.Error)))
	m.refusals.Add(ctx, 0, metric.WithAttributes(attribute.Int("status", http.StatusServiceUnavailable)))
}

func outcomeLabel(outcome audit.Outcome) attribute.KeyValue {
	return attribute.String("outcome", string(outcome))
}

func (m *metrics) reload(outcome audit.Outcome) {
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
