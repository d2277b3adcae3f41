// Package stdio serves MCP to one client, one JSON-RPC message a line.
package stdio

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
)

// maxRunning bounds the calls accepted and not yet answered; past it, reading waits.
const maxRunning = 32

// Config describes the server to its client. The zero value will do.
// Write it with field names: later releases may add fields.
type Config struct {
	// Name is what the client is told the server is called. Default "gocommerce".
	Name string
	// Reloads says that the dispatcher's tools may be swapped, and has the client told when.
	Reloads bool
}

type transport struct {
	adapter *protocol.Adapter
	session *protocol.Session
	caller  auth.Caller
	// revision is the last that the client has named.
	revision string

	slots   chan struct{}
	running sync.WaitGroup
	order   order
	// cancels holds a *context.CancelFunc for each running request, by its id.
	cancels sync.Map

	mu       sync.Mutex
	out      io.Writer
	writeErr error
	stop     context.CancelFunc
}

// Serve answers messages for the caller that ctx carries (see service.WithCaller),
// until in ends, out breaks or ctx is done. It finishes the calls that it has
// accepted before it returns. Calls act as if they ran in the order they came.
func Serve(ctx context.Context, d *dispatcher.Dispatcher, cfg Config, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	t := &transport{caller: auth.From(ctx), out: out, stop: stop, slots: make(chan struct{}, maxRunning)}
	t.caller.Transport = "stdio"
	t.adapter = protocol.New(d, protocol.Config{Name: cfg.Name, Version: version.Current(), Reloads: cfg.Reloads})
	defer t.adapter.Announce()()
	t.session = t.adapter.NewSession(func(message []byte) { t.send(message) })

	err := t.read(ctx, in)
	t.running.Wait()
	t.session.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	return errors.Join(err, t.writeErr)
}

func (t *transport) read(ctx context.Context, in io.Reader) error {
	lines, readErr := make(chan line), make(chan error, 1)
	go func() { readErr <- readLines(in, lines, ctx.Done()) }()
	for {
		select {
		case l, more := <-lines:
			if !more {
				return <-readErr
			}
			t.accept(context.WithoutCancel(ctx), l)
		case <-ctx.Done():
			return nil
		}
	}
}

func (t *transport) accept(ctx context.Context, l line) {
	if l.tooLong {
		t.send(protocol.ErrTooLarge.ReplyIn(t.revision, nil))
		return
	}
	m, fault := protocol.Read(l.data)
	t.revision = cmp.Or(m.Revision, t.revision)
	if fault != nil {
		if !m.Unanswered {
			t.send(fault.ReplyIn(t.revision, m.ID))
		}
		return
	}
	if name := m.Client(); name != "" {
		t.caller.Client = name
	}
	if running, ok := t.cancels.Load(string(m.Cancels())); ok {
		cancel, _ := running.(*context.CancelFunc)
		(*cancel)()
	}
	if m.NeedsCaller() {
		t.start(ctx, m)
	} else if answer := t.session.Handle(ctx, m); answer != nil {
		t.send(answer)
	}
}

// start runs a request in its turn. One that is cancelled gets no answer.
func (t *transport) start(ctx context.Context, m protocol.Message) {
	t.slots <- struct{}{}
	write, caller := t.adapter.Writes(m), t.caller
	wait, done := t.order.next(write)
	request, cancel := context.WithCancel(ctx)
	t.cancels.Store(string(m.ID), &cancel)
	t.running.Go(func() {
		defer func() { <-t.slots }()
		defer done()
		defer t.cancels.CompareAndDelete(string(m.ID), &cancel)
		defer cancel()
		wait()
		request, receipt := delivery.Track(auth.With(request, caller.Again(ctx, write)))
		answer := t.session.Handle(request, m)
		if request.Err() != nil || !t.send(answer) {
			receipt.Lost()
		}
	})
}

func (t *transport) send(message []byte) (sent bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writeErr != nil {
		return false
	}
	if _, t.writeErr = t.out.Write(append(message, '\n')); t.writeErr != nil {
		t.stop()
	}
	return t.writeErr == nil
}
