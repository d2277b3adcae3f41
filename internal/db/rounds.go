package db

import (
	"errors"
	"runtime"
	"sync"
)

// Rounds lets callers share a question, such as a query or a request to the store.
// A caller joins only a round that has not begun, so its answer is as fresh as
// if it had asked alone.
type Rounds[K comparable, T any] struct {
	mu sync.Mutex
	// newest is each question's last round, running or waiting to.
	newest map[K]*round[T]
}

var errNoAnswer = errors.New("the shared question ended without an answer")

type round[T any] struct {
	begun  bool
	done   chan struct{}
	answer T
	err    error
}

// Join returns the answer of the next round of a question.
func (rs *Rounds[K, T]) Join(key K, ask func() (T, error)) (T, error) {
	rs.mu.Lock()
	previous := rs.newest[key]
	if previous != nil && !previous.begun {
		rs.mu.Unlock()
		<-previous.done
		return previous.answer, previous.err
	}
	r := &round[T]{done: make(chan struct{}), err: errNoAnswer}
	if rs.newest == nil {
		rs.newest = map[K]*round[T]{}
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

func (rs *Rounds[K, T]) finish(key K, r *round[T]) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.newest[key] == r {
		delete(rs.newest, key)
	}
	close(r.done)
}
