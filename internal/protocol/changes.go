package protocol

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// noteLists remembers which lists there have been, so that a folder of tools alone announces only those.
func (a *Adapter) noteLists() {
	prompts, resources := a.dispatcher.Tools(context.Background()).CountOfferings()
	a.hadPrompts.CompareAndSwap(false, prompts > 0)
	a.hadResources.CompareAndSwap(false, resources > 0)
}

// everyList is what a client gets that cannot choose.
var everyList = mcp.SubscriptionFilter{ToolsListChanged: true, PromptsListChanged: true, ResourcesListChanged: true}

// changes returns the methods that announce a reload to a client that asked for these.
func (a *Adapter) changes(asked mcp.SubscriptionFilter) (methods []string) {
	if asked.ToolsListChanged {
		methods = append(methods, mcp.MethodNotificationToolsListChanged)
	}
	if asked.PromptsListChanged && a.hadPrompts.Load() {
		methods = append(methods, mcp.MethodNotificationPromptsListChanged)
	}
	if asked.ResourcesListChanged && a.hadResources.Load() {
		methods = append(methods, mcp.MethodNotificationResourcesListChanged)
	}
	return methods
}

func notification(method string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q}`, method)
}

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
	a.noteLists()
	// This reaches subscriptions/listen over HTTP, which mcp-go serves and filters.
	for _, method := range a.changes(everyList) {
		a.mcp.SendNotificationToAllClients(method, nil)
	}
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

// HasGetStream reports whether r's revision listens with GET. A client that names
// none may be opening the HTTP+SSE transport, and would wait for ever for its endpoint.
func (a *Adapter) HasGetStream(r *http.Request) bool {
	return RevisionOf(r) != "" && !mcp.IsModernProtocol(RevisionOf(r))
}

// GetStream sends changes as server-sent events until r's context ends.
// mcp-go's own stream gives all stateless clients one session, so that only
// one of them would hear of each change.
func (a *Adapter) GetStream(w http.ResponseWriter, r *http.Request) {
	if refusal := (Message{}).refuseRevision(RevisionOf(r)); refusal != nil {
		httpjson.Raw(w, http.StatusBadRequest, refusal)
		return
	}
	changed, stop := a.subscribe()
	defer stop()
	setStreamHeaders(w.Header())
	w, stopKeeping := keepAlive(w)
	defer stopKeeping()
	for events := []byte(": listening\n\n"); ; {
		if _, err := w.Write(events); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
			events = nil
			for _, method := range a.changes(everyList) {
				events = fmt.Appendf(events, "event: message\ndata: %s\n\n", notification(method))
			}
		case <-r.Context().Done():
			return
		}
	}
}
