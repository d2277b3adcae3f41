package protocol

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Proxies cut a response that has been silent for 30 or 60 seconds.
const keepAliveEvery = 20 * time.Second

// A keptStream writes a comment now and then, between two events of its owner.
type keptStream struct {
	http.ResponseWriter
	mu sync.Mutex
	// atRest says that an event stream has begun, and that all of it so far is flushed.
	atRest bool
}

// keepAlive returns w with comments in its silences, until stop is called.
func keepAlive(w http.ResponseWriter) (kept http.ResponseWriter, stop func()) {
	stream, done := &keptStream{ResponseWriter: w}, make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		ticker := time.NewTicker(keepAliveEvery)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				stream.comment()
			case <-done:
				return
			}
		}
	})
	return stream, func() {
		close(done)
		ticking.Wait()
	}
}

func (s *keptStream) comment() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.atRest {
		// A client that has gone ends the request's context.
		_, _ = io.WriteString(s.ResponseWriter, ": keep-alive\n\n")
		_ = http.NewResponseController(s.ResponseWriter).Flush()
	}
}

func (s *keptStream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.atRest = false
	return s.ResponseWriter.Write(data)
}

func (s *keptStream) Flush() { _ = s.FlushError() }

// FlushError is what http.ResponseController calls.
func (s *keptStream) FlushError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.atRest = strings.HasPrefix(s.Header().Get("Content-Type"), "text/event-stream")
	return http.NewResponseController(s.ResponseWriter).Flush()
}
