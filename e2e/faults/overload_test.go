//go:build linux

package faults

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The server's bounds, and less memory than the large messages alone would take.
const (
	maxRequests      = 256
	maxLargeMessages = 4
	flood            = 300
	maxMemory        = 200 << 20
)

func TestOverloadIsShed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// Such a tool keeps no before-image, so its writes share a record and only the server's bounds hold them back.
	r.addTool(t, plainTool, "sensitive: [pin]\n")
	server := r.serve(t)
	open := make(chan struct{})
	release := sync.OnceFunc(func() { close(open) })
	defer release()
	stall := func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		<-open
		store.ServeHTTP(w, req)
	}

	sent := 0
	offer := func(padding string, bound int) (wait func() []answer) {
		writes := make([]write, flood)
		for i := range writes {
			writes[i] = r.inject(newWrite(), stall)
			writes[i].padding = padding
		}
		wait, sent = r.sendAll(t, server, writes), sent+flood
		eventually(t, "each write to be held or turned away", func() bool {
			return r.store.Writes()+r.answers.count(unchanged)+r.answers.count(lost) >= sent
		})
		// A write that has timed out has freed its place.
		if held := r.store.Writes() - r.answers.count(inDoubt); held > bound {
			t.Errorf("%d writes are at the store, want at most %d", held, bound)
		}
		return wait
	}
	// Many values cost more to decode than one long one.
	const item = `"0123456789abcdefghijklmnopqrs",`
	large := offer("["+strings.Repeat(item, (1<<20-1024)/len(item))+`""]`, maxLargeMessages)
	if r.store.Writes() == 0 {
		t.Error("no large message reached the store")
	}
	small := offer("", maxRequests)
	server.Do(t, http.MethodGet, "/health", "").Want(t, http.StatusOK)
	release()
	wantShed(t, "large", large())
	wantShed(t, "small", small())

	wantClaim(t, "a write afterwards", r.send(t.Context(), server, newWrite()), done)
	after := newWrite()
	after.padding = "[" + strings.Repeat(item, 1000) + `""]`
	wantClaim(t, "a large write afterwards", r.send(t.Context(), server, after), done)

	peak := server.PeakMemory(t)
	t.Logf("peak memory %d MiB, with %s", peak>>20, kit.RaceFlag())
	// The race detector multiplies memory.
	if kit.RaceFlag() == "-race=false" && peak > maxMemory {
		t.Errorf("peak memory is over %d MiB", maxMemory>>20)
	}
	r.check(t, server)
}

// wantShed allows lost answers: a client that is still sending may see a reset first.
func wantShed(t *testing.T, size string, answers []answer) {
	t.Helper()
	shed := 0
	for _, a := range answers {
		if a.status == http.StatusServiceUnavailable && strings.Contains(a.text, "overloaded") {
			shed++
		}
	}
	t.Logf("%d of %d %s messages got 503", shed, len(answers), size)
	if shed == 0 {
		t.Errorf("no %s message was shed", size)
	}
}
