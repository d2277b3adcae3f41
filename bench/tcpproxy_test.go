package main

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

// dialEcho connects through a proxy to a server that answers each line with itself.
func dialEcho(t *testing.T, delay time.Duration) (*tcpProxy, net.Conn) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			_, _ = io.WriteString(conn, lines.Text()+"\n")
			// The pause keeps the answers from arriving as one chunk.
			time.Sleep(time.Millisecond)
		}
	}()
	p, err := newTCPProxy(t.Context(), listener.Addr().String(), delay)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.listener.Close() })
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return p, conn
}

// ask sends the lines at once, and waits for all the answers.
func ask(conn net.Conn, lines int) error {
	request := strings.Repeat("hello\n", lines)
	if _, err := io.WriteString(conn, request); err != nil {
		return err
	}
	_, err := io.ReadFull(conn, make([]byte, len(request)))
	return err
}

func TestTheProxyCountsEachWaitForTheServer(t *testing.T) {
	p, conn := dialEcho(t, 0)
	for _, c := range []struct{ waits, lines int }{{1, 1}, {7, 1}, {1, 7}, {3, 5}} {
		trips, err := p.tripsOf(func() (err error) {
			for i := 0; i < c.waits && err == nil; i++ {
				err = ask(conn, c.lines)
			}
			return err
		})
		if err != nil || trips != float64(c.waits) {
			t.Errorf("%d waits for %d lines each: counted %v, %v", c.waits, c.lines, trips, err)
		}
	}
}

func TestTheProxyDelaysALongAnswerOnce(t *testing.T) {
	const delay, lines = 200 * time.Millisecond, 30
	_, conn := dialEcho(t, delay)
	started := time.Now()
	if err := ask(conn, lines); err != nil {
		t.Fatal(err)
	}
	if took := time.Since(started); took < delay || took > delay*lines/3 {
		t.Errorf("a round trip with %s added took %s", delay, took)
	}
}
