// Package tracing makes a call's spans. None holds an argument, a result or an error's text.
package tracing

import (
	"context"
	"net/http"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
)

const scope = "github.com/gocommerce-mcp/gocommerce-mcp"

// A Request is what MCP knows of a call.
type Request struct {
	Method, ID, Revision string
	// Parent and State are traceparent and tracestate of the message's _meta. Header is nil on stdio.
	Parent, State string
	Header        http.Header
}

type requestKey struct{}

// WithRequest returns a context that tells StartCall about the request.
func WithRequest(ctx context.Context, r *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

const toolsCall = "tools/call"

// Method returns that of the request which ctx carries. A call from Go counts as tools/call.
func Method(ctx context.Context) string {
	if r, _ := ctx.Value(requestKey{}).(*Request); r != nil {
		return r.Method
	}
	return toolsCall
}

func remote(carrier propagation.TextMapCarrier) trace.SpanContext {
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), carrier))
}

// StartCall continues the trace that the message names. That of its HTTP request
// is then only a link, and is the parent otherwise. Baggage is dropped.
func StartCall(ctx context.Context, provider trace.TracerProvider, tool, transport string) (context.Context, trace.Span) {
	name := Method(ctx)
	attributes := []attribute.KeyValue{attribute.String("mcp.method.name", name), attribute.String("gen_ai.tool.name", tool)}
	if name == toolsCall {
		name += " " + tool
		attributes = append(attributes, attribute.String("gen_ai.operation.name", "execute_tool"))
	}
	if network := map[string]string{"http": "tcp", "stdio": "pipe"}[transport]; network != "" {
		attributes = append(attributes, attribute.String("network.transport", network))
	}
	var links []trace.Link
	if r, _ := ctx.Value(requestKey{}).(*Request); r != nil {
		attributes = append(attributes, attribute.String("jsonrpc.request.id", strings.ToValidUTF8(strings.Trim(r.ID, `"`), "")))
		if r.Revision != "" {
			attributes = append(attributes, attribute.String("mcp.protocol.version", r.Revision))
		}
		inMessage, inHeader := remote(propagation.MapCarrier{"traceparent": r.Parent, "tracestate": r.State}), remote(propagation.HeaderCarrier(r.Header))
		switch {
		case inMessage.IsValid():
			if ctx = trace.ContextWithRemoteSpanContext(ctx, inMessage); inHeader.IsValid() {
				links = append(links, trace.Link{SpanContext: inHeader})
			}
		case inHeader.IsValid() && !trace.SpanContextFromContext(ctx).IsValid():
			ctx = trace.ContextWithRemoteSpanContext(ctx, inHeader)
		}
	}
	ctx, span := provider.Tracer(scope).Start(ctx, name, trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(attributes...), trace.WithLinks(links...))
	return context.WithValue(ctx, callKey{}, span), span
}

// callKey holds the call's span. An app's own spans get no children from us.
type callKey struct{}

func callSpan(ctx context.Context) trace.Span {
	if span, ok := ctx.Value(callKey{}).(trace.Span); ok {
		return span
	}
	return noop.Span{}
}

// Start begins a child, if the call is being recorded.
func Start(ctx context.Context, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	call := callSpan(ctx)
	if !call.IsRecording() {
		return ctx, noop.Span{}
	}
	return call.TracerProvider().Tracer(scope).Start(ctx, name, options...)
}

// StartService begins the span of a lookup or an effect.
func StartService(ctx context.Context, service string, writes bool) (context.Context, trace.Span) {
	if !callSpan(ctx).IsRecording() {
		return ctx, noop.Span{}
	}
	name := "read " + service
	if writes {
		name = "effect " + service
	}
	return Start(ctx, name, trace.WithSpanKind(trace.SpanKindClient))
}

// End ends a span, as failed if there is an error.
func End(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// NoteOutcome adds to the call's span what the trail says of it. row is 0 for a read.
func NoteOutcome(ctx context.Context, outcome, reason string, row int64, failed bool) {
	span := callSpan(ctx)
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(attribute.String("gocommerce_mcp.outcome", outcome), attribute.String("gocommerce_mcp.reason", reason), attribute.Int64("gocommerce_mcp.row", row))
	if failed {
		span.SetAttributes(attribute.String("error.type", "tool_error"))
		span.SetStatus(codes.Error, "")
	}
}

// Inject passes the trace on to the store.
func Inject(ctx context.Context, header http.Header) {
	if callSpan(ctx).SpanContext().IsValid() {
		propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(header))
	}
}
