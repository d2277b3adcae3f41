package cli

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
)

// exportTraces gives the target a provider, if OpenTelemetry's usual variables name an endpoint.
func (a *app) exportTraces(ctx context.Context, t *target) (stop func(), err error) {
	if cmp.Or(a.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), a.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")) == "" || a.Getenv("OTEL_SDK_DISABLED") == "true" {
		return func() {}, nil
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	about, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "gocommerce-mcp"), attribute.String("service.version", version.Current())),
		resource.WithFromEnv(), resource.WithTelemetrySDK())
	if err != nil {
		return nil, err
	}
	options := []sdk.TracerProviderOption{sdk.WithBatcher(exporter), sdk.WithResource(about)}
	if a.Getenv("OTEL_TRACES_SAMPLER") == "" {
		// The default would let a client keep its own calls out of the traces.
		options = append(options, sdk.WithSampler(sdk.AlwaysSample()))
	}
	warn := func(err error) { cmp.Or(t.Logger, slog.Default()).Warn("traces were not exported", "error", err) }
	otel.SetErrorHandler(otel.ErrorHandlerFunc(warn))
	provider := sdk.NewTracerProvider(options...)
	t.TracerProvider = provider
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			warn(err)
		}
	}, nil
}
