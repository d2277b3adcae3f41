//go:build unix

package faults

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestSlowClientsAreCutOff(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.serve(t)

	// The slow body starts with a whole write, which must not run.
	unfinished := newWrite()
	body, length := unfinished.message()
	message, err := io.ReadAll(body)
	kit.Check(t, err)
	head := "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer " + server.Token + "\r\n"

	var clients sync.WaitGroup
	for name, start := range map[string]string{
		"headers": head + "X-Slow: a",
		"body":    fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s", head, length+1000, message),
	} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
		kit.Check(t, err)
		began := time.Now()
		kit.Check(t, conn.SetDeadline(began.Add(hangGuard)))
		clients.Go(func() { drip(conn, start) })
		clients.Go(func() {
			defer conn.Close()
			// A reset is as good as a close, and may swallow the answer.
			said, err := io.ReadAll(conn)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				t.Errorf("slow %s: the connection stayed open", name)
			}
			if name == "body" && len(said) > 0 {
				kit.Contains(t, string(said), "did not arrive in full")
			}
			t.Logf("slow %s: cut off after %s", name, time.Since(began).Round(time.Second))
		})
	}
	wantClaim(t, "a write meanwhile", r.send(t.Context(), server, newWrite()), done)
	clients.Wait()

	kit.Equal(t, "changes by the unfinished request", r.check(t, server).of(unfinished.marker).changes, 0)
}

// drip keeps sending, so that a timeout on idleness alone would never fire.
func drip(conn net.Conn, start string) {
	for _, err := io.WriteString(conn, start); err == nil; _, err = io.WriteString(conn, " ") {
		time.Sleep(700 * time.Millisecond)
	}
}
