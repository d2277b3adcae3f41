package stdio

import "sync"

// An order makes calls act as if they ran in turn: a write waits for all
// before it and a read for the writes before it, so only reads overlap.
// One goroutine calls next.
type order struct {
	lastWrite *sync.WaitGroup
	// reads are those since lastWrite.
	reads *sync.WaitGroup
}

// next queues a call. It may start once wait returns, and calls done at its end.
func (o *order) next(write bool) (wait, done func()) {
	if o.reads == nil {
		o.lastWrite, o.reads = new(sync.WaitGroup), new(sync.WaitGroup)
	}
	lastWrite, reads := o.lastWrite, o.reads
	if !write {
		reads.Add(1)
		return lastWrite.Wait, reads.Done
	}
	o.lastWrite, o.reads = new(sync.WaitGroup), new(sync.WaitGroup)
	o.lastWrite.Add(1)
	return func() { lastWrite.Wait(); reads.Wait() }, o.lastWrite.Done
}
