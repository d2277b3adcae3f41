//go:build linux

package operating

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A receiver takes OTLP over HTTP, and decodes it with OpenTelemetry's own protobufs.
// It also hears what the store is told. Read it once the server has stopped.
type receiver struct {
	mu    sync.Mutex
	spans []*otlp.Span
	raw   string
	// atStore has the headers of each request that carried a trace.
	atStore []http.Header
}

func traced(t *testing.T) (*receiver, *kit.Home) {
	r := &receiver{}
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var export collector.ExportTraceServiceRequest
		body, err := io.ReadAll(req.Body)
		if err != nil || proto.Unmarshal(body, &export) != nil || req.URL.Path != "/v1/traces" {
			t.Errorf("%s is no export of traces", req.URL)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.raw += string(body)
		for _, resource := range export.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				r.spans = append(r.spans, scope.Spans...)
			}
		}
		w.Header().Set("Content-Type", "application/x-protobuf")
	}))
	t.Cleanup(endpoint.Close)
	home := kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Header.Get("Traceparent") != "" {
				r.mu.Lock()
				r.atStore = append(r.atStore, req.Header.Clone())
				r.mu.Unlock()
			}
			store.ServeHTTP(w, req)
		})
	}}).Home(t)
	home.Env = append(home.Env, "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint.URL)
	return r, home
}

func (r *receiver) named(t *testing.T, name string) *otlp.Span {
	t.Helper()
	at := slices.IndexFunc(r.spans, func(s *otlp.Span) bool { return s.Name == name })
	if at < 0 {
		t.Fatalf("no span is named %q", name)
	}
	return r.spans[at]
}

// under names a span's children in order, each with its own in brackets.
func (r *receiver) under(parent *otlp.Span) string {
	var children []string
	for _, s := range r.spans {
		if slices.Equal(s.ParentSpanId, parent.SpanId) && slices.Equal(s.TraceId, parent.TraceId) {
			children = append(children, strings.TrimSuffix(s.Name+"["+r.under(s)+"]", "[]"))
		}
	}
	return strings.Join(children, ", ")
}

func attributesOf(t *testing.T, s *otlp.Span) kit.JSON {
	all := map[string]string{}
	for _, a := range s.Attributes {
		if all[a.Key] = a.Value.GetStringValue(); a.Value.GetIntValue() != 0 {
			all[a.Key] = fmt.Sprint(a.Value.GetIntValue())
		}
	}
	return kit.Encode(t, all)
}

func traceparent(trace, span []byte) string { return fmt.Sprintf("00-%x-%x-01", trace, span) }

const (
	inMessage = "00-11111111111111111111111111111111-2222222222222222-01"
	inHeader  = "00-33333333333333333333333333333333-4444444444444444-01"
)

func callWithMeta(tool string, arguments, meta kit.JSON) kit.JSON {
	return kit.Request(7, "tools/call", jsonf(`{"name":%q,"arguments":%s,"_meta":%s}`, tool, arguments, meta))
}

func TestAWriteIsTracedFromTheClientToTheStore(t *testing.T) {
	t.Parallel()
	r, home := traced(t)
	server := home.Serve(t)
	key := newKey(t, home, "bot", "--profile", "manager")
	message := callWithMeta("refund_order", `{"order_id":6,"amount_minor":500,"reason":"a private matter"}`,
		jsonf(`{"traceparent":%q,"tracestate":"shop=1","baggage":"user=ava"}`, inMessage))
	response := server.As(key).Post(t, message, "Traceparent: "+inHeader, "Baggage: user=ava", "MCP-Protocol-Version: 2025-11-25")
	kit.Reply{JSON: response.Body}.OK(t)
	server.Stop(t).Want(t, 0)

	call := r.named(t, "tools/call refund_order")
	kit.Equal(t, "kind", call.Kind, otlp.Span_SPAN_KIND_SERVER)
	kit.Equal(t, "parent", traceparent(call.TraceId, call.ParentSpanId), inMessage)
	if len(call.Links) != 1 || traceparent(call.Links[0].TraceId, call.Links[0].SpanId) != inHeader {
		t.Errorf("the links are %v, want the HTTP request's", call.Links)
	}
	attributesOf(t, call).Want(t, `{"mcp.method.name":"tools/call","gen_ai.tool.name":"refund_order","gen_ai.operation.name":"execute_tool",
		"jsonrpc.request.id":"7","mcp.protocol.version":"2025-11-25","network.transport":"tcp",
		"gocommerce_mcp.outcome":"ok","gocommerce_mcp.row":"2","error.type":null}`)
	kit.Contains(t, r.under(call), "read orders.get, trail decide, effect orders.refund, trail complete")

	effect, last := r.named(t, "effect orders.refund"), r.atStore[len(r.atStore)-1]
	kit.Equal(t, "traceparent at the store", last.Get("Traceparent"), traceparent(effect.TraceId, effect.SpanId))
	kit.Equal(t, "tracestate at the store", last.Get("Tracestate"), "shop=1")
	kit.Equal(t, "baggage at the store", last.Get("Baggage"), "")
	kit.Contains(t, r.raw, "gocommerce-mcp")
	lacks(t, r.raw, "private matter", "user=ava", "example.com", "GC-000006", key)
}

