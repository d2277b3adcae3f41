package dispatcher_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A bench is a dispatcher on a fresh sandbox and trail.
type bench struct {
	t     *testing.T
	d     *dispatcher.Dispatcher
	trail *audit.Trail
	shop  *sandbox.Store
	peer  dispatcher.Peer
}

// newBench serves the given tool files, which may bind the services.
func newBench(t *testing.T, cfg dispatcher.Config, services []service.Service, files ...string) *bench {
	t.Helper()
	shop, err := sandbox.Open(sandbox.Config{Token: "the-same-token-in-every-shop"})
	must(t, err)
	client, err := store.New(store.Config{Handler: shop})
	must(t, err)
	folder := fstest.MapFS{}
	for i, text := range files {
		folder[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{Data: []byte(text)}
	}
	set, findings := assembly.Tools{Files: folder, Services: services}.Load(client)
	must(t, findings.Err())
	cfg.Trail, err = audit.Open(t.Context(), audit.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, cfg.Trail.Close()); must(t, shop.Close()) })
	peer := dispatcher.Peer{Caller: service.Caller{ID: "token", Kind: service.KindToken, AllRights: true}, Transport: "test", Secret: shop.Token()}
	return &bench{t, dispatcher.New(set, cfg), cfg.Trail, shop, peer}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *bench) call(tool, arguments string) dispatcher.Answer {
	return b.d.Call(store.WithToken(b.t.Context(), b.shop.Token()), b.peer, tool, json.RawMessage(arguments))
}

// expect calls a tool and checks the status, and that the answer holds text.
func (b *bench) expect(tool, arguments string, status dispatcher.Status, text string) {
	b.t.Helper()
	if a := b.call(tool, arguments); a.Status != status || !strings.Contains(a.Message+string(a.JSON), text) {
		b.t.Errorf("%s %.100s: status %d, %.400s%.400s; want status %d with %q", tool, arguments, a.Status, a.Message, a.JSON, status, text)
	}
}

func (b *bench) lastRow() audit.Row {
	b.t.Helper()
	page, err := b.trail.List(b.t.Context(), audit.Filter{Kind: audit.KindAll, Limit: 1})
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
