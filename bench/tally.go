package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
)

// A tally stands before a store, and notes what it is asked.
type tally struct {
	url string

	mu    sync.Mutex
	asked []*url.URL
	// watcher sees each request first, one at a time. It may be nil.
	watcher func(*http.Request)
}

func (r *rig) tally(store string) *tally {
	t, proxy := new(tally), httputil.NewSingleHostReverseProxy(must(url.Parse(store)))
	proxy.Transport = client.Transport
	// A server that is killed leaves requests unfinished.
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		t.mu.Lock()
		t.asked = append(t.asked, req.URL)
		if t.watcher != nil {
			t.watcher(req)
		}
		t.mu.Unlock()
		proxy.ServeHTTP(w, req)
	}))
	r.stops, t.url = append(r.stops, server.Close), server.URL
	return t
}

func (t *tally) watch(watcher func(*http.Request)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watcher = watcher
}

// during returns the requests that work sends, in their order.
func (t *tally) during(work func()) []*url.URL {
	t.take()
	work()
	return t.take()
}

func (t *tally) take() (asked []*url.URL) {
	t.mu.Lock()
	defer t.mu.Unlock()
	asked, t.asked = t.asked, nil
	return asked
}
