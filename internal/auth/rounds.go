package auth

import (
	"crypto/sha256"
	"sync"
)

// rounds lets callers with one credential share a question to the store. A
// caller joins only a round that has not begun, so its answer is as fresh as
// if it had asked alone.
type rounds struct {
	mu sync.Mutex
	// newest is each credential's last round, running or waiting to.
	newest map[[sha256.Size]byte]*round
}

type round struct {
	begun bool
	done  chan struct{}
	id    identity
	err   error
}

func (rs *rounds) join(key [sha256.Size]byte, ask func() (identity, error)) (identity, error) {
	rs.mu.Lock()
	previous := rs.newest[key]
	if previous != nil && !previous.begun {
		rs.mu.Unlock()
		<-previous.done
		return previous.id, previous.err
	}
	r := &round{done: make(chan struct{}), err: errNoAnswer}
	if rs.newest == nil {
		rs.newest = map[[sha256.Size]byte]*round{}
	}
	rs.newest[key] = r
	rs.mu.Unlock()

	defer rs.finish(key, r)
	if previous != nil {
		<-previous.done
	}
	rs.mu.Lock()
	r.begun = true
	rs.mu.Unlock()
	r.id, r.err = ask()
	return r.id, r.err
}

func (rs *rounds) finish(key [sha256.Size]byte, r *round) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.newest[key] == r {
		delete(rs.newest, key)
	}
	close(r.done)
}
