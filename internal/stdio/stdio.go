// Package stdio is the line transport: one JSON-RPC message a line.
package stdio

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
)

// maxRunning bounds the calls accepted and not yet answered; past it, reading waits.
const maxRunning = 32

// Identify finds out who the client is, afresh for a write. The context it
// returns carries the credential.
type Identify func(ctx context.Context, write bool) (context.Context, dispatcher.Peer)

type transport struct {
	adapter  *protocol.Adapter
	session  *protocol.Session
	identify Identify
	client   string

	slots   chan struct{}
	running sync.WaitGroup
	order   order

	mu       sync.Mutex
	out      io.Writer
	writeErr error
	stop     context.CancelFunc
}

// Serve answers messages until input ends, output breaks or ctx is done. It
// finishes the calls it has accepted before it returns.
func Serve(ctx context.Context, adapter *protocol.Adapter, identify Identify, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	t := &transport{adapter: adapter, identify: identify, out: out, stop: stop, slots: make(chan struct{}, maxRunning)}
	t.session = adapter.NewSession(t.send)

	lines, readErr := make(chan line), make(chan error, 1)
	go func() { readErr <- readLines(in, lines, ctx.Done()) }()
	var err error
	for more := true; more; {
		select {
		case l, ok := <-lines:
			if more = ok; ok {
				t.accept(context.WithoutCancel(ctx), l)
			} else {
				err = <-readErr
			}
		case <-ctx.Done():
			more = false
		}
	}
	t.running.Wait()
	t.session.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	return errors.Join(err, t.writeErr)
}

func (t *transport) accept(ctx context.Context, l line) {
	if l.tooLong {
		t.send(protocol.ErrTooLarge.Reply(nil))
		return
	}
	m, fault := protocol.Read(l.data)
	if fault != nil {
		t.send(fault.Reply(m.ID))
		return
	}
	if name := m.Client(); name != "" {
		t.client = name
	}
	if !m.IsCall() && !m.IsList() {
		t.session.Handle(ctx, m, dispatcher.Peer{})
		return
	}
	t.slots <- struct{}{}
	write, client := t.adapter.Writes(m), t.client
	wait, done := t.order.next(write)
	t.running.Go(func() {
		defer func() { <-t.slots }()
		defer done()
		wait()
		ctx, peer := t.identify(ctx, write)
		peer.Client = client
		t.session.Handle(ctx, m, peer)
	})
}

func (t *transport) send(message []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writeErr != nil {
		return
	}
	if _, t.writeErr = t.out.Write(append(message, '\n')); t.writeErr != nil {
		t.stop()
	}
}
