//go:build unix

// Package faults breaks what surrounds the built mcpctl, and checks that its
// trail and its answers still agree with what the store did.
package faults

import (
	"flag"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var (
	kills   = flag.Int("kills", 10, "how often to kill the server, for each database")
	killFor = flag.Duration("kill-for", 0, "stop killing after this long, and judge the kills so far; 0 for no limit")
	seed    = flag.Uint64("seed", 1, "seeds the moments of kills and disconnects")
)

// hangGuard turns a hang into a failure. It is no measure of speed.
const hangGuard = 90 * time.Second

func TestMain(m *testing.M) {
	// Most of these tests wait for a real timeout, so by default all wait together.
	if err := flag.Set("test.parallel", "16"); err != nil {
		panic(err)
	}
	kit.Main(m)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > hangGuard {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
