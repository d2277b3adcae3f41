package dispatcher_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A bench is a dispatcher on a fresh sandbox and trail.
type bench struct {
	t      testing.TB
	d      *dispatcher.Dispatcher
	trail  *audit.Trail
	admin  *admin.Admin
	shop   *sandbox.Store
	caller auth.Caller
	log    bytes.Buffer

	services []service.Service
	// onWrite, if set, gets the store's writes in its place.
	onWrite http.HandlerFunc
	writes  atomic.Int64
}

// newBench serves the given tool files, which may bind the services. Unless cfg names a profile, only their own policy binds.
func newBench(t testing.TB, cfg dispatcher.Config, services []service.Service, files ...string) *bench {
	t.Helper()
	shop, err := sandbox.Open(sandbox.Config{})
	must(t, err)
	cfg.Trail, err = audit.Open(t.Context(), audit.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(cfg.Trail.Close(), shop.Close())) })
	b := &bench{t: t, trail: cfg.Trail, shop: shop, services: services}
	b.admin = admin.New(b.trail)
	b.caller = auth.Caller{Caller: service.Caller{ID: "token", Kind: service.KindToken, AllRights: true}, Transport: "test", Secret: shop.Token()}
	cfg.Profile = cmp.Or(cfg.Profile, registry.Unrestricted)
	cfg.Logger = slog.New(slog.NewTextHandler(&b.log, nil))
	b.d, err = dispatcher.New(t.Context(), b.load(files), cfg)
	must(t, err)
	t.Cleanup(b.d.Close)
	return b
}

func (b *bench) load(files []string) *registry.Set {
	b.t.Helper()
	folder := fstest.MapFS{}
	for i, text := range files {
		folder[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{Data: []byte(text)}
	}
	set, _, err := registry.Load(registry.Options{Files: folder, Services: b.services, StoreHandler: b, AdminToken: b.shop.Token()})
	must(b.t, err)
	return set
}

func (b *bench) reload(files ...string) { b.d.Swap(b.t.Context(), b.load(files)) }

// ServeHTTP is the store as the dispatcher sees it.
func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		b.writes.Add(1)
		if b.onWrite != nil {
			b.onWrite(w, r)
			return
		}
	}
	b.shop.ServeHTTP(w, r)
}

// answering makes the store refuse every write with this error.
func answering(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"code":%q,"message":"no"}}`, code)
	}
}

// edit changes the store as a person would, behind the dispatcher's back.
func (b *bench) edit(method, path, body string) {
	b.t.Helper()
	r := httptest.NewRequestWithContext(b.t.Context(), method, "/api/admin"+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+b.shop.Token())
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	b.shop.ServeHTTP(w, r)
	if w.Code/100 != 2 {
		b.t.Fatalf("%s %s: %s", method, path, w.Body)
	}
}

func (b *bench) alter(query string, args ...any) {
	b.t.Helper()
	must(b.t, b.trail.DB().Write(b.t.Context(), func(tx *db.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	}))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An ending is one of the ways in which Call can return.
type ending string

const (
	succeeded ending = "succeeded"
	held      ending = "held"
	refused   ending = "refused"
	unknown   ending = "unknown"
	// failed is a service's no.
	failed ending = "failed"
)

func endingOf(err error) ending {
	switch {
	case err == nil:
		return succeeded
	case errors.As(err, new(*dispatcher.HeldError)):
		return held
	case errors.As(err, new(*dispatcher.RefusedError)):
		return refused
	case errors.As(err, new(*dispatcher.UnknownOutcomeError)):
		return unknown
	}
	return failed
}

func (b *bench) callWith(ctx context.Context, tool, arguments string) (ending, string) {
	result, err := b.d.Call(auth.With(ctx, b.caller), tool, json.RawMessage(arguments))
	if err != nil {
		return endingOf(err), err.Error()
	}
	return succeeded, string(result)
}

func (b *bench) call(tool, arguments string) (ending, string) {
	return b.callWith(b.t.Context(), tool, arguments)
}

// expect calls a tool and checks how it ends, and that the answer holds text.
func (b *bench) expect(tool, arguments string, want ending, text string) {
	b.t.Helper()
	if got, answer := b.call(tool, arguments); got != want || !strings.Contains(answer, text) {
		b.t.Errorf("%s %.100s: %s, %.600s; want %s with %q", tool, arguments, got, answer, want, text)
	}
}

func (b *bench) expectWrites(want int64) {
	b.t.Helper()
	if got := b.writes.Load(); got != want {
		b.t.Errorf("the store got %d writes, want %d", got, want)
	}
}

func (b *bench) lastRow() audit.Row {
	b.t.Helper()
	page, err := b.trail.List(b.t.Context(), audit.Filter{Reads: true, Limit: 1})
	must(b.t, err)
	if len(page.Rows) == 0 {
		b.t.Fatal("the trail is empty")
	}
	return page.Rows[0]
}

func (b *bench) expectRow(outcome audit.Outcome, reason string) {
	b.t.Helper()
	if row := b.lastRow(); row.Outcome != outcome || row.Reason != reason {
		b.t.Errorf("the row says %s (%s), want %s (%s)", row.Outcome, row.Reason, outcome, reason)
	}
}

var owner = service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}

// answerAll approves or denies all that waits, and returns it.
func (b *bench) answerAll(approve bool) []ledger.Approval {
	b.t.Helper()
	waiting, _, err := b.admin.Approvals(b.t.Context(), admin.ApprovalFilter{Waiting: true})
	must(b.t, err)
	if len(waiting) == 0 {
		b.t.Fatal("no approval waits")
	}
	for _, a := range waiting {
		_, err := b.admin.Answer(b.t.Context(), auth.Caller{Caller: owner}, admin.Answer{ID: a.ID, Approve: approve})
		must(b.t, err)
	}
	return waiting
}

func (b *bench) approveAll() []ledger.Approval {
	b.t.Helper()
	return b.answerAll(true)
}

// probe makes a service that the tools "write" and "read" bind.
func probe(call func(context.Context, map[string]any) (service.Reply, error)) []service.Service {
	return []service.Service{{Name: "probe", Call: call}}
}

const (
	writeTool = "{name: write, description: d, service: probe, rights: [], mutating: true, arguments: {type: object, additionalProperties: true}}"
	readTool  = "{name: read, description: d, service: probe, rights: [], mutating: false}"
)

func replying(data string) []service.Service {
	return probe(func(context.Context, map[string]any) (service.Reply, error) {
		return service.Reply{Data: json.RawMessage(data)}, nil
	})
}

// refund is a tool that looks its order up first, and blindRefund one that does not.
func refund(policy string) string {
	return blindRefund("lookups: {order: {service: orders.get, input: {id: args.id}}}\n" + policy)
}

func blindRefund(policy string) string {
	return `name: refund
description: d
service: orders.refund
rights: [orders.refund]
mutating: true
arguments: {type: object, required: [id], properties: {id: {type: integer}, amount_minor: {type: integer}, reason: {type: string}}}
result: data.refunded.amount_minor
` + policy
}

func renamed(name, tool string) string {
	return strings.Replace(tool, "name: refund", "name: "+name, 1)
}
