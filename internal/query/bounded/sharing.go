package bounded

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Each connection has some memory of its own, and borrows the rest from what all share.
const (
	ownMemory    = 8 << 20
	sharedMemory = MaxMemory - ownMemory
)

var (
	// lent is how much of the shared memory is in use.
	lent atomic.Int64
	// secondTry is held by the one statement that runs again after it was crowded out.
	secondTry = make(chan struct{}, 1)
	// favoured is that statement's account. No other may begin to borrow.
	favoured atomic.Pointer[account]

	errCrowdedOut = &service.Error{Code: "busy", Message: "other statements are using the memory that this one needs; try again in a moment"}
)

// borrowers counts the open connections that have borrowed.
var borrowers struct {
	sync.Mutex
	count    int
	makeRoom func(isNeeded bool)
}

// OnBorrowing has makeRoom called before a statement takes the shared memory, and again when none has it.
func OnBorrowing(makeRoom func(isNeeded bool)) {
	borrowers.Lock()
	defer borrowers.Unlock()
	borrowers.makeRoom = makeRoom
}

func (a *account) setBorrower(is bool) {
	if a.isBorrower == is {
		return
	}
	a.isBorrower = is
	borrowers.Lock()
	defer borrowers.Unlock()
	before := borrowers.count
	if is {
		borrowers.count++
	} else {
		borrowers.count--
	}
	if borrowers.makeRoom != nil && (before == 0 || borrowers.count == 0) {
		borrowers.makeRoom(is)
	}
}

func borrowed(used int64) int64 { return max(0, used-ownMemory) }

func (a *account) add(bytes int64) {
	if more := borrowed(a.used+bytes) - borrowed(a.used); more != 0 {
		lent.Add(more)
	}
	a.used += bytes
}

func (a *account) refuses(bytes int32) bool {
	wanted := a.used + int64(bytes)
	if a.isFrozen.Load() || wanted > MaxMemory {
		return true
	}
	more := borrowed(wanted) - borrowed(a.used)
	if more <= 0 {
		return false
	}
	a.setBorrower(true)
	first := favoured.Load()
	if lent.Load()+more > sharedMemory || (first != nil && first != a && borrowed(a.used) == 0) {
		a.isCrowdedOut = true
		return true
	}
	return false
}

// whenAlone runs a statement once no other borrows memory.
func (a *account) whenAlone(ctx context.Context, run func() error) error {
	select {
	case secondTry <- struct{}{}:
		defer func() { <-secondTry }()
	case <-ctx.Done():
		return errCrowdedOut
	}
	favoured.Store(a)
	defer favoured.Store(nil)
	for lent.Load() > borrowed(a.used) {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return errCrowdedOut
		}
	}
	if err := run(); err == nil || ctx.Err() == nil {
		return err
	}
	// Some of its time went on waiting, so the statement may not be too slow.
	return errCrowdedOut
}
