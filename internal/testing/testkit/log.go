package testkit

import (
	"strings"
	"sync"
	"testing"
	"time"
)

// A logBuffer is a standard error that can be read while the process writes.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
	// read is where the last AwaitLog stopped.
	read int
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// AwaitLog returns the next line of standard error that has part.
func (p *Process) AwaitLog(t testing.TB, part string) string {
	t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		for line := range strings.Lines(p.stderr.String()[p.stderr.read:]) {
			if !strings.HasSuffix(line, "\n") {
				break
			}
			if p.stderr.read += len(line); strings.Contains(line, part) {
				return line
			}
		}
	}
	t.Fatalf("gave up waiting for %q in the log:\n%s", part, p.stderr.String())
	return ""
}
