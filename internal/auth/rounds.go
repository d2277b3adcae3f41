package auth

import (
	"context"
	"crypto/sha256"
	"runtime"
	"sync"
)

// rounds lets callers with one credential share a question to the store or the ledger.
// A caller joins only a round that has not begun, so its answer is as fresh as
// if it had asked alone.
type rounds[T any] struct {
	mu sync.Mutex
	// newest is each credential's last round, running or waiting to.
	newest map[[sha256.Size]byte]*round[T]
}

type round[T any] struct {
	begun  bool
	done   chan struct{}
	answer T
	err    error
}

// nameOf stands for a credential in the context's store.
func (a *Authenticator) nameOf(ctx context.Context, token string) [sha256.Size]byte {
	if a.StoreOf != nil {
		token = a.StoreOf(ctx) + "\n" + token
	}
	return sha256.Sum256([]byte(token))
}

func (rs *rounds[T]) join(key [sha256.Size]byte, ask func() (T, error)) (T, error) {
	rs.mu.Lock()
	previous := rs.newest[key]
	if previous != nil && !previous.begun {
		rs.mu.Unlock()
		<-previous.done
		return previous.answer, previous.err
	}
	r := &round[T]{done: make(chan struct{}), err: errNoAnswer}
	if rs.newest == nil {
		rs.newest = map[[sha256.Size]byte]*round[T]{}
	}
	rs.newest[key] = r
	rs.mu.Unlock()

	defer rs.finish(key, r)
	if previous != nil {
		<-previous.done
	}
	// On a busy processor, this lets the requests that have already arrived join.
	runtime.Gosched()
	rs.mu.Lock()
	r.begun = true
	rs.mu.Unlock()
	r.answer, r.err = ask()
	return r.answer, r.err
}

func (rs *rounds[T]) finish(key [sha256.Size]byte, r *round[T]) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.newest[key] == r {
		delete(rs.newest, key)
	}
	close(r.done)
}
