//go:build unix

package faults

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Each of these services has another sort of evidence: a mark in a ledger,
// the value itself, a new entry in a list, and a mark on a new record.
var recordedTools = map[string]string{
	"add_stock": `service: inventory.update
rights: [inventory.write]
arguments: {type: object, required: [id, adjust], properties: {id: {type: integer}, adjust: {type: integer}}}`,
	"set_price": `service: variants.update
rights: [catalog.write]
arguments: {type: object, required: [id, price_minor], properties: {id: {type: integer}, price_minor: {type: integer}}}`,
	"refund": `service: orders.refund
rights: [orders.refund]
arguments: {type: object, required: [id, amount_minor], properties: {id: {type: integer}, amount_minor: {type: integer}}}`,
	"add_discount": `service: discounts.create
rights: [discounts.write]
arguments: {type: object, required: [title], properties: {title: {type: string}}}
input: {title: args.title, kind: '"percentage"', value_bp: "500"}`,
	"add_stocks": `rights: [inventory.write]
arguments: {type: object, required: [ids], properties: {ids: {type: array, items: {type: integer}}}}
steps: [{name: all, service: inventory.update, for_each: args.ids, input: {id: item, adjust: "7"}}]`,
	"set_prices": `rights: [catalog.write]
arguments: {type: object, required: [ids], properties: {ids: {type: array, items: {type: integer}}}}
steps: [{name: all, service: variants.update, for_each: args.ids, input: {id: item, price_minor: "120"}}]`,
}

// cardOrders are those of the sample shop that can be refunded.
var cardOrders = []int{3, 4, 6, 10, 12}

// A mishap is what befalls a write on its way.
type mishap struct {
	lands bool
	// reply takes the place of the store's, unless it is nil.
	reply http.HandlerFunc
}

var noMishap = mishap{lands: true}

func unavailable(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusServiceUnavailable)
	fmt.Fprint(w, `{"error":{"code":"unavailable","message":"try again later"}}`)
}

// A recorder is a rig whose store counts the changes that it makes, whatever it answers.
type recorder struct {
	*rig

	recording sync.Mutex
	made      map[marker]int
}

func newRecorder(t *testing.T, r *rig) *recorder {
	t.Helper()
	for name, rest := range recordedTools {
		kit.WriteFile(t, filepath.Join(r.home.Tools, name+".yaml"), "name: "+name+"\ndescription: Change the shop.\nmutating: true\n"+rest)
	}
	kit.WriteFile(t, filepath.Join(r.home.Tools, "undo.yaml"), undoTool)
	rec := &recorder{rig: r, made: map[marker]int{}}
	rec.suffer(func() mishap { return noMishap })
	return rec
}

var idInPath = regexp.MustCompile(`\d+`)

// changeMarker names a change by its record and its value. It is empty for any other input.
func changeMarker(id string, input kit.JSON) marker {
	for _, field := range []string{"adjust", "price_minor", "amount_minor", "title"} {
		if value := input.Get(field); value != "" {
			return marker(fmt.Sprintf("%s of %q to %s", field, id, value))
		}
	}
	return ""
}

// suffer has next say what befalls each write from now on. It is called by one goroutine at a time.
func (rec *recorder) suffer(next func() mishap) {
	rec.injectEverywhere(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		rec.recording.Lock()
		m := next()
		rec.recording.Unlock()
		reply := httptest.NewRecorder()
		if m.lands {
			rec.land(reply, req, store)
		}
		if m.reply != nil {
			m.reply(w, req)
			return
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}

func (rec *recorder) land(reply *httptest.ResponseRecorder, req *http.Request, store http.Handler) {
	body, _ := io.ReadAll(req.Body)
	req.Body = io.NopCloser(bytes.NewReader(body))
	if store.ServeHTTP(reply, req); reply.Code < http.StatusMultipleChoices {
		rec.recording.Lock()
		defer rec.recording.Unlock()
		rec.made[changeMarker(idInPath.FindString(req.URL.Path), kit.JSON(body))]++
	}
}

// compare returns what the store and the trail know of each change, and wants the invariant to hold.
func (rec *recorder) compare(t *testing.T) *evidence {
	t.Helper()
	e := &evidence{writes: map[marker]*history{}, rows: map[audit.Outcome]int{}, verify: rec.audit(t, "verify")}
	export := rec.audit(t, "export")
	export.Want(t, 0)
	for text := range strings.Lines(export.Stdout) {
		var row fate
		kit.Check(t, json.Unmarshal([]byte(text), &row))
		input := cmp.Or(kit.JSON(text).Get("arguments.input"), kit.JSON(text).Get("arguments"))
		if m := changeMarker(string(input.Get("id")), input); m != "" {
			e.addRow(m, row)
		}
	}
	rec.recording.Lock()
	defer rec.recording.Unlock()
	for m, changes := range rec.made {
		e.of(m).changes = changes
		e.changes += changes
	}
	for _, problem := range e.problems() {
		t.Error(problem)
	}
	return e
}

// A toolCall has an idempotency key, unless it is an undo, so it may be sent again.
type toolCall struct {
	tool      string
	arguments kit.JSON
}

func keyedCall(tool, members string) toolCall {
	return toolCall{tool, kit.JSON(fmt.Sprintf(`{%s,"idempotency_key":"call-%d"}`, members, markers.Add(1)))}
}

// callAll makes the calls at once, and returns their answers in order.
func (r *rig) callAll(t *testing.T, server *kit.Server, calls ...toolCall) []answer {
	t.Helper()
	var running sync.WaitGroup
	got := make([]answer, len(calls))
	for i, c := range calls {
		request := server.NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(1, c.tool, c.arguments))
		running.Go(func() { got[i] = readAnswer(http.StatusOK, kit.JSON(r.fetch(request))) })
	}
	running.Wait()
	return got
}
