package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

// Timeouts for slow clients. A write may take three store calls of 30 s.
const (
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = 2 * time.Minute
	idleTimeout   = 2 * time.Minute
)

// Further connections wait in the system's queue.
const maxConnections = 2048

func listen(ctx context.Context, address, flag string) (net.Listener, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return netutil.LimitListener(l, maxConnections), nil
}

// listenForClients listens with TLS if a certificate is given, and returns the base URL.
func listenForClients(ctx context.Context, address, certFile, keyFile string, log *slog.Logger) (net.Listener, string, error) {
	var secure *tls.Config
	if certFile != "" {
		cert, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, "", fmt.Errorf("read the TLS certificate: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{cert}}
	}
	l, err := listen(ctx, address, "--listen")
	switch {
	case err != nil:
		return nil, "", err
	case secure != nil:
		return tls.NewListener(l, secure), baseURL("https", l), nil
	}
	if tcp, ok := l.Addr().(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		log.Warn("clients' tokens will cross the network in clear; pass --tls-cert and --tls-key, or put a TLS proxy in front", "listen", address)
	}
	return l, baseURL("http", l), nil
}

// baseURL is where a client on this machine reaches l.
func baseURL(scheme string, l net.Listener) string {
	address := l.Addr().String()
	if tcp, ok := l.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = fmt.Sprintf("localhost:%d", tcp.Port)
	}
	return scheme + "://" + address
}

func newHTTPServer(h http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: h, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
}

// serveUntil serves until ctx is done, then lets running requests finish.
func serveUntil(ctx context.Context, srv *http.Server, l net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return errors.Join(srv.Shutdown(drain), srv.Close())
}
