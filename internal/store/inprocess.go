package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"runtime/debug"
)

// inProcess sends requests straight to a handler.
type inProcess struct {
	handler http.Handler
	log     *slog.Logger
}

func (t inProcess) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if trace := httptrace.ContextClientTrace(ctx); trace != nil && trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{})
	}
	req.RequestURI, req.RemoteAddr = req.URL.RequestURI(), "127.0.0.1:0"
	req.URL.Scheme, req.URL.Host = "", ""

	// On its own goroutine, a handler that ignores its context cannot hold the call.
	w := &recorder{header: http.Header{}}
	done := make(chan error, 1)
	go func() {
		err := errors.New("its handler panicked")
		defer func() {
			if value := recover(); value != nil && value != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
				text := redact(fmt.Append(nil, value), tokenFrom(ctx), http.StatusInternalServerError)
				t.log.Error("the store's handler panicked", "method", req.Method, "path", req.URL.Path, "panic", string(text), "stack", string(debug.Stack()))
			}
			done <- err
		}()
		t.handler.ServeHTTP(w, req)
		err = nil
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	w.WriteHeader(http.StatusOK)
	return &http.Response{StatusCode: w.status, Header: w.header, ContentLength: int64(w.body.Len()), Body: io.NopCloser(&w.body)}, nil
}

type recorder struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (w *recorder) Header() http.Header { return w.header }

func (w *recorder) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
	}
}

// Write keeps one byte past the limit, so that the reader sees the excess.
func (w *recorder) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if room := maxReply + 1 - w.body.Len(); len(p) > room {
		w.body.Write(p[:room])
		return room, errTooLarge
	}
	return w.body.Write(p)
}