func TestReadingAResourceHasItsOwnMethodAndParent(t *testing.T) {
	t.Parallel()
	r, home := traced(t)
	server := home.Serve(t)
	message := kit.Request(7, "resources/read", jsonf(`{"uri":"gocommerce://orders/6","_meta":{"traceparent":%q}}`, inMessage))
	server.Post(t, message).Want(t, http.StatusOK, "GC-000006")
	server.Stop(t).Want(t, 0)

	read := r.named(t, "resources/read")
	kit.Equal(t, "parent", traceparent(read.TraceId, read.ParentSpanId), inMessage)
	attributesOf(t, read).Want(t, `{"mcp.method.name":"resources/read","gen_ai.operation.name":null,"jsonrpc.request.id":"7"}`)
	lacks(t, r.raw, "tools/call", "orders/6")
}

func TestEachEffectOfAPlanHasASpan(t *testing.T) {
	t.Parallel()
	r, home := traced(t)
	server := home.Stdio(t, "--toolsets", "bulk")
	server.Call(t, "ship_orders", `{"orders":[{"number":"GC-000003"},{"number":"GC-000431"}]}`).OK(t)
	server.Stop(t).Want(t, 0)

	call := r.named(t, "tools/call ship_orders")
	attributesOf(t, call).Want(t, `{"network.transport":"pipe"}`)
	kit.Equal(t, "parent", hex.EncodeToString(call.ParentSpanId), "")
	tree := r.under(call)
	kit.Equal(t, "windows in "+tree, strings.Count(tree, "plan window["), 1)
	kit.Equal(t, "effects in "+tree, strings.Count(tree, "effect "), 2)
}

func TestAFailureIsTracedWithoutItsText(t *testing.T) {
	t.Parallel()
	r, home := traced(t)
	server := home.Serve(t)
	// The client asks for this call not to be sampled.
	response := server.Post(t, kit.ToolCall(1, "get_order", `{"id":987654}`), "Traceparent: "+strings.TrimSuffix(inHeader, "1")+"0")
	kit.Reply{JSON: response.Body}.Refused(t, "not_found")
	server.Stop(t).Want(t, 0)

	call := r.named(t, "tools/call get_order")
	kit.Equal(t, "parent", traceparent(call.TraceId, call.ParentSpanId), inHeader)
	attributesOf(t, call).Want(t, `{"error.type":"tool_error","gocommerce_mcp.outcome":"error","gocommerce_mcp.reason":"not_found"}`)
	kit.Equal(t, "status", call.Status.GetCode(), otlp.Status_STATUS_CODE_ERROR)
	kit.Equal(t, "status of the read", r.named(t, "read orders.get").Status.GetCode(), otlp.Status_STATUS_CODE_ERROR)
	lacks(t, r.raw, "987654")
}

func TestStrangersAndUnknownToolsAreNotTraced(t *testing.T) {
	t.Parallel()
	r, home := traced(t)
	meta := jsonf(`{"traceparent":%q}`, inMessage)
	read := callWithMeta("get_order", `{"id":1}`, meta)
	server := home.Serve(t)
	server.As("a-stranger").Post(t, read, "Traceparent: "+inHeader).Want(t, http.StatusUnauthorized)
	server.Send(t, callWithMeta("no_such_tool", `{}`, meta)).Fault(t, -32602)
	server.Stop(t).Want(t, 0)

	// On stdio, the call of a revoked key gets as far as the dispatcher.
	agent := *home
	agent.Env = append(slices.Clone(home.Env), "MCPCTL_KEY="+newKey(t, home, "bot", "--rights", "orders.read"))
	session := agent.Stdio(t)
	manage(t, home, "keys", "revoke", "bot").Want(t, 0)
	session.Send(t, read).Refused(t, "revoked")
	session.Stop(t).Want(t, 0)
	kit.Equal(t, "spans", len(r.spans), 0)
	kit.Equal(t, "traced requests at the store", len(r.atStore), 0)
}
