//go:build unix

package faults

import (
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// syncMessage ends a batch of statements in PostgreSQL's protocol.
var syncMessage = []byte("S\x00\x00\x00\x04")

// loseCommitReply returns the address of a proxy for PostgreSQL. The first
// transaction that mentions m is committed, but its client is cut off instead of told.
func loseCommitReply(t *testing.T, postgres string, m marker) string {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	kit.Check(t, err)
	p := &proxy{marker: []byte(m)}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				defer client.Close()
				if database, err := new(net.Dialer).Dial("tcp", postgres); err == nil {
					p.relay(client, database)
				}
			})
		}
	})
	t.Cleanup(func() {
		kit.Check(t, l.Close())
		running.Wait()
	})
	return l.Addr().String()
}

type proxy struct {
	marker []byte
	struck atomic.Bool
}

func (p *proxy) relay(client, database net.Conn) {
	var cut atomic.Bool
	var sent []byte
	go func() {
		defer database.Close()
		forward(database, client, func(chunk []byte) bool {
			sent = append(sent, chunk...)
			if bytes.HasSuffix(sent, syncMessage) {
				cut.Store(bytes.Contains(sent, p.marker) && bytes.Contains(sent, []byte("COMMIT\x00")) && !p.struck.Swap(true))
				sent = nil
			}
			return true
		})
	}()
	// PostgreSQL replies only once the commit has landed.
	forward(client, database, func([]byte) bool { return !cut.Load() })
}

// forward copies until either side ends, or pass says no to a chunk.
func forward(to io.Writer, from io.Reader, pass func(chunk []byte) bool) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
