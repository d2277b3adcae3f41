//go:build unix

package faults

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	writers         = 8
	writesPerWriter = 2000
)

// A load is a bounded stream of writes to one server.
type load struct {
	stopping chan struct{}
	running  sync.WaitGroup

	mu        sync.Mutex
	unsettled []write
}

// startLoad runs writers, each until it loses an answer or the load is stopped.
func (r *rig) startLoad(t *testing.T, server *kit.Server, pause time.Duration, next func() write) *load {
	l := &load{stopping: make(chan struct{})}
	for range writers {
		l.running.Go(func() {
			for range writesPerWriter {
				w := next()
				if l.note(w, r.send(t.Context(), server, w)).claim == lost {
					return
				}
				select {
				case <-l.stopping:
					return
				case <-time.After(pause):
				}
			}
		})
	}
	return l
}

func (l *load) note(w write, a answer) answer {
	if w.keyed && !a.settled() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.unsettled = append(l.unsettled, w)
	}
	return a
}

// stop returns the keyed writes that a client would send again.
func (l *load) stop() []write {
	close(l.stopping)
	l.running.Wait()
	return l.unsettled
}

var mixed atomic.Int64

// mixedWrite gives keyed and unkeyed writes, of which the store refuses a few.
func mixedWrite() write {
	w, n := newWrite(), mixed.Add(1)
	w.keyed, w.doomed = n%2 == 0, n%7 == 0
	return w
}

// sendAll sends the writes at once. Its result waits for their answers, in order.
func (r *rig) sendAll(t *testing.T, server *kit.Server, writes []write) (wait func() []answer) {
	var running sync.WaitGroup
	got := make([]answer, len(writes))
	for i, w := range writes {
		running.Go(func() { got[i] = r.send(t.Context(), server, w) })
	}
	return func() []answer {
		running.Wait()
		return got
	}
}

// awaitDone waits until n more writes have succeeded.
func (r *rig) awaitDone(t *testing.T, n int) {
	t.Helper()
	want := r.answers.count(done) + n
	eventually(t, "writes to succeed", func() bool { return r.answers.count(done) >= want })
}

func wantClaim(t *testing.T, what string, got answer, want claim) {
	t.Helper()
	if got.claim != want {
		t.Errorf("%s: the answer means %q, want %q: %.500s", what, got.claim, want, got.text)
	}
}
