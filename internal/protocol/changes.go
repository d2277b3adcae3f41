package protocol

import (
	"io"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

const listChanged = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`

// Announce tells clients of each change to the tools, until stop is called.
func (a *Adapter) Announce() (stop func()) {
	done := make(chan struct{})
	var announcing sync.WaitGroup
	swapped := a.dispatcher.Swapped()
	announcing.Go(func() {
		for {
			select {
			case <-swapped:
				swapped = a.dispatcher.Swapped()
				a.toolsChanged()
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		announcing.Wait()
	}
}

// toolsChanged tells every listening client to list the tools again. It never
// waits for one.
func (a *Adapter) toolsChanged() {
	// This reaches subscriptions/listen over HTTP, which mcp-go serves.
	a.mcp.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
	for key := range a.listeners.Range {
		changed, _ := key.(chan struct{})
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

// subscribe returns a channel that signals changes until stop is called.
func (a *Adapter) subscribe() (changed <-chan struct{}, stop func()) {
	ch := make(chan struct{}, 1)
	a.listeners.Store(ch, true)
	return ch, func() { a.listeners.Delete(ch) }
}

// HasGetStream reports whether r's revision listens with GET.
func (a *Adapter) HasGetStream(r *http.Request) bool {
	return !mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
}

// GetStream sends changes as server-sent events until r's context ends.
// mcp-go's own stream gives all stateless clients one session, so that only
// one of them would hear of each change.
func (a *Adapter) GetStream(w http.ResponseWriter, r *http.Request) {
	changed, stop := a.subscribe()
	defer stop()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	for event := ": listening\n\n"; ; event = "event: message\ndata: " + listChanged + "\n\n" {
		if _, err := io.WriteString(w, event); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
