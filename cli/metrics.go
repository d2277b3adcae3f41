package cli

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	exporter "go.opentelemetry.io/otel/exporters/prometheus"
	sdk "go.opentelemetry.io/otel/sdk/metric"
)

// serveMetrics serves Prometheus's text at /metrics, on an address of its own
// since it has no authentication. It gives the server's Config its provider.
func (a *app) serveMetrics(ctx context.Context, address string) (url string, stop func() error, err error) {
	registry := prometheus.NewRegistry()
	reader, err := exporter.New(exporter.WithRegisterer(registry), exporter.WithoutScopeInfo(), exporter.WithoutTargetInfo())
	process := collectors.NewProcessCollector(collectors.ProcessCollectorOpts{})
	goroutines := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "go_goroutines", Help: "Number of goroutines that currently exist."},
		func() float64 { return float64(runtime.NumGoroutine()) })
	if err = errors.Join(err, registry.Register(process), registry.Register(goroutines)); err != nil {
		return "", nil, err
	}
	l, err := listen(ctx, address, "--metrics-listen")
	if err != nil {
		return "", nil, err
	}
	a.flags.MeterProvider = sdk.NewMeterProvider(sdk.WithReader(reader))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	// It outlasts ctx, to show the calls that finish during a shutdown.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() { done <- serveUntil(ctx, newHTTPServer(mux, slog.New(slog.DiscardHandler)), l) }()
	return baseURL("http", l) + "/metrics", func() error { cancel(); return <-done }, nil
}
