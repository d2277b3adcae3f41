package server

import (
	"context"
	"time"
)

// The folder is polled, because file events miss swapped links, replaced
// folders and network mounts.
const (
	pollEvery = 400 * time.Millisecond
	// A change must hold still this long: half a file can be a valid tool
	// without its guards.
	settleFor = 200 * time.Millisecond
	// A big folder is polled less often, to keep to this share of one core.
	pollShare = 50
	// However slow the looks were, a tightened guard must not wait for long.
	longestWait = 5 * time.Second
)

// watch reloads whenever the folder differs from what was last tried.
func (s *Server) watch(ctx context.Context) {
	var looks recentLooks
	previous, wait := *s.tried.Load(), pollEvery
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		started := time.Now()
		current := s.fingerprint()
		wait = looks.waitAfter(time.Since(started))
		switch {
		case current == *s.tried.Load():
		case current != previous:
			wait = settleFor
		default:
			_ = s.reload(current) // it logs the outcome
		}
		previous = current
	}
}

// recentLooks holds how long the last reads of the folder took.
type recentLooks [3]time.Duration

// waitAfter goes by the quickest recent look. One that was held up, by a busy
// machine or a paused process, says nothing about the folder's size.
func (l *recentLooks) waitAfter(took time.Duration) time.Duration {
	*l = recentLooks{l[1], l[2], took}
	return min(max(pollEvery, pollShare*min(l[0], l[1], l[2])), longestWait)
}
