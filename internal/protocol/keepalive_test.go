package protocol

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const comment = ": keep-alive\n\n"

func newAdapter(t *testing.T) *Adapter {
	t.Helper()
	files := fstest.MapFS{"p.yaml": {Data: []byte("{kind: prompt, name: p, description: d, text: Hi.}")}}
	set, _, err := registry.Load(registry.Options{Files: files, StoreHandler: http.NotFoundHandler()})
	kit.Check(t, err)
	trail, err := audit.Open(t.Context(), audit.Options{})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, trail.Close()) })
	d, err := dispatcher.New(t.Context(), set, dispatcher.Config{Trail: trail})
	kit.Check(t, err)
	t.Cleanup(d.Close)
	return New(d, Config{Reloads: true})
}

func subscribe(a *Adapter, w http.ResponseWriter, r *http.Request) {
	m, _ := Read([]byte(kit.Request(1, "subscriptions/listen", `{"notifications":{"toolsListChanged":true},
		"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`)))
	r.Method = http.MethodPost
	r.Header = http.Header{"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {m.Method}, "Accept": {"application/json, text/event-stream"}}
	a.Post(w, r, m)
}

func TestAnIdleStreamGetsComments(t *testing.T) {
	for name, listen := range map[string]func(*Adapter, http.ResponseWriter, *http.Request){"GET": (*Adapter).GetStream, "a subscription": subscribe} {
		synctest.Test(t, func(t *testing.T) {
			a, w := newAdapter(t), httptest.NewRecorder()
			ctx, hangUp := context.WithCancel(t.Context())
			var serving sync.WaitGroup
			serving.Go(func() { listen(a, w, httptest.NewRequestWithContext(ctx, http.MethodGet, "/mcp", nil)) })
			time.Sleep(45 * time.Second)
			a.toolsChanged()
			time.Sleep(20 * time.Second)
			hangUp()
			serving.Wait()
			time.Sleep(time.Minute)
			before, after, _ := strings.Cut(w.Body.String(), "notifications/tools/list_changed")
			kit.Equal(t, name+": comments before the change", strings.Count(before, comment), 2)
			kit.Equal(t, name+": comments after it", strings.Count(after, comment), 1)
		})
	}
}

func TestACommentNeverSplitsAnEventOrEntersJSON(t *testing.T) {
	for contentType, want := range map[string]string{"text/event-stream": "ab" + comment, "application/json": "ab"} {
		synctest.Test(t, func(t *testing.T) {
			recorder := httptest.NewRecorder()
			w, stop := keepAlive(recorder)
			w.Header().Set("Content-Type", contentType)
			for _, part := range []string{"a", "b"} {
				time.Sleep(keepAliveEvery + time.Second)
				_, err := w.Write([]byte(part))
				kit.Check(t, err)
			}
			kit.Check(t, http.NewResponseController(w).Flush())
			time.Sleep(keepAliveEvery)
			stop()
			kit.Equal(t, contentType, recorder.Body.String(), want)
		})
	}
}
