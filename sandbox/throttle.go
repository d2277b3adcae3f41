package sandbox

import (
	"maps"
	"sync"
	"time"
)

const (
	failuresPerIdentity = 5
	failuresPerAddress  = 30
	firstWait           = 5 * time.Second
	longestWait         = 15 * time.Minute
)

// attempt says who tried to sign in and from where.
type attempt struct {
	identity    string
	address     string
	anyIdentity bool
}

func (a attempt) wholeAddress() attempt { return attempt{address: a.address, anyIdentity: true} }

type strikes struct {
	count int
	until time.Time
}

// throttle slows repeated failed sign-ins. The zero value is ready to use.
type throttle struct {
	mu   sync.Mutex
	seen map[attempt]strikes
}

func (t *throttle) blocked(a attempt, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return now.Before(t.seen[a].until) || now.Before(t.seen[a.wholeAddress()].until)
}

func (t *throttle) failed(a attempt, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seen == nil {
		t.seen = map[attempt]strikes{}
	}
	maps.DeleteFunc(t.seen, func(_ attempt, s strikes) bool { return now.Sub(s.until) > longestWait })
	for key, allowed := range map[attempt]int{a: failuresPerIdentity, a.wholeAddress(): failuresPerAddress} {
		s := strikes{count: t.seen[key].count + 1, until: now}
		if over := s.count - allowed; over >= 0 {
			s.until = now.Add(min(firstWait<<min(over, 10), longestWait))
		}
		t.seen[key] = s
	}
}

func (t *throttle) succeeded(a attempt) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.seen, a)
}

func (t *throttle) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seen = nil
}
