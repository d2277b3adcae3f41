package db

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const maxGroup = 256

// A Member is a write that is cheaper when it is made together with the others that wait.
type Member interface {
	// WriteAll makes the writes of the whole group, which has the receiver in it.
	// It may run more than once.
	WriteAll(tx *Tx, group []Member) error
}

// A job is either an op or a member.
type job struct {
	op       func(*Tx) error
	member   Member
	deadline time.Time
	// claimed is set by whoever comes first: the committer, or the caller giving up.
	claimed atomic.Bool
	result  chan error
}

// A committer runs all waiting writes of a store in one transaction, so that they
// share its round trips and its sync to disk.
type committer struct {
	transact func(deadline time.Time, store string, op func(*Tx) error) error

	mu sync.Mutex
	// waiting has an entry for each store whose goroutine is running.
	waiting map[string][]*job
}

// do gives up only while the job has not been taken.
func (c *committer) do(ctx context.Context, store string, j *job) error {
	j.deadline, _ = ctx.Deadline()
	j.result = make(chan error, 1)
	c.mu.Lock()
	jobs, running := c.waiting[store]
	c.waiting[store] = append(jobs, j)
	c.mu.Unlock()
	if !running {
		go c.run(store)
	}
	select {
	case err := <-j.result:
		return err
	case <-ctx.Done():
	}
	if j.claimed.CompareAndSwap(false, true) {
		return ctx.Err()
	}
	return <-j.result
}

func (c *committer) run(store string) {
	for {
		// On a busy processor, this lets writes that are about to ask share the commit.
		runtime.Gosched()
		group := c.take(store)
		if group == nil {
			return
		}
		c.commit(store, group)
	}
}

// take returns the next group, or nil once the store has no more.
func (c *committer) take(store string) (group []*job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	jobs := c.waiting[store]
	for ; len(jobs) > 0 && len(group) < maxGroup; jobs = jobs[1:] {
		if jobs[0].claimed.CompareAndSwap(false, true) {
			group = append(group, jobs[0])
		}
	}
	if group == nil {
		delete(c.waiting, store)
	} else {
		c.waiting[store] = jobs
	}
	return group
}

// commit answers every job. If one of them may be the cause of a failure, each runs again alone.
func (c *committer) commit(store string, group []*job) {
	last := slices.MaxFunc(group, func(a, b *job) int { return a.deadline.Compare(b.deadline) })
	err := c.transact(last.deadline, store, func(tx *Tx) error { return writeAll(tx, group) })
	_, isOutage := errors.AsType[outage](err)
	for _, j := range group {
		if err == nil || isOutage || len(group) == 1 {
			j.result <- err
		} else {
			c.commit(store, []*job{j})
		}
	}
}

func writeAll(tx *Tx, group []*job) error {
	var members []Member
	for _, j := range group {
		if j.member != nil {
			members = append(members, j.member)
		} else if err := j.op(tx); err != nil {
			return err
		}
	}
	if members == nil {
		return nil
	}
	return members[0].WriteAll(tx, members)
}

// An outage is a failure of the database, and not of what it was asked.
// If it strikes a commit, that may have landed.
type outage struct{ error }

func (e outage) Unwrap() error { return e.error }
