package testkit

import (
	"bytes"
	"io"
	"net/http/httputil"
)

// Proxy returns a reverse proxy that reads a request whole before it passes it on, as nginx does.
// A plain ReverseProxy closes the request's body when the answer starts. On a busy
// machine its transport may still be reading that body, and then cuts the answer off.
func Proxy(rewrite func(*httputil.ProxyRequest)) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		rewrite(r)
		if r.Out.Body == nil {
			return
		}
		// If the client hangs up, the body is short of its length and the transport refuses it.
		body, _ := io.ReadAll(r.Out.Body)
		r.Out.Body = io.NopCloser(bytes.NewReader(body))
	}}
}
