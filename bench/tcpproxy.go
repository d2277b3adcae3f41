package main

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/url"
	"sync/atomic"
	"time"
)

// A tcpProxy stands between a client and a TCP server, and knows nothing of their
// protocol. It counts a round trip each time that the server's bytes follow the
// client's on a connection, so requests that are sent together count once.
type tcpProxy struct {
	listener net.Listener
	server   string
	// delay is added to each round trip.
	delay time.Duration

	trips atomic.Int64
	// A timer fires late on a busy machine, so the true delay is measured.
	chunks, heldFor atomic.Int64
}

// newTCPProxy serves until its listener is closed.
func newTCPProxy(ctx context.Context, server string, delay time.Duration) (*tcpProxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &tcpProxy{listener: listener, server: server, delay: delay}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.relay(ctx, client)
		}
	}()
	return p, nil
}

// proxiedDatabase returns the URL of an empty database behind a proxy.
func (r *rig) proxiedDatabase(ctx context.Context, delay time.Duration) (string, *tcpProxy) {
	address := must(url.Parse(r.newDatabase(ctx)))
	p := must(newTCPProxy(ctx, address.Host, delay))
	r.stops = append(r.stops, func() { _ = p.listener.Close() })
	address.Host = p.listener.Addr().String()
	return address.String(), p
}

// A chunk is what one read from the server gave.
type chunk struct {
	data []byte
	at   time.Time
}

func (p *tcpProxy) relay(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", p.server)
	if err != nil {
		return
	}
	var asked atomic.Bool
	// Chunks wait side by side, as on a long wire, so a long answer is delayed once.
	answers := make(chan chunk, 256)
	go func() {
		defer server.Close()
		readAll(client, func(data []byte) {
			asked.Store(true)
			_, _ = server.Write(data) // the other direction sees a failure
		})
	}()
	go func() {
		defer close(answers)
		readAll(server, func(data []byte) {
			if asked.Swap(false) {
				p.trips.Add(1)
			}
			answers <- chunk{bytes.Clone(data), time.Now()}
		})
	}()
	for answer := range answers {
		time.Sleep(time.Until(answer.at.Add(p.delay)))
		p.chunks.Add(1)
		p.heldFor.Add(int64(time.Since(answer.at)))
		_, _ = client.Write(answer.data) // the other direction sees a failure
	}
}

func readAll(from net.Conn, each func([]byte)) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			each(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

// meanDelay is how long the proxy has truly held an answer back.
func (p *tcpProxy) meanDelay() time.Duration {
	return time.Duration(p.heldFor.Load() / max(1, p.chunks.Load()))
}

// tripsOf counts those of work, and those that follow it until the client goes quiet.
func (p *tcpProxy) tripsOf(work func() error) (float64, error) {
	const quiet = 10 * time.Millisecond
	before := p.trips.Load()
	if err := work(); err != nil {
		return 0, err
	}
	for range 100 {
		seen := p.trips.Load()
		time.Sleep(quiet)
		if p.trips.Load() == seen {
			return float64(seen - before), nil
		}
	}
	return 0, errors.New("the client never goes quiet, so its trips cannot be told apart")
}
