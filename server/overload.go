package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Work past these bounds is refused at once, which bounds memory too. A quarter
// more is kept for callers who hold little, so that one cannot shut the others out.
const (
	maxRequests = 256
	maxStreams  = 256
	// A message over smallMessage takes many times its size once decoded.
	maxLargeMessages = 4
	smallMessage     = 16 << 10
)

var (
	errOverloaded = &service.Error{
		Status: http.StatusServiceUnavailable, Code: "overloaded", RetryAfter: time.Second,
		Message: fmt.Sprintf("the server is busy: it takes %d requests at once, %d of them over 16 KiB, and %d streams; nothing was changed, so try again",
			maxRequests, maxLargeMessages, maxStreams),
	}
	errMessageTooLarge = errors.New("message too large")
)

// places bounds how many of something there are at once, and counts each caller's.
type places struct {
	mu       sync.Mutex
	open     int
	taken    int
	byCaller map[string]int
}

func newPlaces(open int) *places { return &places{open: open, byCaller: map[string]int{}} }

// These stand for callers who are not known. They are two, so that a crowd on
// the other routes cannot keep agents from showing who they are.
const (
	unknownAgents = " agents"
	otherRoutes   = " routes"
)

func (p *places) take(caller string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := p.open / 4
	holdsLittle := p.byCaller[caller] < max(1, kept/4)
	if p.taken >= p.open+kept || (p.taken >= p.open && !holdsLittle) {
		return false
	}
	p.taken++
	p.byCaller[caller]++
	return true
}

func (p *places) give(caller string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken--
	if p.byCaller[caller]--; p.byCaller[caller] == 0 {
		delete(p.byCaller, caller)
	}
}

// A lease is the places that one request holds, for one caller.
type lease struct {
	s      *Server
	caller string
	held   []*places
}

func (l *lease) take(from *places) error {
	if !from.take(l.caller) {
		l.s.metrics.shed()
		return errOverloaded
	}
	l.held = append(l.held, from)
	return nil
}

func (l *lease) release() {
	for _, from := range l.held {
		from.give(l.caller)
	}
	l.held = l.held[:0]
}

// bounded counts a route's requests against maxRequests.
func (s *Server) bounded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l := lease{s: s, caller: otherRoutes}
		defer l.release()
		if err := l.take(s.requests); err != nil {
			httpjson.Fail(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// readMessage reads r's body, taking a slot before it reads a large one.
func (l *lease) readMessage(r *http.Request) ([]byte, error) {
	if r.ContentLength > jsonvalue.MaxMessage {
		return nil, errMessageTooLarge
	}
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), smallMessage)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(r.Body, smallMessage+1))
	if err == nil && body.Len() > smallMessage {
		if err := l.take(l.s.largeMessages); err != nil {
			return nil, err
		}
		_, err = body.ReadFrom(io.LimitReader(r.Body, jsonvalue.MaxMessage-smallMessage))
	}
	switch {
	case err != nil:
		return nil, httpjson.Invalid(errors.New("the request's body did not arrive in full, or not in time"))
	case body.Len() > jsonvalue.MaxMessage:
		return nil, errMessageTooLarge
	}
	return body.Bytes(), nil
}
