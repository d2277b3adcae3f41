package dispatcher

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Past this many callers, those at rest are forgotten.
const maxRateCallers = 4096

// rates limits each caller to perMinute calls, all of which may come at once.
// It counts in this process: a shared counter would put a write in every read.
type rates struct {
	perMinute int
	mu        sync.Mutex
	callers   map[[2]string]*rate.Limiter
}

// take returns 0 if the call may go on, and else how long to wait.
func (r *rates) take(store, caller string) time.Duration {
	if r.perMinute <= 0 {
		return 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := [2]string{store, caller}
	limiter := r.callers[key]
	if limiter == nil {
		if r.callers == nil {
			r.callers = map[[2]string]*rate.Limiter{}
		}
		if len(r.callers) >= maxRateCallers {
			maps.DeleteFunc(r.callers, func(_ [2]string, l *rate.Limiter) bool { return l.Tokens() >= float64(r.perMinute) })
		}
		limiter = rate.NewLimiter(rate.Limit(r.perMinute)/60, r.perMinute)
		r.callers[key] = limiter
	}
	if limiter.Allow() {
		return 0
	}
	seconds := (1 - limiter.Tokens()) / float64(limiter.Limit())
	return max(0, time.Duration(seconds*float64(time.Second))).Truncate(time.Second) + time.Second
}
