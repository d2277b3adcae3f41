package dispatcher_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestTheRowIsThereBeforeTheServiceRuns(t *testing.T) {
	var b *bench
	b = newBench(t, dispatcher.Config{}, probe(func(ctx context.Context, _ map[string]any) (service.Reply, error) {
		b.expectRow(audit.Pending, "")
		caller, _ := service.CallerFrom(ctx)
		return service.Reply{Data: fmt.Appendf(nil, "%q", caller.ID)}, nil
	}), writeTool)
	b.expect("write", `{}`, succeeded, `"token"`)
	b.expectRow(audit.OK, "")
}

func TestNoTrailNoWrite(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
		t.Error("the service ran")
		return service.Reply{}, nil
	}), writeTool)
	must(t, b.trail.Close())
	b.expect("write", `{}`, refused, "did not run")
}

func TestServiceFailures(t *testing.T) {
	for name, c := range map[string]struct {
		err     error
		text    string
		outcome audit.Outcome
		reason  string
	}{
		"refusal":   {fmt.Errorf("inner: %w", &service.Error{Code: "conflict", Message: "no"}), "conflict: no", audit.Error, "conflict"},
		"plain":     {errors.New("out of points"), "out of points", audit.Error, "service_error"},
		"no answer": {service.ErrOutcomeUnknown, "unknown", audit.Unknown, "no_answer"},
		"deadline":  {context.DeadlineExceeded, "deadline", audit.Unknown, "no_answer"},
		"panic":     {nil, "panicked", audit.Unknown, "panic"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
				if c.err == nil {
					panic("boom")
				}
				return service.Reply{}, c.err
			}), writeTool, readTool)
			want := failed
			if c.outcome == audit.Unknown {
				want = unknown
			}
			b.expect("write", `{}`, want, c.text)
			b.expectRow(c.outcome, c.reason)
			b.expect("read", `{}`, failed, c.text)
			b.expectRow(audit.Error, c.reason)
		})
	}
}

func TestAWriteThatHappenedIsNeverCalledAFailure(t *testing.T) {
	for reason, c := range map[string]struct{ data, keys, forRead string }{
		"result_too_large": {`"` + strings.Repeat("x", 100_000) + `"`, "", "smaller limit"},
		"result_failed":    {`{"a":null}`, ", result: data.a.b", "could not be built"},
	} {
		with := func(tool string) string { return strings.TrimSuffix(tool, "}") + c.keys + "}" }
		b := newBench(t, dispatcher.Config{}, replying(c.data), with(writeTool), with(readTool))
		b.expect("write", `{}`, succeeded, "The change was made")
		b.expectRow(audit.OK, reason)
		b.expect("read", `{}`, refused, c.forRead)
	}
}

func TestAResultIsHeldToItsOutputSchema(t *testing.T) {
	tool := strings.TrimSuffix(readTool, "}") + ", output: {type: object, properties: {result: {type: integer, maximum: 5}}}}"
	newBench(t, dispatcher.Config{}, replying("5"), tool).expect("read", "", succeeded, "5")
	newBench(t, dispatcher.Config{}, replying("6"), tool).expect("read", "", refused, "output schema")
}

func TestWhatTheTrailKeepsOfArguments(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, replying("{}"), writeTool)
	for sent, want := range map[string]string{
		`null`:                               `{}`,
		`{"n": 9007199254740993}`:            `{"n":9007199254740993}`,
		`{"a":"\\u0000"}`:                    `{"a":"\\u0000"}`,
		`{"a":"x\u0000"}`:                    `{"_raw":"{\"a\":\"x\\u0000\"}"}`,
		`{"a":1e9999999}`:                    `{"_raw":"{\"a\":1e9999999}"}`,
		`{"a":1,"a":2}`:                      `{"_raw":"{\"a\":1,\"a\":2}"}`,
		`[1]`:                                `{"_raw":"[1]"}`,
		`{"a":"is ` + b.caller.Secret + `"}`: `{"a":"is [redacted]"}`,
	} {
		b.call("write", sent)
		if got := string(b.lastRow().Arguments); got != want {
			t.Errorf("%s was kept as %s, want %s", sent, got, want)
		}
	}
	b.expect("write", strings.Repeat("[", 100_000), refused, "64 levels")
	if kept := len(b.lastRow().Arguments); kept > 4096 {
		t.Errorf("%d bytes of a refused call were kept", kept)
	}
}

func TestSensitiveArgumentsStayOffTheTrail(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, replying("{}"), `{name: write, description: d, service: probe, rights: [], mutating: true,
  sensitive: [pin], arguments: {type: object, properties: {id: {type: integer}, pin: {type: integer}}}}`)
	for _, sent := range []string{`{"id":1,"pin":4321}`, `{"pin":"4321x"}`, `{"pn":4321}`, `{"pin":4321,`, `"4321"`} {
		b.call("write", sent)
		if row := b.lastRow(); strings.Contains(string(row.Arguments)+row.Detail+row.Summary, "4321") {
			t.Errorf("%s left %s, %s", sent, row.Arguments, row.Detail)
		}
	}
}

func TestCloseWaitsForRunningCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
			<-release
			return service.Reply{}, nil
		}), writeTool)
		go b.call("write", `{}`)
		synctest.Wait()
		var closed atomic.Bool
		go func() {
			b.d.Close()
			closed.Store(true)
		}()
		synctest.Wait()
		if closed.Load() {
			t.Error("Close returned while a call was running")
		}
		b.expect("write", `{"n":2}`, refused, "shutting down")
		close(release)
		synctest.Wait()
		if !closed.Load() {
			t.Error("Close did not return after the call")
		}
		b.expectRow(audit.OK, "")
	})
}

func TestAStoresCodeIsNeverReadAsOurs(t *testing.T) {
	const markPaid = "{name: pay, description: d, service: orders.mark_paid, rights: [orders.write], mutating: true, arguments: {type: object, required: [id], properties: {id: {type: integer}}}}"
	for _, code := range []string{"busy", "trail_unavailable", "guard", "approval", "cancelled"} {
		b := newBench(t, dispatcher.Config{}, nil, markPaid)
		b.onWrite = answering(http.StatusConflict, code)
		b.expect("pay", `{"id":6}`, failed, code+": no")
		b.expectWrites(1)
		if row := b.lastRow(); row.ID != 1 || row.Outcome != audit.Error {
			t.Errorf("%s left %+v", code, row)
		}
	}
}

func TestAGoServiceCannotPassItsErrorOffAsOurs(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
		return service.Reply{}, &dispatcher.HeldError{ApprovalID: 9}
	}), writeTool)
	b.expect("write", `{}`, failed, "approval 9")
}

func TestACallNeedsACaller(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, replying("1"), readTool)
	if _, err := b.d.Call(t.Context(), "read", nil); endingOf(err) != refused {
		t.Errorf("got %v", err)
	}
}

func TestAShapedResultKeepsEveryValue(t *testing.T) {
	const data = `{"a":[9007199254740993,-0.5,1e-7,18446744073709551616,null,true],"b":"<é> \"\\ \u0001\n","c":{},"d":[]}`
	tool := strings.TrimSuffix(readTool, "}") + ", result: data}"
	newBench(t, dispatcher.Config{}, replying(data), tool).expect("read", "", succeeded, data)
}
